#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <list>
#include <thread>

#include "runtime/cache_entry.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/fixtures.hpp"
#include "support/environment.hpp"
#include "support/process.hpp"

namespace clf::test {
namespace {

using clfilter::Plan;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

/// Bakes and runs a new plan, and says where its program came from.
std::string freshOrigin(const Device& device = testDevice()) {
  const Plan plan = sumPlan(device.context());
  EXPECT_EQ(run(plan, device.queue()), rampSums);
  return origin(plan);
}

void age(const std::string& path, std::time_t hours) {
  const timespec then{std::time(nullptr) - hours * 3600, 0};
  const std::array times{then, then};
  ASSERT_EQ(utimensat(AT_FDCWD, path.c_str(), times.data(), 0), 0);
}

unsigned permissions(const std::string& path) {
  struct stat file {};
  EXPECT_EQ(stat(path.c_str(), &file), 0);
  return file.st_mode & 0777U;
}

TEST(MemoryCache, SharesProgramsOnlyWhileAPlanOfTheSameContextHoldsThem) {
  {
    Plan holder = sumPlan();
    holder.bake();
    EXPECT_EQ(freshOrigin(), "memory cache");
    EXPECT_EQ(freshOrigin(Device()), "compiled");
  }
  EXPECT_EQ(freshOrigin(), "compiled");
}

TEST(BinaryCache, ANewProcessCompilesNothingAndGetsTheSameBits) {
  const auto filtered = [](const Plan& plan) {
    Floats volume = flatVolume(0);
    for (std::size_t index = 0; index < volume.size(); ++index) volume[index] = std::sin(static_cast<float>(index));
    volume = run(plan, testDevice().queue(), volume);
    return std::string(reinterpret_cast<const char*>(volume.data()), volume.size() * sizeof(float));
  };
  const Plan plan = volumePlan();
  if (isChild()) {
    EXPECT_TRUE(filtered(plan) == readFile(std::getenv("EXPECTED_BITS")));
    EXPECT_THAT(plan.describe(testDevice().id()), testing::Not(HasSubstr("program: compiled")));
    return;
  }
  const ScopedDiskCache cache;
  const TemporaryDirectory results, driverCache;
  writeFile(results / "bits", filtered(plan));
  EXPECT_EQ(origin(plan), "compiled");
  const ProcessResult child =
      rerunAsChild({{"EXPECTED_BITS", results / "bits"}, {"POCL_CACHE_DIR", driverCache.path()}});
  EXPECT_EQ(child.status, 0) << child.out << child.err;
}

TEST(BinaryCache, ContextsComeAndGoInFlatMemory) {
  const ScopedDiskCache cache;
  // Some GPU drivers take a fifth of a second to make a context.
  const int rounds = deviceInfo<cl_device_type>(testDevice().id(), CL_DEVICE_TYPE) == CL_DEVICE_TYPE_GPU ? 10 : 200;
  const Device keepsTheDriverLoaded;
  for (int round = 0; round < 5; ++round) freshOrigin(Device());
  const long before = residentBytes();
  for (int round = 0; round < rounds; ++round) ASSERT_EQ(freshOrigin(Device()), "disk cache");
  EXPECT_LT(residentBytes() - before, 32 << 20);
}

TEST(BinaryCache, ADamagedOrStaleEntryIsRebuiltAndReplaced) {
  const ScopedDiskCache cache;
  ASSERT_EQ(freshOrigin(), "compiled");
  const std::string path = cache.directory / cache.directory.entries().at(0);
  const std::string entry = readFile(path);
  const auto flipped = [&](std::size_t position) {
    std::string copy = entry;
    copy.at(position) ^= 1;
    return copy;
  };
  const std::size_t driverVersion = entry.find("\n" + toolchainOf(testDevice().id()).driver + "\n") + 1;
  for (const std::string& damaged :
       {entry.substr(0, entry.size() / 2), flipped(entry.size() - 100), flipped(driverVersion)}) {
    writeFile(path, damaged);
    EXPECT_EQ(freshOrigin(), "compiled");
    EXPECT_EQ(freshOrigin(), "disk cache");
  }
}

TEST(BinaryCache, AnUnusableDirectoryIsNoError) {
  const ScopedDiskCache cache;
  writeFile(cache.directory / "file", "");
  ASSERT_EQ(chmod(cache.directory.path().c_str(), 0500), 0);
  EXPECT_EQ(freshOrigin(), "compiled");
  ASSERT_EQ(chmod(cache.directory.path().c_str(), 0700), 0);
  const ScopedVariable belowAFile("CLFILTER_CACHE_DIR", cache.directory / "file/cache");
  EXPECT_EQ(freshOrigin(), "compiled");
}

TEST(BinaryCache, RacingProcessesSurviveOneThatIsKilled) {
  if (isChild()) {
    EXPECT_THAT(freshOrigin(), testing::AnyOf("compiled", "disk cache"));
    return;
  }
  const ScopedDiskCache cache;
  std::list<Process> children;
  for (int index = 0; index < 8; ++index) children.emplace_back(rerunCommand());
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  children.pop_front();
  for (Process& child : children) {
    const ProcessResult result = child.wait();
    EXPECT_EQ(result.status, 0) << result.out << result.err;
  }
  EXPECT_EQ(freshOrigin(), "disk cache");
}

TEST(BinaryCache, ListsAndClearsOnlyItsOwnFilesAndCanBeTurnedOff) {
  const ScopedDiskCache cache;
  ASSERT_EQ(freshOrigin(), "compiled");
  const std::string file = cache.directory.entries().at(0);
  const std::string bytes = std::to_string(readFile(cache.directory / file).size());
  const Toolchain toolchain = toolchainOf(testDevice().id());
  writeFile(cache.directory / "notes.clbin", "mine");
  EXPECT_EQ(clfilter::cacheInfo(), R"({"enabled":true,"directory":")" + cache.directory.path() +
                                       R"(","limit_bytes":268435456,"bytes":)" + bytes + R"(,"entries":[{"file":")" +
                                       file + R"(","device":")" + toolchain.device + R"(","driver":")" +
                                       toolchain.driver + R"(","bytes":)" + bytes + "}]}");
  const ScopedVariable off("CLFILTER_CACHE", "off");
  EXPECT_EQ(freshOrigin(), "compiled");
  clfilter::clearCache();
  EXPECT_EQ(freshOrigin(), "compiled");
  EXPECT_THAT(cache.directory.entries(), testing::ElementsAre("notes.clbin"));
  EXPECT_THAT(clfilter::cacheInfo(), testing::AllOf(HasSubstr(R"("enabled":false)"), HasSubstr(R"("entries":[])")));
}

