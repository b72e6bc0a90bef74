#include "graph/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include <vector>

namespace clf {
namespace {

constexpr std::size_t longestShown = 60;
constexpr std::size_t mostListed = 12;

/// What other libraries call a thing, and our name for it. The nearest spelling would mean something else.
constexpr auto synonyms = std::to_array<std::pair<std::string_view, std::string_view>>({{"clamp", "nearest"},
                                                                                        {"edge", "nearest"},
                                                                                        {"replicate", "nearest"},
                                                                                        {"symmetric", "reflect"},
                                                                                        {"periodic", "wrap"},
                                                                                        {"zero", "constant"},
                                                                                        {"mode", "border"},
                                                                                        {"cval", "fill"},
                                                                                        {"avg", "mean"},
                                                                                        {"average", "mean"},
                                                                                        {"threshold", "expr"},
                                                                                        {"uniform", "box"}});

std::size_t editDistance(std::string_view typed, std::string_view known) {
  std::vector<std::size_t> row(known.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : typed.substr(0, longestShown)) {
    const char lower = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (lower == known[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string quoted(std::string_view text) {
  return fmt::format("\"{}{}\"", text.substr(0, longestShown), text.size() > longestShown ? "..." : "");
}

std::string_view nearestName(std::string_view name, std::span<const std::string_view> known) {
  for (const auto& [foreign, ours] : synonyms) {
    if (name == foreign && std::ranges::count(known, ours) > 0) return ours;
  }
  return std::ranges::min(known, {}, [&](std::string_view other) { return editDistance(name, other); });
}

std::string unknownName(std::string_view kind, std::string_view name, std::span<const std::string_view> known) {
  std::string message = fmt::format("unknown {} {}", kind, quoted(name));
  if (known.empty()) return message + "; there are none";
  message += fmt::format("; did you mean {}?", quoted(nearestName(name, known)));
  if (known.size() > 1 && known.size() <= mostListed) message += fmt::format(" Known: {}", fmt::join(known, ", "));
  return message;
}

}  // namespace clf
