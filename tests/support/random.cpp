#include "support/random.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>

namespace clf::test {

using namespace reference;

int rounds() {
  const char* variable = std::getenv("CLFILTER_TEST_ROUNDS");
  return variable ? std::max(1, std::stoi(variable)) : 1;
}

/// SplitMix64.
std::uint64_t Random::next() {
  std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

std::int64_t Random::integer(std::int64_t lowest, std::int64_t highest) {
  return lowest + static_cast<std::int64_t>(next() % (highest - lowest + 1));
}

double Random::real(double lowest, double highest) {
  return lowest + (highest - lowest) * static_cast<double>(next() >> 11) * 0x1p-53;
}

Array Random::array(const Dims& dims, Type type) {
  const double limit = isInteger(type) ? 100000 : 250;
  const double lowest = std::max(facts(type).lowest, -limit / 2), highest = std::min(facts(type).highest, limit);
  const auto draw = [&](double) { return stored(real(lowest, highest), type); };
  Array zeros(dims);
  if (facts(type).part != type) zeros.imaginary = zeros.values;
  return mapped(zeros, draw);
}

std::vector<double> Random::taps(std::size_t count) {
  std::vector<double> drawn(count);
  for (double& tap : drawn) tap = real(0.5, 2) * (oneIn(4) ? -1 : 1) / static_cast<double>(count);
  // Mostly negative taps would saturate every unsigned result, and hide any fault.
  double sum = 0;
  for (const double tap : drawn) sum += tap;
  for (double& tap : drawn) tap = sum < 0 ? -tap : tap;
  return drawn;
}

Array Random::weights(const std::vector<std::int64_t>& shape) { return {Dims(shape), taps(Dims(shape).count())}; }

Storage Random::storage(Type type, bool packedRows) {
  Storage storage{type};
  if (!packedRows) storage.order = pick({"bzyxc", "bczyx", "bzxyc", "cxyzb", "zybxc"});
  const std::string letters = packedRows ? "bzy" : "bzyxc";
  for (std::size_t dim = 0; dim < letters.size(); ++dim) {
    if (oneIn(4)) storage.flipped += letters[dim];
    if (oneIn(3)) storage.gaps[dim] = integer(1, dim < xDim ? 9 : 1);
  }
  if (oneIn(2)) storage.offset = integer(1, 17);
  return storage;
}

}  // namespace clf::test