TEST(CacheEntry, EveryCutOrFlippedByteIsNoticed) {
  const std::string key = cacheKey({"device", "1.0", "platform", "-w"}, "source");
  const std::string entry = encodeEntry(key, "the binary");
  EXPECT_EQ(decodeEntry(entry, key), "the binary");
  EXPECT_FALSE(decodeEntry(entry + '\0', key));
  EXPECT_FALSE(decodeEntry(entry, cacheKey({"device", "1.1", "platform", "-w"}, "source")));
  EXPECT_FALSE(decodeEntry(entry, cacheKey({"device", "1.0", "platform", "-w"}, "sourc")));
  for (std::size_t position = 0; position < entry.size(); ++position) {
    std::string damaged = entry;
    damaged[position] ^= 0x20;
    EXPECT_FALSE(decodeEntry(damaged, key)) << position;
    EXPECT_FALSE(decodeEntry(entry.substr(0, position), key)) << position;
  }
}

TEST(CacheDirectory, EvictsTheLeastRecentlyUsedAndAbandonedDrafts) {
  const TemporaryDirectory directory;
  const DiskCache cache{.enabled = true, .directory = directory.path(), .limitBytes = 2500};
  const std::string binary(1000, 'x');
  const std::string abandoned = directory / "0123456789abcdef.clbin.aB3xYz";
  writeFile(abandoned, binary);
  cache.store("oldest", binary);
  cache.store("older", binary);
  EXPECT_THAT(directory.entries(), SizeIs(3));
  age(abandoned, 2);
  age(directory / (keyDigest("oldest") + ".clbin"), 5);
  age(directory / (keyDigest("older") + ".clbin"), 4);
  EXPECT_EQ(cache.load("oldest"), binary);
  cache.store("new", binary);
  cache.store("above the limit", std::string(2500, 'x'));
  EXPECT_THAT(directory.entries(), SizeIs(2));
  EXPECT_EQ(cache.load("oldest"), binary);
  EXPECT_EQ(cache.load("new"), binary);
}

TEST(CacheDirectory, FollowsTheEnvironmentAndIsPrivate) {
  const TemporaryDirectory home;
  const ScopedVariable on("CLFILTER_CACHE", std::nullopt), homeVariable("HOME", home.path());
  const ScopedVariable caches("XDG_CACHE_HOME", home / "caches"), limit("CLFILTER_CACHE_LIMIT_MB", "1.5");
  EXPECT_EQ(DiskCache::fromEnvironment().directory, home / "caches/clfilter");
  EXPECT_EQ(DiskCache::fromEnvironment().limitBytes, 3U << 19);
  const ScopedVariable noCaches("XDG_CACHE_HOME", ""), nonsense("CLFILTER_CACHE_LIMIT_MB", "-1");
  EXPECT_EQ(DiskCache::fromEnvironment().limitBytes, 256U << 20);
  EXPECT_THAT(home.entries(), IsEmpty());
  DiskCache::fromEnvironment().store("key", "binary");
  EXPECT_EQ(permissions(home / ".cache/clfilter"), 0700U);
  EXPECT_EQ(permissions(home / (".cache/clfilter/" + keyDigest("key") + ".clbin")), 0600U);
  const ScopedVariable noHome("HOME", std::nullopt);
  EXPECT_FALSE(DiskCache::fromEnvironment().enabled);
}

}  // namespace
}  // namespace clf::test
