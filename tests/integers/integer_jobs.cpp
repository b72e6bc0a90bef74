#include "integers/integer_jobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <clfilter/tiled.hpp>
#include <cstring>

#include "support/device.hpp"
#include "support/harness.hpp"

namespace clf::test {
namespace {

using RawBytes = std::vector<std::byte>;

RawBytes packed(const IntegerArray& array) {
  RawBytes bytes(array.values.size() * array.type.bytes());
  for (std::size_t k = 0; k < array.values.size(); ++k) {
    std::memcpy(&bytes[k * array.type.bytes()], &array.values[k], array.type.bytes());
  }
  return bytes;
}

Integers unpacked(const RawBytes& bytes, const IntegerType& type) {
  Integers values(bytes.size() / type.bytes());
  for (std::size_t k = 0; k < values.size(); ++k) {
    std::memcpy(&values[k], &bytes[k * type.bytes()], type.bytes());
    if (values[k] > type.highest()) values[k] += 2 * type.lowest();
  }
  return values;
}

void runInTiles(const clfilter::Plan& plan, const std::vector<RawBytes>& inputs, RawBytes& output, std::size_t memory) {
  std::vector<clfilter::HostInput> arrays;
  arrays.reserve(inputs.size());
  std::atomic<std::size_t> reads = 0;
  for (const RawBytes& input : inputs) {
    arrays.emplace_back([&](cl_long offset, std::size_t bytes, void* tile) {
      ++reads;
      std::memcpy(tile, input.data() + offset, bytes);
    });
  }
  const clfilter::Pool pool(testDevice().id());
  clfilter::runTiled(plan, arrays, {clfilter::HostOutput(output.data())}, {&pool, memory});
  EXPECT_GT(reads, 3 * inputs.size());
}

}  // namespace

Integers IntegerType::saturated(Integers values) const {
  for (Integer& value : values) value = std::clamp(value, lowest(), highest());
  return values;
}

Integers IntegerType::random(std::size_t count, std::mt19937_64& engine) const {
  Integers values(count);
  for (Integer& value : values) {
    const std::size_t bits = engine() % (8 * bytes() + 1);
    const Integer size = engine() % 3 == 0 ? (Integer{1} << bits) + engine() % 3 - 1 : Integer{engine()} >> (64 - bits);
    value = engine() % 16 == 0 ? Integer{1} << 64 : size;
    if (isSigned && engine() % 2 == 0) value = -value;
  }
  return saturated(values);
}

Integers computed(const IntegerJob& job) {
  std::vector<clfilter::Layout> layouts;
  std::vector<RawBytes> inputs;
  for (const IntegerArray& input : job.inputs) {
    layouts.emplace_back(input.type.type, std::vector{input.rows, input.values.size() / input.rows});
    inputs.push_back(packed(input));
  }
  clfilter::Plan plan(testDevice().context(), job.pipeline, layouts, clfilterDenseLayout(job.output.type, 0, nullptr));
  skipIfTooGreedy(job.solver);
  plan.setOption("solver", job.solver);
  plan.setOption("precision", job.precision);
  RawBytes output(plan.outputLayout().elements() * job.output.bytes(), std::byte{0xa5});
  if (job.tileMemory > 0) {
    runInTiles(plan, inputs, output, job.tileMemory);
    return unpacked(output, job.output);
  }
  const std::vector<Buffer> memory(inputs.begin(), inputs.end());
  std::vector<clfilter::Buffer> buffers;
  buffers.reserve(memory.size());
  for (const Buffer& each : memory) buffers.emplace_back(each.get());
  const Buffer result(output);
  try {
    plan.bake(testDevice().queue());
  } catch (const clfilter::Error& error) {
    skipIfDeviceLacksRoom(job.solver, error);
    throw;
  }
  plan.enqueue(testDevice().queue(), buffers, clfilter::Buffer(result.get()));
  return unpacked(result.download<std::byte>(), job.output);
}

testing::AssertionResult givesIntegers(const IntegerJob& job, const Integers& expected) {
  const Integers got = computed(job), wanted = job.output.saturated(expected);
  if (got == wanted) return testing::AssertionSuccess();
  std::string text = fmt::format("{} to {} by {}: ", job.pipeline, job.output.name, job.solver);
  if (got.size() != wanted.size()) return testing::AssertionFailure() << text << got.size() << " elements";
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(got, wanted).in1 - got.begin());
  text += fmt::format("element {} is {}, not {}; the inputs have there", at, got[at], wanted[at]);
  for (const IntegerArray& input : job.inputs) {
    text += fmt::format(" {} ({})", input.values[at % input.values.size()], input.type.name);
  }
  return testing::AssertionFailure() << text;
}

}  // namespace clf::test
