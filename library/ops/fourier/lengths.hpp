#pragma once

#include <cstdint>
#include <vector>

// The arithmetic of transform lengths.
namespace clf {

using Factors = std::vector<std::int64_t>;

/// The prime factors that have a butterfly, which are those up to 61, in rising order.
[[nodiscard]] Factors smallFactors(std::int64_t length);

/// The last of those; 1 if there is none.
[[nodiscard]] std::int64_t largestSmallFactor(std::int64_t length);

/// Every schedule has the butterflies up to this one.
inline constexpr std::int64_t largestCommonPrime = 13;

/// No schedule has any above this one.
inline constexpr std::int64_t largestPrimeRadix = 61;

/// Whether the length has no prime factor above this one, nor above 61.
[[nodiscard]] bool isSmooth(std::int64_t length, std::int64_t largestPrime = largestCommonPrime);

/// A smooth length as the fewest factors of at most `longest`, which no prime factor exceeds. They are about equal, and
/// falling.
[[nodiscard]] Factors evenFactors(std::int64_t length, std::int64_t longest);

/// Every way to write a length as `count` falling factors from 2 to `longest`.
[[nodiscard]] std::vector<Factors> factorisations(std::int64_t length, std::int64_t count, std::int64_t longest);

/// The first product of `odd` and a power of two from `least` on.
[[nodiscard]] std::int64_t nextDoubling(std::int64_t odd, std::int64_t least);

/// The first length from `least` on that is quick to transform: a power of two, or three or five times one.
[[nodiscard]] std::int64_t nextQuickLength(std::int64_t least);

/// The lengths from `least` to `nextQuickLength(least)` whose odd part is small.
[[nodiscard]] Factors handyLengths(std::int64_t least);

}  // namespace clf
