#include "planner/io_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "graph/error.hpp"
#include "planner/operation_code.hpp"
#include "planner/place.hpp"
#include "planner/type_code.hpp"

namespace clf {
namespace {

/// A node at a place.
using Element = std::pair<NodeId, Place>;

Place ownPlace() { return {{"at.b", "at.z", "at.y", "at.x", "at.c"}, "at.i"}; }

/// Writes pointwise nodes as straight-line code, each once for each place at which it is needed.
class IoWriter {
 public:
  IoWriter(const Pass& pass, const Dataflow& flow, const Arrays& arrays)
      : pass_(pass), flow_(flow), arrays_(arrays), pointers_(pointersOf(pass)) {}

  IoCode write() && {
    // A node may be computed in several places, and must round alike in all of them.
    code_.functions = "#pragma OPENCL FP_CONTRACT OFF\n";
    for (std::size_t pointer = 0; pointer < pointers_.size(); ++pointer) addStrides(pointer);
    for (std::size_t read = 0; read < pass_.kernel.reads.size(); ++read) writeLoad(read);
    if (!pass_.kernel.reads.empty()) writeLoadInHalves(pass_.kernel.reads.front());
    writeStore();
    writeStoreInHalves();
    if (std::ranges::count(pass_.kernel.needs, "quads") > 0) writeQuads();
    code_.functions += "#pragma OPENCL FP_CONTRACT ON\n";
    return std::move(code_);
  }

 private:
  enum class Half { Both, Request, Receive };

  void addStrides(std::size_t pointer) {
    Layout layout = arrays_.at(pointers_[pointer]).layout;
    // An unused stride may be too large for Index.
    for (const Dim dim : allDims) layout.strides[dim] *= layout.shape[dim] > 1 ? 1 : 0;
    // Arrays that are read with the same strides share their index arithmetic.
    const std::size_t owner =
        pointer < pass_.fetched.size() ? readStrides_.try_emplace(layout.strides, pointer).first->second : pointer;
    strideOwners_.push_back(owner);
    if (owner == pointer) code_.fields.push_back({fmt::format("strides{}", pointer), layout.strides});
  }

  void writeLoad(std::size_t read) {
    const NodeId id = pass_.kernel.reads[read];
    beginFunction(fmt::format("{} load{}(const Io* io, Position at)", variableCode(flow_[id].type),
                              read == 0 ? "" : std::to_string(read)));
    const std::string result = value(id, ownPlace());
    code_.functions += fmt::format("  return {};\n}}\n", result);
    if (read == 0) writeHints("expectLoad");
  }

  /// A function that asks the cache for what the function just written touches at its own place.
  void writeHints(std::string_view name) {
    code_.functions += fmt::format("\nINLINE void {}(const Io* io, Position at) {{\n", name);
    for (const std::size_t pointer : touched_) {
      code_.functions += fmt::format("  EXPECT(io->array{} + ({}));\n", pointer, address(pointer, ownPlace()));
    }
    code_.functions += "}\n";
  }

  /// `receive(io, at, request(io, at))` is `load(io, at)`, where the first half does nothing but read memory. A GPU
  /// kernel can so have many reads in flight before it waits for one.
  void writeLoadInHalves(NodeId id) {
    const std::string_view type = variableCode(flow_[id].type);
    if (!writeRequest("Loaded", "request", [&] { value(id, ownPlace()); })) {
      code_.functions +=
          fmt::format("\ntypedef {} Loaded;\n#define request load\n#define receive(io, at, loaded) (loaded)\n", type);
      return;
    }
    beginFunction(fmt::format("{} receive(const Io* io, Position at, Loaded loaded)", type), Half::Receive);
    const std::string result = value(id, ownPlace());
    code_.functions += fmt::format("  return {};\n}}\n", result);
  }

  /// A function that returns a struct of all that `evaluate` reads. Writes nothing if that is too much, or nothing.
  bool writeRequest(std::string_view type, std::string_view name, const std::function<void()>& evaluate) {
    constexpr std::size_t mostHeldReads = 4;
    std::string earlier = std::exchange(code_.functions, {});
    beginFunction(fmt::format("{} {}(const Io* io, Position at)", type, name), Half::Request);
    code_.functions += fmt::format("  {} loaded;\n", type);
    evaluate();
    const bool holds = !heldReads_.empty() && heldReads_.size() <= mostHeldReads;
    if (holds) {
      earlier += fmt::format("\ntypedef struct {{\n{}}} {};\n{}  return loaded;\n}}\n", fmt::join(heldReads_, ""), type,
                             code_.functions);
    }
    code_.functions = std::move(earlier);
    return holds;
  }

