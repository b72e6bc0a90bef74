// The C++17 interface: a header-only layer over clfilter.h, which says what each call does.
#pragma once

#include <clfilter/clfilter.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace clfilter {

using Value = clfilterValue;

/// What every failed call throws.
class Error : public std::runtime_error {
 public:
  Error(clfilterStatus status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] clfilterStatus status() const noexcept { return status_; }

 private:
  clfilterStatus status_;
};

namespace detail {

template <typename From, typename To>
using IfConverts = std::enable_if_t<std::is_convertible_v<From, To>, int>;
template <typename Range>
using ItemOf = decltype(*std::begin(std::declval<const Range&>()));

/// An OpenCL handle, or the one inside a wrapper with `get()`, as those of CLHPP and Boost.Compute have.
template <typename Raw>
struct Handle {
  Handle(Raw handle = nullptr) : raw(handle) {}
  template <typename Wrapper, IfConverts<decltype(std::declval<const Wrapper&>().get()), Raw> = 0>
  Handle(const Wrapper& wrapper) : raw(wrapper.get()) {}
  Raw raw;
};

/// An argument that may be one item, items in braces or a container of items.
template <typename Item, typename Raw>
class List {
 public:
  List() = default;
  List(std::initializer_list<Item> items) { append(items); }
  template <typename One, IfConverts<const One&, Item> = 0>
  List(const One& item) : List({Item(item)}) {}
  template <typename Range, IfConverts<ItemOf<Range>, Item> = 0>
  List(const Range& items) {
    append(items);
  }

  [[nodiscard]] cl_uint size() const { return static_cast<cl_uint>(raw_.size()); }
  [[nodiscard]] const Raw* data() const { return raw_.empty() ? nullptr : raw_.data(); }

 private:
  template <typename Range>
  void append(const Range& items) {
    for (const auto& item : items) {
      const Item& converted = item;
      if constexpr (std::is_convertible_v<Item, Raw>) {
        raw_.push_back(converted);
      } else {
        raw_.push_back(converted.raw);
      }
    }
  }
  std::vector<Raw> raw_;
};

template <typename Raw>
using Handles = List<Handle<Raw>, Raw>;

/// Specialised with `static clfilterBuffer get(const Container&)` for containers on the device.
template <typename Container>
struct BufferOf {};

inline void check(clfilterStatus status) {
  if (status != CLFILTER_SUCCESS) throw Error(status, clfilterLastError());
}

/// Asks a getter for the size, then for the items. The cache or a description may grow between the two calls.
template <typename Item, typename Getter, typename... Leading>
std::vector<Item> getList(Getter getter, Leading... leading) {
  std::vector<Item> items;
  for (;;) {
    std::size_t count = 0;
    check(getter(leading..., std::size_t{0}, nullptr, &count));
    if (count == 0) return {};
    const bool grew = count > items.size();
    items.resize(count);
    const clfilterStatus status = getter(leading..., items.size(), items.data(), &count);
    if (status == CL_INVALID_VALUE && grew) continue;
    check(status);
    items.resize(count);
    return items;
  }
}

template <typename Getter, typename... Leading>
std::string getText(Getter getter, Leading... leading) {
  const std::vector<char> text = getList<char>(getter, leading...);
  return text.empty() ? std::string() : std::string(text.data());
}

}  // namespace detail

/// The bytes in one element; 0 for a number that is no type.
constexpr std::size_t elementSize(clfilterType type) {
  constexpr std::size_t sizes[] = {0, 1, 2, 2, 4, 4, 2, 4, 8, 8, 16, 1, 8, 8};
  return type < std::size(sizes) ? sizes[type] : 0;
}

/// Starts without gaps; set the inherited fields for strides, flags and white.
struct Layout : clfilterLayout {
  Layout(const clfilterLayout& layout = clfilterDenseLayout(CLFILTER_F32, 0, nullptr)) : clfilterLayout(layout) {}
  Layout(clfilterType elementType, const std::vector<std::size_t>& axes, std::size_t numChannels = 1,
         std::size_t batchSize = 1)
      : clfilterLayout(clfilterDenseLayout(elementType, static_cast<cl_uint>(axes.size()), axes.data())) {
    channels = numChannels;
    batch = batchSize;
  }
  template <typename Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  Layout(clfilterType elementType, std::initializer_list<Integer> axes, std::size_t numChannels = 1,
         std::size_t batchSize = 1)
      : Layout(elementType, std::vector<std::size_t>(axes.begin(), axes.end()), numChannels, batchSize) {}
  /// For an output of this type, whose shape follows its value's.
  explicit Layout(clfilterType elementType) : Layout(clfilterDenseLayout(elementType, 0, nullptr)) {}

