// Files that are filtered in tiles.

#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include "client/client.hpp"
#include "support/paths.hpp"

namespace clf::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::size_t kRows = 200, kColumns = 300;
constexpr const char* kWrappedSum = "separable y=1,1,1 x=1,1,1 border=wrap";

class ClientStreaming : public ClientTest {
 protected:
  static std::int64_t at(std::size_t y, std::size_t x) {
    return static_cast<std::int64_t>((y % kRows * 31 + x % kColumns * x % kColumns) % 101);
  }

  template <typename T>
  static std::vector<T> tabulated(bool transposed, std::int64_t (*value)(std::size_t, std::size_t) = at) {
    std::vector<T> values(kRows * kColumns);
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = static_cast<T>(transposed ? value(i % kRows, i / kRows) : value(i / kColumns, i % kColumns));
    }
    return values;
  }

  static std::int64_t sumRound(std::size_t y, std::size_t x) {
    std::int64_t sum = 0;
    for (std::size_t k = 0; k < 9; ++k) sum += at(y + kRows - 1 + k / 3, x + kColumns - 1 + k % 3);
    return sum;
  }

  std::string input = save("in.npy", npy("<i4", "(200, 300)", bytesOf(tabulated<std::int32_t>(false))));
  std::vector<float> sums = tabulated<float>(false, sumRound);
};

TEST_F(ClientStreaming, FilesOfAnyOrderAndTypeGoThroughASmallBudget) {
  std::string bigEndian = bytesOf(tabulated<std::int64_t>(true));
  for (auto word = bigEndian.begin(); word != bigEndian.end(); word += 8) std::reverse(word, word + 8);
  for (const std::string& file : {input, save("fortran.npy", npy(">i8", "(200, 300)", bigEndian, true))}) {
    EXPECT_EQ(result(kWrappedSum, {file, "--memory", "40K"}).values<float>(), sums);
  }
}

TEST_F(ClientStreaming, AllDevicesShareTheWork) {
  const ProcessResult process = runProcess(
      {buildPath("bin/clfilter"), "run", kWrappedSum, input, "-o", input, "--memory", "100K", "--device", "all"},
      {{"POCL_DEVICES", "pthread pthread"}});
  EXPECT_EQ(process.status, 0) << process.err;
  EXPECT_THAT(process.err, testing::MatchesRegex("devices?: [^\r]*"));
  EXPECT_TRUE(readFile(input).ends_with(bytesOf(sums)));
}

TEST_F(ClientStreaming, ABudgetMustBeASizeThatSuffices) {
  for (const char* size : {"0", "-1", "much", "3Q"}) {
    EXPECT_EQ(run(kWrappedSum, {input, "--memory", size}, "out.npy").status, 2) << size;
  }
  const ProcessResult refused = run(kWrappedSum, {input, "--memory", "10"}, "out.npy");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("even in its smallest tiles, but the memory budget is 10"));
  EXPECT_THAT(directory.entries(), ElementsAre("in.npy"));
}

TEST_F(ClientStreaming, AnInterruptLeavesNoFileBehind) {
  // A million tiles.
  Process process(
      {buildPath("bin/clfilter"), "run", "pad after=3000", input, "-o", directory / "out.npy", "--memory", "200"});
  const auto draftHasBegun = [&] {
    struct stat draft {};
    const std::string first = directory.entries().front();
    return first != "in.npy" && stat((directory / first).c_str(), &draft) == 0 && draft.st_size > 128;
  };
  for (int wait = 0; wait < 6000 && !draftHasBegun(); ++wait)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  process.kill(SIGTERM);
  EXPECT_EQ(process.wait().status, 128 + SIGTERM);
  EXPECT_THAT(directory.entries(), ElementsAre("in.npy"));
}

}  // namespace
}  // namespace clf::test
