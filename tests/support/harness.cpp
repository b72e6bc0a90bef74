#include "support/harness.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <algorithm>
#include <clfilter/clfilter.hpp>
#include <cstdlib>
#include <deque>
#include <stdexcept>

#include "support/device.hpp"
#include "support/host_harness.hpp"
#include "support/inside/long_indices.hpp"
#include "support/random.hpp"

namespace clf::test {
namespace {

using namespace reference;

/// NaN in every floating-point type, so that a stray read spoils the result.
constexpr unsigned char readPoison = 0xFF;
/// Neither NaN nor a saturated integer, which may be right results.
constexpr unsigned char writePoison = 0xCD;
constexpr std::size_t scratchGuardBytes = 256;

/// A buffer, and what it must hold afterwards.
struct Memory {
  Memory(std::string role, std::size_t bytes, unsigned char poison) : name(std::move(role)), expected(bytes, poison) {}

  std::string name;
  Bytes expected, found;
  std::optional<Buffer> buffer;
};

struct Binding {
  Placement placement;
  Memory* memory;
};

/// Programs live as long as their plans, so keeping the latest spares compiling the same kernel again.
std::deque<clfilter::Plan>& keptPlans() {
  static auto* const plans = new std::deque<clfilter::Plan>;
  return *plans;
}

clfilter::Plan& newPlan() {
  constexpr std::size_t kept = 64;
  if (keptPlans().size() == kept) keptPlans().pop_front();
  return keptPlans().emplace_back(testDevice().context());
}

Dims dimsOf(const clfilterLayout& layout) {
  return Dims({layout.shape, layout.shape + layout.rank}, static_cast<std::int64_t>(layout.channels),
              static_cast<std::int64_t>(layout.batch));
}

bool isDouble(const Binding& binding) { return facts(Type{binding.placement.layout().type}).part == F64; }

std::vector<clfilterBuffer> buffersOf(const std::vector<Binding>& bindings) {
  std::vector<clfilterBuffer> buffers;
  buffers.reserve(bindings.size());
  for (const auto& [placement, memory] : bindings) buffers.push_back({memory->buffer->get(), placement.origin()});
  return buffers;
}

/// PoCL 3 takes longer to optimise a GPU schedule than all the rest of its test, for a device that never chooses it.
/// It keeps a flag for the rest of the process, so only processes of such tests may ask for this. PoCL 5 aborts on some
/// kernels without its optimiser, and none fits the small stacks that threads get under an unlimited one.
void spareTheOptimiser() {
  if (std::getenv("CLFILTER_TEST_UNOPTIMISED") == nullptr || rounds() > 1) return;
  rlimit stack{};
  if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur == RLIM_INFINITY) return;
  if (deviceName(testDevice().id()).starts_with("pthread-")) setenv("POCL_EXTRA_BUILD_FLAGS", "-cl-opt-disable", 1);
}

std::vector<void*> addressesOf(const std::vector<Binding>& bindings) {
  std::vector<void*> addresses;
  addresses.reserve(bindings.size());
  for (const auto& [placement, memory] : bindings) addresses.push_back(&memory->found[placement.origin()]);
  return addresses;
}

class Runner {
 public:
  explicit Runner(const Job& job) : job_(job) {
    skipIfTooGreedy(job.solver);
    plan_.setOption("solver", job.solver);
    plan_.setOption("precision", job.precision);
    if (std::getenv("CLFILTER_TEST_LONG_INDICES") != nullptr) forceLongIndices(plan_.get());
    for (const JobInput& input : job.inputs) addInput(input);
    const clfilter::Value result = job.pipeline.empty() ? values_.at(0) : plan_.addPipeline(job.pipeline, values_);
    for (const JobOutput& output : job.outputs) addOutput(output, output.value.empty() ? result : find(output.value));
  }

  Outcome run() {
    const Device& device = testDevice();
    spareTheOptimiser();
    plan_.bake(device.queue());
    Outcome outcome{{}, plan_.scratchSize(device.id()), plan_.describe(device.id())};
    Memory& scratch = memories_.emplace_back("the scratch", outcome.scratchBytes + scratchGuardBytes, readPoison);

    for (Memory& memory : memories_) memory.buffer.emplace(memory.expected);
    plan_.enqueue(device.queue(), buffersOf(inputs_), buffersOf(outputs_), {}, scratch.buffer->get()).wait();
    for (Memory& memory : memories_) memory.found = memory.buffer->download<unsigned char>();
    std::copy_n(scratch.found.begin(), outcome.scratchBytes, scratch.expected.begin());
    return withOutputs(std::move(outcome));
  }

  Outcome runOnHost(const HostCall& call) {
    for (Memory& memory : memories_) memory.found = memory.expected;
    call(plan_, addressesOf(inputs_), addressesOf(outputs_));
    return withOutputs({});
  }

 private:
  Outcome withOutputs(Outcome outcome) {
    const bool doubleWork = job_.precision == "double" || std::any_of(inputs_.begin(), inputs_.end(), isDouble) ||
                            std::any_of(outputs_.begin(), outputs_.end(), isDouble);
    for (const auto& [placement, memory] : outputs_) {
      outcome.outputs.push_back({placement.read(memory->found), Type{placement.layout().type}, doubleWork});
      placement.copy(memory->found, memory->expected);
    }
    for (const Memory& memory : memories_) checkUntouched(memory, outcome);
    return outcome;
  }

