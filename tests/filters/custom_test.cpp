#include <fmt/core.h>

#include <cmath>

#include "ops/trials.hpp"
#include "reference/linear.hpp"
#include "runtime/fixtures.hpp"
#include "support/accuracy.hpp"
#include "support/environment.hpp"
#include "support/process.hpp"

namespace clf::test {
namespace {

using clfilter::Parameter;
using clfilter::Plan;
using reference::Array;
using reference::Dims;
using reference::Index;
using reference::row;
using testing::HasSubstr;

Plan customPlan(const std::vector<Parameter>& parameters) {
  Plan plan(testDevice().context());
  plan.addOutput(plan.addStage("custom", plan.addInput({CLFILTER_F32, {ramp.size()}}), parameters));
  return plan;
}

TEST(Custom, InputsOfAnyRealTypeBroadcast) {
  Random random;
  const Array stack = random.array(Dims({9, 70}, 2, 3), reference::U16), line = random.array(Dims({70}), reference::U8);
  const Array offsets = random.array(Dims({1}, 2), reference::I16);
  const Array expected = tabulate(stack.dims, [&](const Index& at) {
    return std::max(stack[at] * line.values[at[reference::xDim]], 9.0) - offsets.values[at[reference::channelDim]];
  });
  for (const char* solver : pointwiseSolvers) {
    const Job job{.pipeline = "in0,in1,in2 | custom source='T apply(T a, T b, T c) { return fmax(a * b, 9) - c; }'",
                  .inputs = {{line, {reference::U8}}, {stack, {reference::U16}}, {offsets, {reference::I16}}},
                  .solver = solver};
    EXPECT_TRUE(gives(job, {expected}));
  }
}

TEST(Custom, TakesSixteenInputsInOrder) {
  Job job{.pipeline = "", .inputs = {}};
  std::string arguments, digits = "0";
  for (int i = 0; i < 16; ++i) {
    job.pipeline += fmt::format("{}in{}", i > 0 ? "," : "", i);
    job.inputs.push_back({row({i % 3 == 0 ? 1.0 : 0.0, 1})});
    arguments += fmt::format("{}T x{}", i > 0 ? "," : "", i);
    digits = fmt::format("({}) * 2 + x{}", digits, i);
  }
  job.pipeline += fmt::format(" | custom source='T apply({}) {{ return {}; }}'", arguments, digits);
  EXPECT_TRUE(gives(job, {row({0b1001001001001001, 65535})}));
}

TEST(Custom, WorksInDoublePrecision) {
  SKIP_WITHOUT_DOUBLE();
  const Job job{.pipeline =
                    "custom source='T tiny(void); T apply(T a) { return a + tiny() * sizeof(T); }'"
                    " numbers='T tiny(void) { return 0x1p-43; }'",
                .inputs = {{row({1, 2})}},
                .precision = "double"};
  EXPECT_TRUE(gives(job, {row({1 + 0x1p-40, 2 + 0x1p-40})}));
}

TEST(Custom, FusesIntoBothSidesOfAWindow) {
  const Array image = Random().array(Dims({40, 300}), reference::U8);
  const reference::Result smooth = reference::gaussian(mapped(image, [](double a) { return a * a; }), 0.5);
  const std::string pipeline =
      "custom source='T apply(T a) { return a * a; }' | gaussian sigma=0.5 | custom source='T apply(T a) { return -a; "
      "}'";
  for (const char* solver : {"separable_gpu", "separable_cpu"}) {
    const Outcome outcome = run(Job{.pipeline = pipeline, .inputs = {{image}}, .solver = solver});
    EXPECT_TRUE(isAccurate(outcome.outputs[0], {mapped(smooth.value, std::negate()), smooth.magnitude, 1}));
    EXPECT_EQ(outcome.passes(), 1) << outcome.description;
  }
}

TEST(Custom, NamesAndMacrosStayInTheirStage) {
  // Both stages use names of each other's, and of the kernel's.
  const std::string pipeline = R"(
      custom source='
          #define CHANNELS 7
          #define store(a, b, c)
          #define FIRST
          typedef T Index;
          constant float gains[2] = {2, 3}, bias = 1;
          T load(T a);
          T pointwise_general(T a) { return a * gains[0]; }
          static T position(T a) { return a + bias; }
          T apply(T a) { return position(pointwise_general(load(a))); }' library='T load(T a) { return a + 10; } // no line end'
      | custom source='
          #ifdef FIRST
          #error a macro has leaked
          #endif
          typedef struct { T value; } Index;
          T bias(void);
          constant float gains[] = {100};
          T load(T a) { return -a; }
          static T position(Index a) { return a.value * gains[0] + bias(); }
          static T apply(T a) { const Index i = {load(a)}; return position(i); }' library='T bias(void) { return 5; }')";
  const Outcome outcome = run(Job{.pipeline = pipeline, .inputs = {{row({1, 2})}}, .solver = "pointwise_general"});
  EXPECT_EQ(outcome.outputs[0].values, (std::vector<double>{-2295, -2495}));
  EXPECT_EQ(outcome.passes(), 1) << outcome.description;
}

TEST(Custom, ModulesCallEachOtherAndAreInTheCacheKey) {
  const auto planWith = [](int step) {
    return customPlan(
        {{"source", "\xEF\xBB\xBFT outer(T);\r\nT apply(T a) { return outer(a); }\r\n"},
         {"first", "T inner(T); static T own(T a) { return 2 * a; } T outer(T a) { return own(inner(a)); }"},
         {"second", fmt::format("static T own(void) {{ return {}; }} T inner(T a) {{ return a + own(); }}", step)}});
  };
  const auto expectRun = [](const Plan& plan, const Floats& result, const std::string& from) {
    EXPECT_EQ(run(plan), result);
    EXPECT_EQ(origin(plan), from);
  };
  if (isChild()) return expectRun(planWith(1), {4, 6, 8, 10, 12}, "disk cache");
  const ScopedDiskCache cache;
  const Plan plan = planWith(1);
  expectRun(plan, {4, 6, 8, 10, 12}, "compiled");
  expectRun(planWith(1), {4, 6, 8, 10, 12}, "memory cache");
  expectRun(planWith(2), {6, 8, 10, 12, 14}, "compiled");
  const ProcessResult child = rerunAsChild();
  EXPECT_EQ(child.status, 0) << child.out << child.err;
}

TEST(Custom, ABuildFailureGivesTheLogWithTheCallersLines) {
  const auto expectLog = [](const std::vector<Parameter>& parameters, const std::vector<std::string>& parts) {
    EXPECT_TRUE(refused([&] { customPlan(parameters).bake(); }, CLFILTER_BUILD_FAILED, "custom (value 1)"));
    for (const std::string& part : parts) EXPECT_THAT(clfilterLastError(), HasSubstr(part));
  };
  expectLog({{"source", "T apply(T a) {\n\n  return missing;\n}"}}, {"source does not compile", ":3:", "missing"});
  expectLog({{"source", "T apply(T a) { return a; }"}, {"tables", "\nT f(void) { return absent; }"}},
            {"module \"tables\"", ":2:", "absent"});
  expectLog({{"source", "T apply(T a, T b) { return a; }"}}, {"too few arguments"});
}

TEST(Custom, IncludeIsRefusedInEverySpelling) {
  const std::string apply = "\nT apply(T a) { return a; }";
  for (const std::string include : {"#include",
                                    " #\t\finclude",
                                    "%:include",
                                    "?\?=include",
                                    "#inc\\\nlude",
                                    "#inc\\ \r\nlude",
                                    "#inc?\?/\nlude",
                                    "%\\\n:include",
                                    "/* */#/*\n*/include",
                                    "#/\\\n**\\\n/include",
                                    "//\r#include",
                                    "// ?\?/\n#include",
                                    "#define S \"/*\"\n#include",
                                    "#error don't /*\n#include",
                                    "\xEF\xBB\xBF#include",
                                    "#\u00A0include",
                                    "#include_next",
                                    "#import",
                                    "#embed",
                                    "#if __has_include"}) {
    const std::string code = (include + " \"absent.h\"").append(apply);
    EXPECT_TRUE(refused([&] { customPlan({{"source", code}}); }, CLFILTER_INVALID_PARAMETER, "is not allowed")) << code;
  }
  EXPECT_TRUE(refused(
      [&] {
        customPlan({{"source", apply}, {"extra", "int \\\na;\n#include <b>"}});
      },
      CLFILTER_INVALID_PARAMETER, "custom: extra, line 3: #include"));
  for (const std::string harmless : {"// #include <a> printf", "/*\n#include <a>\n*/", "// \\\n#include <a>",
                                     "constant char s[] = \"\\\"#include\";", "#\nconstant int include = 1;"}) {
    EXPECT_NO_THROW(customPlan({{"source", harmless + apply}})) << harmless;
  }
}

TEST(Custom, RefusesWhatItCannotServe) {
  const auto expectRefused = [](const std::function<void()>& call, const std::string& words) {
    EXPECT_TRUE(refused(call, CLFILTER_INVALID_PARAMETER, words));
  };
  expectRefused([] { customPlan({{"sorce", "x"}}); }, "source is required");
  expectRefused([] { customPlan({{"source", "x"}, {"gain", 2}}); }, "gain takes text");
  expectRefused([] { customPlan({{"source", "T apply(T a) { printf(\"!\"); }"}}); }, "printf");
  expectRefused([] { customPlan({{"source", std::string((1 << 20) + 1, ' ')}}); }, "limit");
  const auto over = [](const std::vector<clfilter::Layout>& inputs) {
    return [=] { Plan(testDevice().context(), "in0,in1 | custom source=x", inputs); };
  };
  expectRefused(over({{CLFILTER_F32, {4}}, {CLFILTER_F32, {5}}}), "differ in dimension x");
  expectRefused(over({{CLFILTER_F32, {4}}, {CLFILTER_C64, {4}}}), "real");
}

TEST(Custom, APlanFileWithCodeLoadsOnlyWhenAllowed) {
  const std::string module = "T twice(T a) {\r\n\treturn 2 * a; // \"\u00B5m\" \\ \u0001.\n}";
  Plan plan = customPlan({{"source", "T twice(T); T apply(T a) { return twice(a); }"}, {"mine", module}});
  EXPECT_TRUE(refused([&] { std::ignore = Plan::load(testDevice().context(), plan.save()); },
                      CLFILTER_INVALID_PARAMETER, "values[1]: a custom stage is code"));
  const Plan loaded = Plan::load(testDevice().context(), plan.save(), CLFILTER_LOAD_ALLOW_CODE);
  EXPECT_EQ(loaded.stageText(1, "mine"), module);
  EXPECT_EQ(run(loaded), (Floats{2, 4, 6, 8, 10}));

  plan.setStageParameters(1, {{"mine", "// \xB5m"}});
  EXPECT_TRUE(refused([&] { std::ignore = plan.save(); }, CLFILTER_INVALID_PARAMETER, "not UTF-8"));
}

}  // namespace
}  // namespace clf::test
