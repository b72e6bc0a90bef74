// Building and launching, with kernels written here so that the planner has no say.

#include "runtime/program.hpp"

#include "runtime/cache_entry.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/executable.hpp"
#include "runtime/fixtures.hpp"
#include "runtime/status.hpp"
#include "support/environment.hpp"

namespace clf::test {
namespace {

using testing::HasSubstr;

/// Each group adds its own number to its element.
Launch countingLaunch() {
  Launch launch;
  launch.source = R"(
      typedef struct { ulong groups, offset; } Arguments;
      kernel void count(Arguments a, global uint* out) {
        const ulong group = get_group_id(1) + get_num_groups(1) * get_group_id(2);
        if (group < a.groups) out[a.offset / 4 + group] += (uint)group;
      })";
  launch.kernelName = "count";
  launch.arguments.resize(16);
  launch.buffers.resize(1);
  return launch;
}

BuiltProgram build(const Launch& launch) {
  return buildProgram(cl::Context(testDevice().context(), true), cl::Device(testDevice().id(), true), launch);
}

auto failsWith(Status status, const std::string& words) {
  return testing::Throws<Error>(
      testing::AllOf(testing::Property(&Error::status, status), testing::Property(&Error::what, HasSubstr(words))));
}

TEST(Program, EveryGroupOfALargeGridRunsOnce) {
  const Launch launch = countingLaunch();
  const std::uint32_t groups = 200003;
  std::vector<std::uint32_t> expected(groups + 10);
  const Buffer counts(expected);
  Launcher launcher(build(launch).program, launch, groups);
  launcher.bind(0, counts.get(), 8);
  ASSERT_EQ(launcher.enqueue(testDevice().queue(), {}, nullptr), CL_SUCCESS);
  for (std::uint32_t group = 0; group < groups; ++group) expected[2 + group] = group;
  EXPECT_TRUE(counts.download<std::uint32_t>() == expected);
}

TEST(Program, AFailedBuildGivesTheLogAndCachesNothing) {
  const ScopedDiskCache cache;
  Launch broken = countingLaunch();
  broken.source += "int f() { return notDeclared; }";
  EXPECT_THAT([&] { build(broken); }, failsWith(Status::BuildFailed, "notDeclared"));
  Launch wide = countingLaunch();
  wide.groupSize = 2 * deviceInfo<std::size_t>(testDevice().id(), CL_DEVICE_MAX_WORK_GROUP_SIZE);
  EXPECT_THAT([&] { build(wide); }, failsWith(Status::Unsupported, "groups of " + std::to_string(wide.groupSize)));
  EXPECT_THAT(cache.directory.entries(), testing::IsEmpty());
}

TEST(Program, AnIntactEntryThatTheDriverRejectsIsRebuilt) {
  const ScopedDiskCache cache;
  const Launch launch = countingLaunch();
  DiskCache::fromEnvironment().store(cacheKey(toolchainOf(testDevice().id()), launch.source), std::string(256, '?'));
  EXPECT_EQ(build(launch).origin, Origin::Compiled);
  EXPECT_EQ(build(launch).origin, Origin::DiskCache);
}

TEST(Program, ATableAboveTheLargestAllocationIsNamed) {
  Schedule schedule;
  schedule.tables.emplace_back(1001);
  DeviceFacts device;
  device.maxAllocationBytes = 1000;
  EXPECT_THAT([&] { checkAllocations(schedule, device); },
              failsWith(openclError(CL_MEM_OBJECT_ALLOCATION_FAILURE), "1001 bytes"));
}

}  // namespace
}  // namespace clf::test