  void addInput(const JobInput& input) {
    const Placement placement(input.values.dims, input.storage);
    Memory& memory =
        memories_.emplace_back(fmt::format("input {}", inputs_.size()), placement.bufferBytes(), readPoison);
    placement.write(input.values, memory.expected);
    values_.push_back(plan_.addInput(placement.layout()));
    inputs_.push_back({placement, &memory});
  }

  void addOutput(const JobOutput& output, clfilter::Value value) {
    const clfilterLayout natural = plan_.valueLayout(value);
    const Placement placement(dimsOf(natural), output.storage.value_or(Storage{Type{natural.type}}));
    if (output.storage) {
      plan_.addOutput(value, placement.layout());
    } else {
      plan_.addOutput(value);
    }
    Memory* memory = nullptr;
    if (output.inPlaceOver) {
      plan_.setInPlace(outputs_.size(), values_.at(*output.inPlaceOver));
      memory = inputs_[*output.inPlaceOver].memory;
      memory->expected.resize(std::max(memory->expected.size(), placement.bufferBytes()), writePoison);
    } else {
      memory = &memories_.emplace_back(fmt::format("output {}", outputs_.size()), placement.bufferBytes(), writePoison);
    }
    outputs_.push_back({placement, memory});
  }

  [[nodiscard]] clfilter::Value find(const std::string& name) const {
    for (std::size_t input = 0; input < values_.size(); ++input) {
      if (name == fmt::format("in{}", input)) return values_[input];
    }
    return plan_.findValue(name);
  }

  void checkUntouched(const Memory& memory, const Outcome& outcome) const {
    if (memory.found == memory.expected) return;
    const auto changed = std::mismatch(memory.found.begin(), memory.found.end(), memory.expected.begin()).first;
    throw std::runtime_error(fmt::format("byte {} of {} in the buffer of {} was overwritten\n{}{}",
                                         changed - memory.found.begin(), memory.found.size(), memory.name, job_.text(),
                                         outcome.description));
  }

  const Job& job_;
  clfilter::Plan& plan_ = newPlan();
  std::vector<clfilter::Value> values_;
  std::deque<Memory> memories_;
  std::vector<Binding> inputs_, outputs_;
};

}  // namespace

void forgetPlans() { keptPlans().clear(); }

std::string Job::text() const {
  std::string text = fmt::format("{:.400} (solver {})\n", pipeline, solver);
  for (const JobInput& input : inputs) {
    text += fmt::format("  from {}: {}\n", input.values.dims.text(), input.storage.text());
  }
  for (const JobOutput& output : outputs) {
    text += fmt::format("  to {}{}\n", output.storage ? output.storage->text() : "the natural layout",
                        output.inPlaceOver ? ", in place" : "");
  }
  return text;
}

std::size_t Outcome::passes() const {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = description.find("\npass ", at + 1)) != std::string::npos;) ++count;
  return count;
}

static void skipCpuScheduleOnGpu(const std::string& solver, const char* reason) {
  if (testDevice().isCpu() || solver.find("_cpu") == std::string::npos) return;
  [&] { GTEST_SKIP() << solver << ": " << reason; }();
  throw testing::AssertionException({testing::TestPartResult::kSkip, __FILE__, __LINE__, reason});
}

void skipIfTooGreedy(const std::string& solver) {
  if (rounds() == 1) skipCpuScheduleOnGpu(solver, "on a GPU it needs 2 rounds");
}

void skipIfDeviceLacksRoom(const std::string& solver, const clfilter::Error& error) {
  const bool lacksRoom = error.status() == CL_OUT_OF_HOST_MEMORY ||
                         std::string_view(error.what()).find("CL_OUT_OF_RESOURCES") != std::string_view::npos;
  if (lacksRoom) skipCpuScheduleOnGpu(solver, "the device has no room for its private memory");
}

static Outcome runOrSkip(const Job& job) {
  try {
    return Runner(job).run();
  } catch (const clfilter::Error& error) {
    skipIfDeviceLacksRoom(job.solver, error);
    throw;
  }
}

Outcome run(const Job& job) {
  Outcome outcome = runOrSkip(job);
  if (job.solver != "auto" && job.solver.find(',') == std::string::npos && !outcome.used(job.solver)) {
    throw std::runtime_error("the forced solver had nothing to do\n" + job.text() + outcome.description);
  }
  return outcome;
}

Outcome runOnHost(const Job& job, const HostCall& call) { return Runner(job).runOnHost(call); }

Produced run(const std::string& pipeline, const Array& input, const Storage& from, const std::optional<Storage>& to) {
  return run({pipeline, {{input, from}}, {{to}}}).outputs.front();
}

std::string commaList(const std::vector<double>& numbers) { return fmt::format("{}", fmt::join(numbers, ",")); }
std::string commaList(const std::vector<std::int64_t>& numbers) { return fmt::format("{}", fmt::join(numbers, ",")); }

std::string weightsText(const Array& weights) {
  return fmt::format("weights={} shape={}", commaList(weights.values), commaList(weights.dims.axes()));
}

}  // namespace clf::test