  void writeStore() {
    beginFunction("void store(const Io* io, Position at, Result result)");
    writeStoreBody();
    writeHints("expectStore");
    code_.functions += fmt::format("#define STORE_READS {}\n", touched_.size() > pass_.written.size() ? 1 : 0);
  }

  /// `storeWith(io, at, result, requestForStore(io, at))` is `store`, whose fused stages may read other arrays.
  void writeStoreInHalves() {
    const auto request = [&] {
      variables_[{pass_.kernel.result, ownPlace()}] = "";
      for (const NodeId id : pass_.written) value(unrounded(id), ownPlace());
    };
    if (writeRequest("ForStore", "requestForStore", request)) {
      beginFunction("void storeWith(const Io* io, Position at, Result result, ForStore loaded)", Half::Receive);
      writeStoreBody();
    } else {
      code_.functions +=
          "\ntypedef int ForStore;\n#define requestForStore(io, at) 0\n"
          "#define storeWith(io, at, result, loaded) store(io, at, result)\n";
    }
  }

  void writeStoreBody() {
    variables_[{pass_.kernel.result, ownPlace()}] = "result";
    std::string writes;
    for (std::size_t pointer = pass_.fetched.size(); pointer < pointers_.size(); ++pointer) {
      const NodeId id = pointers_[pointer];
      touched_.insert(pointer);
      writes += writeElement(pointer, ownPlace(), value(unrounded(id), ownPlace()));
    }
    code_.functions += writes + "}\n";
  }

  /// Loads and stores of four neighbours in a row, for kernels/quads.cl. They are wide where an array allows it.
  void writeQuads() {
    const NodeId read = pass_.kernel.reads.front();
    const Shape& shape = flow_[read].shape;
    std::string misaligned = "0";
    // The array's quad, or nothing if it must be taken element by element.
    const auto quadOf = [&](std::size_t pointer) -> std::string {
      const Layout& layout = arrays_.at(pointers_[pointer]).layout;
      const auto splitsQuads = [&](Dim dim) { return layout.shape[dim] > 1 && layout.strides[dim] % 4 != 0; };
      if (layout.shape != shape || !hasPackedRows(layout) || isComplex(layout.type) || layout.type == Type::F16 ||
          std::ranges::any_of(std::array{Batch, Z, Y}, splitsQuads)) {
        return "";
      }
      misaligned += fmt::format(" | (size_t)io->array{} % {}", pointer, 4 * traits(layout.type).bytes);
      return fmt::format("*(global {}4*)(io->array{} + ({}))", storageCode(layout.type), pointer,
                         address(pointer, ownPlace()));
    };
    const auto placeOf = [&](int k) {
      Place place = ownPlace();
      place.move(X, fmt::format("((at.i + {}) / {})", k, shape[Channel]));
      place.move(Channel, fmt::format("((at.i + {}) % {})", k, shape[Channel]));
      place.inRow = fmt::format("(at.i + {})", k);
      return place;
    };

    code_.functions += fmt::format("\ntypedef {} QuadPart;\n#define QUAD_CHANNELS {}\n", variableCode(flow_[read].type),
                                   shape[Channel]);
    beginFunction("void loadQuad(const Io* io, Position at, QuadPart* values)");
    for (std::size_t pointer = 0; pointer < pass_.fetched.size(); ++pointer) {
      const std::string quad = quadOf(pointer);
      for (int k = 0; k < 4 && !quad.empty(); ++k) {
        const NodeId id = pointers_[pointer];
        variables_[{id, placeOf(k)}] =
            fmt::format("{}.s{}", define(fmt::format("{}4", storageCode(flow_[id].type)), quad), k);
      }
    }
    for (int k = 0; k < 4; ++k) {
      const std::string loaded = value(read, placeOf(k));
      code_.functions += fmt::format("  values[{}] = {};\n", k, loaded);
    }
    code_.functions += "}\n";

    beginFunction("void storeQuad(const Io* io, Position at, const Result* results)");
    for (int k = 0; k < 4; ++k) variables_[{pass_.kernel.result, placeOf(k)}] = fmt::format("results[{}]", k);
    std::string writes;
    for (std::size_t pointer = pass_.fetched.size(); pointer < pointers_.size(); ++pointer) {
      const NodeId id = pointers_[pointer];
      const std::string quad = quadOf(pointer);
      std::vector<std::string> parts;
      for (int k = 0; k < 4; ++k) {
        parts.push_back(value(unrounded(id), placeOf(k)));
        if (quad.empty()) writes += writeElement(pointer, placeOf(k), parts.back());
      }
      if (!quad.empty())
        writes += fmt::format("  {} = ({}4)({});\n", quad, storageCode(flow_[id].type), fmt::join(parts, ", "));
    }
    code_.functions += fmt::format("{}}}\n#define QUADS_ARE_ALIGNED (({}) == 0)\n", writes, misaligned);
  }

