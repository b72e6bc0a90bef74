// Every case of the lists here against ImageMagick's stored result. README.md describes the formats.
#include <glob.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/harness.hpp"
#include "support/paths.hpp"

namespace {

using namespace clf::test;
using namespace reference;

std::string pathOf(const std::string& file) { return sourcePath("tests/oracle/" + file); }

struct Case {
  std::string name, picture, pipeline, resultPath;
  std::map<std::string, std::string> options{{"second", ""},       {"out", ""},       {"types", "f32,u8"},
                                             {"compare", "plain"}, {"outliers", "0"}, {"outlier_error", "1e30"}};
};

std::ostream& operator<<(std::ostream& stream, const Case& printed) { return stream << printed.name; }

Case parseCase(const std::string& line, const std::string& results) {
  const std::size_t headEnd = line.find(" :: "), pipelineStart = headEnd + 4;
  Case parsed;
  std::istringstream head(line.substr(0, headEnd));
  head >> parsed.name >> parsed.picture;
  for (std::string option; head >> option;) {
    parsed.options.at(option.substr(0, option.find('='))) = option.substr(option.find('=') + 1);
  }
  parsed.pipeline = line.substr(pipelineStart, line.rfind(" :: ") - pipelineStart);
  parsed.resultPath = results + "/" + parsed.name + ".raw";
  return parsed;
}

std::vector<Case> allCases() {
  glob_t found{};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): before any test runs
  glob(pathOf("*.cases").c_str(), 0, nullptr, &found);
  const std::vector<std::string> lists(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  std::vector<Case> cases;
  for (const std::string& list : lists) {
    std::istringstream lines(readFile(list));
    for (std::string line; std::getline(lines, line);) {
      if (!line.empty() && line.front() != '#') cases.push_back(parseCase(line, list.substr(0, list.rfind('.'))));
    }
  }
  return cases;
}

JobInput readPicture(const std::string& file, const std::string& picture, Type type) {
  constexpr std::int64_t storedWidth = 64;
  const std::map<std::string, std::vector<std::int64_t>> layouts{
      {"gray", {1}}, {"graya", {1, 3}}, {"rgb", {0, 1, 2}}, {"rgba", {0, 1, 2, 3}}};
  const std::vector<std::int64_t>& channels = layouts.at(picture.substr(0, picture.find(':')));
  const Dims dims({std::stoi(picture.substr(picture.find('x') + 1)), std::stoi(picture.substr(picture.find(':') + 1))},
                  std::ssize(channels));
  const std::string bytes = readFile(pathOf(file));
  const Array values = tabulate(dims, [&](const Index& at) {
    const double sample =
        static_cast<unsigned char>(bytes.at(4 * (at[xDim - 1] * storedWidth + at[xDim]) + channels[at[channelDim]]));
    return type == U8 ? sample : stored(sample / 255, type);
  });
  return {values, {.type = type, .flags = channels.back() == 3 ? cl_uint{CLFILTER_LAYOUT_ALPHA} : 0}};
}

Array readResult(const std::string& path) {
  const std::string bytes = readFile(path);
  const std::size_t start = bytes.find('\n') + 1;
  std::int64_t width = 0, height = 0, channels = 0;
  std::istringstream(bytes.substr(0, start)) >> width >> height >> channels;
  std::vector<float> samples((bytes.size() - start) / sizeof(float));
  std::memcpy(samples.data(), &bytes.at(start), samples.size() * sizeof(float));
  return {Dims({height, width}, channels), {samples.begin(), samples.end()}};
}

/// In 0..1, for each sample.
Array differences(const Produced& ours, const Array& oracle, const std::string& compare) {
  const std::int64_t channels = oracle.dims.lengths[channelDim];
  return tabulate(oracle.dims, [&](const Index& at) {
    Index alpha = at;
    alpha[channelDim] = channels - 1;
    const bool hasAlpha = channels % 2 == 0;
    if (compare == "colour" && hasAlpha && at == alpha) return 0.0;
    const bool weighted = compare == "premultiplied" && hasAlpha && at != alpha;
    if (ours.type == U8) {
      return weighted && std::abs(oracle[alpha]) * 255 < 0.5 ? 0 : (ours[at] - stored(oracle[at] * 255, U8)) / 255;
    }
    return weighted ? ours[at] * ours[alpha] - oracle[at] * oracle[alpha] : ours[at] - oracle[at];
  });
}

void check(const Case& checked, Type type) {
  Job job{checked.pipeline, {readPicture("first.rgba", checked.picture, type)}, {{Storage{type}}}};
  const std::string& second = checked.options.at("second");
  if (!second.empty()) job.inputs.push_back(readPicture("second.rgba", second, type));
  SCOPED_TRACE(job.text());
  const Produced ours = run(job).outputs.front();
  const Array oracle = readResult(checked.resultPath);
  ASSERT_EQ(ours.dims.text(), oracle.dims.text());

  const double limit = type == U8 ? 1.0 / 255 : 1e-5;
  int outliers = 0;
  double worst = 0;
  for (const double error : absolute(differences(ours, oracle, checked.options.at("compare"))).values) {
    ASSERT_FALSE(std::isnan(error));
    outliers += error > limit ? 1 : 0;
    worst = std::max(worst, error);
  }
  EXPECT_LE(outliers, std::stoi(checked.options.at("outliers"))) << "the largest difference is " << worst;
  EXPECT_LE(worst, limit + std::stod(checked.options.at("outlier_error")));
}

using Oracle = testing::TestWithParam<Case>;

INSTANTIATE_TEST_SUITE_P(ImageMagick, Oracle, testing::ValuesIn(allCases()),
                         [](const auto& test) { return test.param.name; });

TEST_P(Oracle, Agrees) {
  const std::map<std::string, std::vector<Type>> types{{"f32", {F32}}, {"u8", {U8}}, {"f32,u8", {F32, U8}}};
  for (const Type type : types.at(GetParam().options.at("types"))) check(GetParam(), type);
}

}  // namespace
