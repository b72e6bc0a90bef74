#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <clfilter/clfilter.hpp>
#include <cmath>
#include <functional>
#include <numbers>

#include "support/accuracy.hpp"
#include "support/random.hpp"

namespace clf::test {
namespace {

using reference::Array;
using reference::Dims;
using Spectrum = std::vector<double>;

/// The upper triangle of a diagonal matrix after some rotations in random planes.
std::vector<double> turnedTriangle(const Spectrum& spectrum, Random& random) {
  const std::size_t size = spectrum.size();
  std::vector<Spectrum> vectors(size, Spectrum(size));
  for (std::size_t k = 0; k < size; ++k) vectors[k][k] = 1;
  for (std::int64_t turn = random.integer(0, 5); turn > 0; --turn) {
    const double angle = random.real(0, 2 * std::numbers::pi), cosine = std::cos(angle), sine = std::sin(angle);
    const std::size_t first = static_cast<std::size_t>(turn) % size, second = (first + 1) % size;
    for (Spectrum& vector : vectors) {
      const double turned = cosine * vector[first] - sine * vector[second];
      vector[second] = sine * vector[first] + cosine * vector[second];
      vector[first] = turned;
    }
  }
  std::vector<double> triangle;
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t column = row; column < size; ++column) {
      double& entry = triangle.emplace_back();
      for (std::size_t k = 0; k < size; ++k) entry += spectrum[k] * vectors[k][row] * vectors[k][column];
    }
  }
  return triangle;
}

/// Descending, and many with values that are equal or nearly so. The squares of some would overflow or underflow.
Spectrum randomSpectrum(std::size_t size, Random& random) {
  Spectrum spectrum{random.oneIn(20) ? 0 : random.real(-1, 1)};
  while (spectrum.size() < size)
    spectrum.push_back(spectrum.back() + random.pick({0.0, 1e-7, 1e-4, 1e-2, 2.0, 2.0}) * random.real(-1, 1));
  const double scale = random.pick({1.0, 1e-24, 1e30});
  for (double& value : spectrum) value *= scale;
  std::ranges::sort(spectrum, std::greater());
  return spectrum;
}

void checkEigenvalues(std::size_t size, reference::Type type, double tolerance) {
  constexpr std::int64_t count = 3000;
  Random random;
  const std::string inputs = size == 2 ? "in0,in1,in2" : "in0,in1,in2,in3,in4,in5";
  Job job{fmt::format("d0,d1{1} = {0} | eigenvalues; m0,m1{2} = {0} | eigenvalues order=magnitude", inputs,
                      size == 2 ? "" : ",d2", size == 2 ? "" : ",m2"),
          std::vector<JobInput>(size * (size + 1) / 2, {Array(Dims({count})), {.type = type}}),
          {},
          "pointwise_general"};
  for (std::size_t k = 0; k < 2 * size; ++k)
    job.outputs.push_back({{}, fmt::format("{}{}", k < size ? 'd' : 'm', k % size)});
  std::vector<Spectrum> spectra;
  for (std::size_t at = 0; at < count; ++at) {
    const std::vector<double> triangle = turnedTriangle(spectra.emplace_back(randomSpectrum(size, random)), random);
    for (std::size_t k = 0; k < triangle.size(); ++k)
      job.inputs[k].values.values[at] = type == reference::F32 ? static_cast<float>(triangle[k]) : triangle[k];
  }
  for (std::size_t k = 0; k < job.inputs.size(); ++k) job.inputs[k].values.values[k] = std::nan("");

  const Outcome outcome = run(job);
  for (std::size_t at = 0; at < count; ++at) {
    Spectrum descending, byMagnitude;
    for (std::size_t k = 0; k < 2 * size; ++k)
      (k < size ? descending : byMagnitude).push_back(outcome.outputs[k].values[at]);
    if (at < job.inputs.size()) {
      ASSERT_THAT(descending, testing::Each(testing::IsNan()));
      ASSERT_THAT(byMagnitude, testing::Each(testing::IsNan()));
      continue;
    }
    const double largest = std::max(spectra[at].front(), -spectra[at].back());
    ASSERT_THAT(descending, testing::Pointwise(testing::DoubleNear(tolerance * largest), spectra[at]));
    ASSERT_TRUE(std::ranges::is_sorted(descending, std::greater()));
    ASSERT_TRUE(std::ranges::is_permutation(byMagnitude, descending));
    ASSERT_TRUE(std::ranges::is_sorted(byMagnitude, {}, [](double value) { return std::abs(value); }));
  }
}

TEST(Eigenvalues, AreThoseThatTheMatrixWasMadeFrom) {
  checkEigenvalues(2, reference::F32, 1e-6);
  checkEigenvalues(3, reference::F32, 1e-6);
}

TEST(Eigenvalues, KeepDoublePrecision) {
  SKIP_WITHOUT_DOUBLE();
  checkEigenvalues(3, reference::F64, 1e-14);
}

TEST(Eigenvalues, RefuseWhatIsNoRealTriangle) {
  const auto refusal = [](const char* text) { return [text] { std::ignore = run(text, Array(Dims({4}))); }; };
  using testing::HasSubstr;
  EXPECT_THAT(refusal("in0,in0,in0,in0 | eigenvalues"),
              testing::ThrowsMessage<clfilter::Error>(HasSubstr("3 or 6 entries")));
  EXPECT_THAT(refusal("s = fft; in0,s,in0 | eigenvalues"),
              testing::ThrowsMessage<clfilter::Error>(HasSubstr("must be real, not c64")));
}

}  // namespace
}  // namespace clf::test