  [[nodiscard]] std::string writeElement(std::size_t pointer, const Place& place, const std::string& content) const {
    return fmt::format("  {};\n", writeCode(flow_[pointers_[pointer]].type, fmt::format("io->array{}", pointer),
                                            address(pointer, place), content));
  }

  /// A write to f16 does its own rounding.
  [[nodiscard]] NodeId unrounded(NodeId id) const {
    const Node& node = flow_[id];
    const bool rounds = node.type == Type::F16 && std::holds_alternative<Convert>(node.primitive);
    return rounds && !isInteger(flow_[node.operands.front()].type) ? node.operands.front() : id;
  }

  void beginFunction(std::string_view signature, Half half = Half::Both) {
    half_ = half;
    heldReads_.clear();
    touched_.clear();
    variables_.clear();
    names_.clear();
    code_.functions += fmt::format("\nINLINE {} {{\n", signature);
  }

  [[nodiscard]] std::string address(std::size_t pointer, const Place& place) const {
    return place.offset(arrays_.at(pointers_[pointer]).layout,
                        fmt::format("io->args->strides{}", strideOwners_[pointer]));
  }

  /// An element's number in its node.
  std::string number(NodeId id, const Place& place) {
    const Layout dense = denseLayout(flow_[id].type, flow_[id].shape);
    return place.offset(dense, argument(id, "numbering", dense.strides));
  }

  [[nodiscard]] bool isFetched(NodeId id) const { return std::ranges::find(pass_.fetched, id) != pass_.fetched.end(); }

  [[nodiscard]] std::size_t pointerTo(NodeId fetched) const {
    return static_cast<std::size_t>(std::ranges::find(pass_.fetched, fetched) - pass_.fetched.begin());
  }

  /// The table lies in scratch, without gaps. The start of its row stands apart, so that loops compute it once.
  [[nodiscard]] std::string lookUp(const Node& node, const Place& place, const std::string& index) const {
    const Node& table = flow_[node.operands.front()];
    const std::size_t pointer = pointerTo(node.operands.front());
    Place row = place.unstretched(node.shape, table.shape);
    row.move(X, "0");
    return readCode(table.type, fmt::format("(io->array{} + ({}))", pointer, address(pointer, row)),
                    fmt::format("(Index){} * {}", index, table.shape[Channel]));
  }

  std::string fetch(NodeId id, const Place& place) {
    const std::size_t pointer = pointerTo(id);
    if (place == ownPlace()) touched_.insert(pointer);
    return readCode(flow_[id].type, fmt::format("io->array{}", pointer), address(pointer, place));
  }

  /// The variable that holds this code's value.
  std::string define(std::string_view type, const std::string& code) {
    const auto [entry, isNew] = names_.try_emplace(fmt::format("{} {}", type, code), fmt::format("v{}", names_.size()));
    if (isNew) code_.functions += fmt::format("  const {} {} = {};\n", type, entry->second, code);
    return entry->second;
  }