  [[nodiscard]] std::size_t elements() const {
    std::size_t count = batch * channels;
    for (cl_uint axis = 0; axis < rank && axis < 3; ++axis) count *= shape[axis];
    return count;
  }
  /// Of the smallest buffer that holds the elements.
  [[nodiscard]] std::size_t bytes() const {
    std::size_t size = 0;
    detail::check(clfilterResolveLayout(this, nullptr, &size, nullptr));
    return size;
  }
  /// Of element 0 in that buffer, in bytes. It is 0 unless a stride is negative.
  [[nodiscard]] std::size_t offset() const {
    std::size_t first = 0;
    detail::check(clfilterResolveLayout(this, nullptr, nullptr, &first));
    return first;
  }
  /// With every stride and white filled in.
  [[nodiscard]] Layout resolved() const {
    Layout filled;
    detail::check(clfilterResolveLayout(this, &filled, nullptr, nullptr));
    return filled;
  }
};

/// `{"sigma", 2}`, `{"sigma", {1, 2.5}}`, `{"weights", container}`, `{"border", "wrap"}`, or a name for the default.
class Parameter {
 public:
  explicit Parameter(std::string name) : name_(std::move(name)) {}
  Parameter(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)), isText_(true) {}
  Parameter(std::string name, std::initializer_list<double> numbers) : name_(std::move(name)), numbers_(numbers) {}
  template <typename Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  Parameter(std::string name, std::initializer_list<Number> numbers)
      : name_(std::move(name)), numbers_(numbers.begin(), numbers.end()) {}
  template <typename Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  Parameter(std::string name, Number number) : Parameter(std::move(name), {static_cast<double>(number)}) {}
  template <typename Range, detail::IfConverts<detail::ItemOf<Range>, double> = 0,
            std::enable_if_t<!std::is_same_v<std::decay_t<detail::ItemOf<Range>>, char>, int> = 0>
  Parameter(std::string name, const Range& numbers)
      : name_(std::move(name)), numbers_(std::begin(numbers), std::end(numbers)) {}

  /// Points into this object.
  operator clfilterParameter() const {
    return {name_.c_str(), numbers_.size(), numbers_.empty() ? nullptr : numbers_.data(),
            isText_ ? text_.c_str() : nullptr};
  }

 private:
  std::string name_;
  std::vector<double> numbers_;
  std::string text_;
  bool isText_ = false;
};

/// Memory that the caller owns, and the offset of element 0 in bytes.
struct Buffer : clfilterBuffer {
  Buffer(const clfilterBuffer& buffer) : clfilterBuffer(buffer) {}
  template <typename Memory, detail::IfConverts<const Memory&, detail::Handle<cl_mem>> = 0>
  Buffer(const Memory& buffer, std::size_t byteOffset = 0)
      : clfilterBuffer{detail::Handle<cl_mem>(buffer).raw, byteOffset} {}
  template <typename Container, typename = decltype(detail::BufferOf<Container>::get(std::declval<Container>()))>
  Buffer(const Container& container) : clfilterBuffer(detail::BufferOf<Container>::get(container)) {}
};

/// Shares the event of enqueued work. Dropping it neither waits nor cancels. An empty one stands for no work.
class Event {
 public:
  Event() = default;
  /// Takes over the caller's reference.
  explicit Event(cl_event event) : event_(event, Release()) {}

  [[nodiscard]] cl_event get() const noexcept { return event_.get(); }
  /// The same event as a `cl::Event` or a `boost::compute::event`.
  template <typename Wrapper>
  [[nodiscard]] Wrapper as() const {
    return Wrapper(get(), true);
  }
  void wait() const {
    cl_event event = get();
    const cl_int status = event != nullptr ? clWaitForEvents(1, &event) : CL_SUCCESS;
    if (status != CL_SUCCESS) throw Error(status, std::string("waiting failed with ") + clfilterStatusName(status));
  }

 private:
  struct Release {
    void operator()(cl_event event) const {
      if (event != nullptr) clReleaseEvent(event);
    }
  };
  std::shared_ptr<std::remove_pointer_t<cl_event>> event_;
};

class Plan {
  using Values = detail::List<Value, Value>;
  using Buffers = detail::List<Buffer, clfilterBuffer>;

 public:
  /// Holds no plan until one is moved in.
  Plan() = default;
  explicit Plan(detail::Handle<cl_context> context) {
    clfilterPlan plan = nullptr;
    detail::check(clfilterCreatePlan(context.raw, &plan));
    plan_.reset(plan);
  }
  /// A whole plan: the inputs, the pipeline, and its result as the one output, in its natural layout.
  Plan(detail::Handle<cl_context> context, const std::string& pipeline,
       const detail::List<Layout, clfilterLayout>& inputs)
      : Plan(context) {
    addOutput(addPipeline(pipeline, addInputs(inputs)));
  }
  Plan(detail::Handle<cl_context> context, const std::string& pipeline,
       const detail::List<Layout, clfilterLayout>& inputs, const Layout& output)
      : Plan(context) {
    addOutput(addPipeline(pipeline, addInputs(inputs)), output);
  }

