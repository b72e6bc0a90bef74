#include "ops/fourier/lengths.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

#include "codegen/kernel.hpp"

namespace clf {

Factors smallFactors(std::int64_t length) {
  Factors factors;
  for (const std::int64_t prime : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61}) {
    for (; length % prime == 0; length /= prime) factors.push_back(prime);
  }
  return factors;
}

std::int64_t largestSmallFactor(std::int64_t length) {
  const Factors factors = smallFactors(length);
  return factors.empty() ? 1 : factors.back();
}

bool isSmooth(std::int64_t length, std::int64_t largestPrime) {
  const Factors factors = smallFactors(length);
  return std::accumulate(factors.begin(), factors.end(), std::int64_t{1}, std::multiplies()) == length &&
         largestSmallFactor(length) <= largestPrime;
}

Factors evenFactors(std::int64_t length, std::int64_t longest) {
  const Factors primes = smallFactors(length);
  for (std::size_t count = 1;; ++count) {
    Factors factors(count, 1);
    std::for_each(primes.rbegin(), primes.rend(),
                  [&](std::int64_t prime) { *std::ranges::min_element(factors) *= prime; });
    std::ranges::sort(factors, std::greater());
    if (factors.front() <= longest) return factors;
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as `count`
std::vector<Factors> factorisations(std::int64_t length, std::int64_t count, std::int64_t longest) {
  if (count == 1) return length >= 2 && length <= longest ? std::vector<Factors>{{length}} : std::vector<Factors>{};
  std::vector<Factors> found;
  for (std::int64_t first = longest; first >= 2; --first) {
    if (length % first != 0) continue;
    for (Factors& rest : factorisations(length / first, count - 1, first)) {
      rest.insert(rest.begin(), first);
      found.push_back(std::move(rest));
    }
  }
  return found;
}

std::int64_t nextDoubling(std::int64_t odd, std::int64_t least) {
  return odd * static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(divideUp(least, odd))));
}

std::int64_t nextQuickLength(std::int64_t least) {
  return std::min({nextDoubling(1, least), nextDoubling(3, least), nextDoubling(5, least)});
}

Factors handyLengths(std::int64_t least) {
  Factors lengths;
  for (const std::int64_t odd : {1, 3, 5, 7, 9, 15, 21, 25, 27, 45}) {
    if (nextDoubling(odd, least) <= nextQuickLength(least)) lengths.push_back(nextDoubling(odd, least));
  }
  return lengths;
}

}  // namespace clf