  /// The variable that holds a node at a place. A long chain of nodes must not become a deep recursion.
  std::string value(NodeId root, const Place& rootPlace) {
    std::vector<Element> pending{{root, rootPlace}};
    while (!pending.empty()) {
      const Element element = pending.back();
      if (variables_.contains(element)) {
        pending.pop_back();
        continue;
      }
      const auto& [id, place] = element;
      const std::vector<Element> needed = operandsOf(id, place);
      std::vector<std::string> operands;
      for (const Element& operand : needed) {
        if (const auto known = variables_.find(operand); known != variables_.end()) operands.push_back(known->second);
      }
      if (operands.size() < needed.size()) {
        pending.insert(pending.end(), needed.rbegin(), needed.rend());
      } else {
        variables_[element] = half_ == Half::Both ? define(variableCode(flow_[id].type), compute(id, place, operands))
                                                  : defineInHalf(id, place, operands);
      }
    }
    return variables_.at({root, rootPlace});
  }

  std::string defineInHalf(NodeId id, const Place& place, const std::vector<std::string>& operands) {
    const Type type = flow_[id].type;
    if (!isFetched(id)) {
      return half_ == Half::Request ? "" : define(variableCode(type), compute(id, place, operands));
    }
    // Narrow integers would be packed in pairs, which means waiting for them.
    const std::string member = fmt::format("read{}", heldReads_.size());
    heldReads_.push_back(
        fmt::format("  {} {};\n", isInteger(type) && traits(type).bytes < 4 ? "int" : variableCode(type), member));
    if (half_ == Half::Request)
      code_.functions += fmt::format("  loaded.{} = {};\n", member, compute(id, place, operands));
    return "loaded." + member;
  }

  std::vector<Element> operandsOf(NodeId id, const Place& place) {
    if (isFetched(id)) return {};
    const Node& node = flow_[id];
    std::vector<Element> operands;
    // A look-up reads its table by itself, once it has the index.
    for (const NodeId operand :
         std::span(node.operands).subspan(std::holds_alternative<Lookup>(node.primitive) ? 1 : 0)) {
      Place& from = operands.emplace_back(operand, place).second;
      if (std::holds_alternative<Shift>(node.primitive) && operands.size() == 1) {
        from = shifted(id, place);
      } else if (const auto* pick = std::get_if<PickChannel>(&node.primitive)) {
        from.move(Channel, std::to_string(pick->channel));
      } else {
        from = place.unstretched(node.shape, flow_[operand].shape);
      }
    }
    return operands;
  }

  std::string compute(NodeId id, const Place& place, const std::vector<std::string>& operands) {
    const Node& node = flow_[id];
    if (isFetched(id)) return fetch(id, place);
    if (std::holds_alternative<Lookup>(node.primitive)) return lookUp(node, place, operands.front());
    if (std::holds_alternative<Routine>(node.primitive)) return callRoutine(id, place, operands);
    if (const auto* constant = std::get_if<Constant>(&node.primitive)) {
      if (constant->literal) return literalCode(node.type, constant->value);
      // An Index has all the bits of any integer type, which Work may lack.
      if (isInteger(node.type)) return argument(id, "constant", static_cast<std::int64_t>(constant->value));
      return conversionCode(flow_.working(), node.type, argument(id, "constant", constant->value));
    }
    if (const auto* coordinate = std::get_if<Coordinate>(&node.primitive)) return place.index[coordinate->dim];
    if (const auto* apply = std::get_if<Apply>(&node.primitive)) {
      code_.calculates = true;
      return operationCode(apply->operation, flow_.types(node.operands), operands);
    }
    if (std::holds_alternative<Custom>(node.primitive)) return code_.custom.call(node, operands);
    if (const auto* shift = std::get_if<Shift>(&node.primitive);
        shift != nullptr && shift->border == BorderMode::Constant) {
      std::string outside = "false";
      for (const Dim axis : movedAxes(id)) outside += fmt::format(" | isOutside({})", indexAndLength(id, place, axis));
      for (const std::string& index : std::span(operands).last(shift->listed.size())) outside += " | " + index + " < 0";
      return fmt::format("{} ? {} : {}", outside, operands[1], operands[0]);
    }
    return conversionCode(flow_[node.operands.front()].type, node.type, operands.front());
  }

