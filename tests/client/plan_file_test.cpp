#include <cstdint>

#include "client/client.hpp"

namespace clf::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kSumPipeline = "separable x=1,1,1 border=constant";

class ClientPlanFiles : public ClientTest {
 protected:
  const std::string plan = directory / "plan.json";
  const std::string floats = save("floats.npy", npy("<f4", "(5,)", bytesOf<float>({1, 2, 3, 4, 5})));
  const std::string bytes = save("bytes.npy", npy("|u1", "(2, 2)", bytesOf<std::uint8_t>({1, 2, 200, 100})));
  const std::string fromPlan = "--plan=" + plan;

  void expectFailure(Words arguments, int status, const std::string& message) {
    const Words before = directory.entries();
    const ProcessResult process = run(fromPlan, std::move(arguments), "absent.npy");
    EXPECT_EQ(process.status, status) << message;
    EXPECT_THAT(process.err, HasSubstr(message));
    EXPECT_EQ(directory.entries(), before);
  }
};

TEST_F(ClientPlanFiles, ASavedPlanServesAnotherSizeAndType) {
  const NpyContents first = result(kSumPipeline, {floats, "--save-plan", plan});
  EXPECT_EQ(result(fromPlan, {floats}).data, first.data);
  const NpyContents other = result(fromPlan, {bytes});
  EXPECT_EQ(other.shape, "(2, 2)");
  EXPECT_THAT(other.values<float>(), ElementsAre(3, 3, 300, 300));
}

TEST_F(ClientPlanFiles, TheTypeAndOptionsAreSavedAndCanBeOverridden) {
  result(kSumPipeline, {floats, "--save-plan", plan, "--type", "u8", "--solver", "separable_general"});
  EXPECT_THAT(result(fromPlan, {bytes}).values<std::uint8_t>(), ElementsAre(3, 3, 255, 255));
  EXPECT_THAT(result(fromPlan, {bytes, "--type", "f32", "--solver", "auto"}).values<float>(),
              ElementsAre(3, 3, 300, 300));
  EXPECT_THAT(clientOnDevice({"explain", "--plan", plan, "--shape", "9"}).out, HasSubstr("pass 1: separable_general"));
}

TEST_F(ClientPlanFiles, WhiteAndRescalingSurviveANewSize) {
  save("plan.json", R"({"clfilter_plan": 1, "values": [{"input": {"type": "u8", "shape": [7], "white": 200}}],
      "outputs": [{"value": 0, "layout": {"type": "f32", "shape": [7], "white": 50, "rescale": true}}]})");
  EXPECT_THAT(result(fromPlan, {bytes}).values<float>(), ElementsAre(0.25, 0.5, 50, 25));
}

TEST_F(ClientPlanFiles, CodeLoadsOnlyWhenAllowed) {
  const std::string pipeline = "in0,in1 | custom source='T apply(T a, T b) { return a * b; }'";
  ASSERT_EQ(clientOnDevice({"explain", pipeline, "--shape", "3", "--inputs", "2", "--save-plan", plan}).status, 0);
  expectFailure({floats, floats}, 1, "if you trust the file, load it with --allow-code");
  EXPECT_THAT(result(fromPlan, {floats, floats, "--allow-code"}).values<float>(), ElementsAre(1, 4, 9, 16, 25));
  expectFailure({floats, "--allow-code"}, 1, "takes 2 inputs, not 1");
  expectFailure({floats, bytes, "--allow-code"}, 1, "custom: the shapes");
}

TEST_F(ClientPlanFiles, BadFilesAndCommandLinesAreRefused) {
  expectFailure({floats}, 1, "plan.json: cannot open");
  save("plan.json", std::string("\xFF\xFE{\0}\0", 6));
  expectFailure({floats}, 1, "UTF-16");
  save("plan.json", R"({"clfilter_plan": 1, "values": [], "outputs": []})");
  expectFailure({floats}, 1, "has 0 outputs");
  expectFailure({}, 2, "IN is required");
  expectRefusal({floats, "--save-plan", directory / "absent/plan.json"}, "out.npy", "absent/plan.json");
  expectRefusal({floats, "--save-plan", floats}, "out.npy", "also an input or the output");
  expectRefusal({floats, "--save-plan", directory / "./out.npy"}, "out.npy", "also an input or the output");
  EXPECT_EQ(client({"explain", kSumPipeline, "--plan", plan, "--shape", "9"}).status, 2);
  EXPECT_EQ(client({"explain", "--shape", "9"}).status, 2);
}

}  // namespace
}  // namespace clf::test