  [[nodiscard]] clfilterPlan get() const noexcept { return plan_.get(); }
  [[nodiscard]] Plan copy(detail::Handle<cl_context> context) const {
    Plan other;
    other.plan_.reset(ask<clfilterPlan>(clfilterCopyPlan, context.raw));
    return other;
  }
  /// The JSON of a plan file.
  [[nodiscard]] std::string save() const { return detail::getText(clfilterSavePlan, get()); }
  [[nodiscard]] static Plan load(detail::Handle<cl_context> context, const std::string& json, cl_uint flags = 0) {
    clfilterPlan plan = nullptr;
    detail::check(clfilterLoadPlan(context.raw, json.c_str(), flags, &plan));
    Plan loaded;
    loaded.plan_.reset(plan);
    return loaded;
  }

  Value addInput(const Layout& layout) { return ask<Value>(clfilterAddInput, &layout); }
  Value addStage(const std::string& filter, const Values& inputs, const std::vector<Parameter>& parameters = {}) {
    const std::vector<clfilterParameter> raw(parameters.begin(), parameters.end());
    return ask<Value>(clfilterAddStage, filter.c_str(), inputs.size(), inputs.data(), static_cast<cl_uint>(raw.size()),
                      raw.data());
  }
  Value addPipeline(const std::string& text, const Values& inputs) {
    return ask<Value>(clfilterAddPipeline, text.c_str(), inputs.size(), inputs.data());
  }
  /// Returns the carried values.
  std::vector<Value> beginLoop(const Values& initial) {
    std::vector<Value> carried(initial.size());
    detail::check(clfilterBeginLoop(get(), initial.size(), initial.data(), carried.data()));
    return carried;
  }
  /// Both return the stage that has the parameter `count`.
  Value endLoop(const Values& next, std::size_t count) {
    return ask<Value>(clfilterEndLoop, next.size(), next.data(), count, nullptr);
  }
  Value endLoop(const Values& next, std::size_t count, Value until) {
    return ask<Value>(clfilterEndLoop, next.size(), next.data(), count, &until);
  }
  void addOutput(Value value) { detail::check(clfilterAddOutput(get(), value, nullptr)); }
  void addOutput(Value value, const Layout& layout) { detail::check(clfilterAddOutput(get(), value, &layout)); }
  void setInPlace(cl_uint output, Value input) { detail::check(clfilterSetInPlace(get(), output, input)); }

  [[nodiscard]] std::vector<Value> inputs() const { return detail::getList<Value>(clfilterGetInputs, get()); }
  [[nodiscard]] std::vector<Value> outputs() const { return detail::getList<Value>(clfilterGetOutputs, get()); }
  [[nodiscard]] Value findValue(const std::string& name) const { return ask<Value>(clfilterFindValue, name.c_str()); }
  [[nodiscard]] Layout valueLayout(Value value) const { return ask<Layout>(clfilterGetValueLayout, value); }
  [[nodiscard]] std::string valueColumns(Value value) const {
    return detail::getText(clfilterGetValueColumns, get(), value);
  }
  [[nodiscard]] Layout outputLayout(cl_uint output = 0) const { return ask<Layout>(clfilterGetOutputLayout, output); }
  /// Along batch, z, y, x and channel.
  [[nodiscard]] std::array<std::size_t, 5> halo() const {
    std::array<std::size_t, 5> lengths{};
    detail::check(clfilterGetHalo(get(), lengths.data()));
    return lengths;
  }
  void setInputLayouts(const std::vector<std::pair<Value, Layout>>& changes) {
    std::vector<Value> inputs;
    std::vector<const clfilterLayout*> layouts;
    for (const auto& [input, layout] : changes) {
      inputs.push_back(input);
      layouts.push_back(&layout);
    }
    detail::check(clfilterSetInputLayouts(get(), static_cast<cl_uint>(inputs.size()), inputs.data(), layouts.data()));
  }
  void setOutputLayout(cl_uint output, const Layout& layout) {
    detail::check(clfilterSetOutputLayout(get(), output, &layout));
  }
  /// Back to the value's natural layout.
  void resetOutputLayout(cl_uint output) { detail::check(clfilterSetOutputLayout(get(), output, nullptr)); }