  std::string callRoutine(NodeId id, const Place& place, std::vector<std::string> operands) {
    const auto& routine = std::get<Routine>(flow_[id].primitive);
    code_.routineFiles.insert(routine.file);
    std::string first = routine.takesNumber ? number(id, place) : "";
    for (std::size_t term = 0; term < routine.numberTerms; ++term) {
      first += fmt::format(" + ((ulong){} << 32 | {})", operands.end()[-2], operands.back());
      operands.resize(operands.size() - 2);
    }
    if (routine.takesNumber) operands.insert(operands.begin(), first);
    return fmt::format("{}({})", routine.function, fmt::join(operands, ", "));
  }

  /// Where a Shift finds its element.
  Place shifted(NodeId id, const Place& place) {
    const auto& shift = std::get<Shift>(flow_[id].primitive);
    Place from = place;
    for (const Dim axis : movedAxes(id)) {
      from.move(axis, define("Index", shift.border ? fmt::format("indexInside({}, {})", static_cast<int>(*shift.border),
                                                                 indexAndLength(id, place, axis))
                                                   : fmt::format("{} - {}", place.index[axis], offset(id, axis))));
    }
    if (!shift.border && !place.inRow.empty()) {
      from.inRow = define("Index", fmt::format("{} - {} * {}", place.inRow, offset(id, X), flow_[id].shape[Channel]));
    }
    const auto lists = std::span(flow_[id].operands).last(shift.listed.size());
    for (std::size_t k = 0; k < lists.size(); ++k) {
      const std::string index = value(lists[k], place.unstretched(flow_[id].shape, flow_[lists[k]].shape));
      from.move(shift.listed[k], define("Index", fmt::format("{0} < 0 ? 0 : {0}", index)));
    }
    return from;
  }

  /// A border is resolved only along the axes that have one.
  [[nodiscard]] std::vector<Dim> movedAxes(NodeId id) const {
    const Node& node = flow_[id];
    const auto& shift = std::get<Shift>(node.primitive);
    std::vector<Dim> axes;
    for (const Dim axis : node.shape.axes()) {
      const bool stays = shift.window.before[axis] == 0 && node.shape[axis] == flow_[node.operands.front()].shape[axis];
      if ((!shift.border || !stays) && std::ranges::count(shift.listed, axis) == 0) axes.push_back(axis);
    }
    return axes;
  }

  std::string offset(NodeId id, Dim axis) {
    return fmt::format("{}.{}", argument(id, "shift", reach(flow_[id].primitive).before), dimName(axis));
  }

  std::string indexAndLength(NodeId id, const Place& place, Dim axis) {
    const std::string lengths = argument(id, "unshifted", flow_[flow_[id].operands.front()].shape.extents);
    return fmt::format("{} - {}, {}.{}", place.index[axis], offset(id, axis), lengths, dimName(axis));
  }

  std::string argument(NodeId id, std::string_view kind, const decltype(Field::value)& content) {
    const auto [entry, isNew] = arguments_.try_emplace({id, kind}, fmt::format("{}{}", kind, arguments_.size()));
    if (isNew) code_.fields.push_back({entry->second, content});
    return "io->args->" + entry->second;
  }

  const Pass& pass_;
  const Dataflow& flow_;
  const Arrays& arrays_;
  std::vector<NodeId> pointers_;
  std::map<PerDim<std::int64_t>, std::size_t> readStrides_;
  std::vector<std::size_t> strideOwners_;  ///< For each pointer, the one whose strides it uses.
  IoCode code_;
  std::set<std::size_t> touched_;
  Half half_ = Half::Both;
  std::vector<std::string> heldReads_;  ///< The members of Loaded.
  std::map<Element, std::string> variables_;
  std::map<std::string, std::string> names_;  ///< Of the variables, by their type and code.
  std::map<std::pair<NodeId, std::string_view>, std::string> arguments_;
};

}  // namespace

std::vector<NodeId> pointersOf(const Pass& pass) {
  std::vector<NodeId> pointers = pass.fetched;
  pointers.insert(pointers.end(), pass.written.begin(), pass.written.end());
  return pointers;
}

IoCode writeIoCode(const Pass& pass, const Dataflow& flow, const Arrays& arrays) {
  return IoWriter(pass, flow, arrays).write();
}

}  // namespace clf