  [[nodiscard]] std::vector<double> stageNumbers(Value stage, const std::string& name) const {
    return detail::getList<double>(clfilterGetStageNumbers, get(), stage, name.c_str());
  }
  [[nodiscard]] std::string stageText(Value stage, const std::string& name) const {
    return detail::getText(clfilterGetStageText, get(), stage, name.c_str());
  }
  void setStageParameters(Value stage, const std::vector<Parameter>& parameters) {
    const std::vector<clfilterParameter> raw(parameters.begin(), parameters.end());
    detail::check(clfilterSetStageParameters(get(), stage, static_cast<cl_uint>(raw.size()), raw.data()));
  }
  void addConstant(const std::string& name, double value) {
    detail::check(clfilterAddConstant(get(), name.c_str(), value));
  }
  void setConstant(const std::string& name, double value) {
    detail::check(clfilterSetConstant(get(), name.c_str(), value));
  }
  [[nodiscard]] double constant(const std::string& name) const {
    return ask<double>(clfilterGetConstant, name.c_str());
  }
  void setOption(const std::string& name, const std::string& value) {
    detail::check(clfilterSetPlanOption(get(), name.c_str(), value.c_str()));
  }
  [[nodiscard]] std::string option(const std::string& name) const {
    return detail::getText(clfilterGetPlanOption, get(), name.c_str());
  }

  /// An empty list means all devices of the plan's context.
  void bake(const detail::Handles<cl_command_queue>& queues = {}) {
    detail::check(clfilterBakePlan(get(), queues.size(), queues.data()));
  }
  void bakeForDevices(const detail::Handles<cl_device_id>& devices) {
    detail::check(clfilterBakePlanForDevices(get(), devices.size(), devices.data()));
  }
  [[nodiscard]] std::vector<cl_device_id> bakedDevices() const {
    return detail::getList<cl_device_id>(clfilterGetBakedDevices, get());
  }
  [[nodiscard]] std::size_t scratchSize(detail::Handle<cl_device_id> device) const {
    return ask<std::size_t>(clfilterGetScratchSize, device.raw);
  }
  [[nodiscard]] std::string describe(detail::Handle<cl_device_id> device) const {
    return detail::getText(clfilterDescribePlan, get(), device.raw);
  }
  /// The description as JSON.
  [[nodiscard]] std::string info(detail::Handle<cl_device_id> device) const {
    return detail::getText(clfilterGetPlanInfo, get(), device.raw);
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard): on an in-order queue the event is seldom needed
  Event enqueue(detail::Handle<cl_command_queue> queue, const Buffers& inputs, const Buffers& outputs,
                const detail::Handles<cl_event>& waitFor = {}, detail::Handle<cl_mem> scratch = {}) const {
    std::vector<cl_event> events(waitFor.data(), waitFor.data() + waitFor.size());
    events.erase(std::remove(events.begin(), events.end(), nullptr), events.end());
    return Event(ask<cl_event>(clfilterEnqueueTransform, queue.raw, inputs.size(), inputs.data(), outputs.size(),
                               outputs.data(), scratch.raw, static_cast<cl_uint>(events.size()),
                               events.empty() ? nullptr : events.data()));
  }

  [[nodiscard]] std::vector<clfilterKernelTimes> profile() const {
    return detail::getList<clfilterKernelTimes>(clfilterGetProfile, get());
  }
  void resetProfile() { detail::check(clfilterResetProfile(get())); }

 private:
  /// Calls a function of the plan whose last argument receives the result.
  template <typename Result, typename Function, typename... Arguments>
  [[nodiscard]] Result ask(Function function, Arguments... arguments) const {
    Result result{};
    detail::check(function(get(), arguments..., &result));
    return result;
  }
  std::vector<Value> addInputs(const detail::List<Layout, clfilterLayout>& layouts) {
    std::vector<Value> inputs(layouts.size());
    for (cl_uint index = 0; index < layouts.size(); ++index) inputs[index] = addInput(layouts.data()[index]);
    return inputs;
  }

  struct Destroy {
    void operator()(clfilterPlan plan) const { clfilterDestroyPlan(plan); }
  };
  std::unique_ptr<clfilterPlan_, Destroy> plan_;
};

/// JSON: every filter with its help and parameters.
inline std::string catalogue() { return detail::getText(clfilterGetCatalogue); }
/// JSON: the disk cache's directory, limit and entries.
inline std::string cacheInfo() { return detail::getText(clfilterGetCacheInfo); }
inline void clearCache() { detail::check(clfilterClearCache()); }
/// JSON: the winners that measuring has found.
inline std::string exportTuning() { return detail::getText(clfilterExportTuning); }
inline void importTuning(const std::string& json) { detail::check(clfilterImportTuning(json.c_str())); }
inline void clearTuning() { detail::check(clfilterClearTuning()); }
inline std::string version() { return clfilterVersion(); }

}  // namespace clfilter
