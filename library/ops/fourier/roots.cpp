#include "ops/fourier/roots.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

namespace clf {
namespace {

NodeId complexTable(Dataflow& flow, const std::string& key, std::int64_t count,
                    const std::function<Root(std::int64_t)>& entry, Dim axis = X) {
  return flow.shared(key, [&] {
    std::vector<double> parts;
    parts.reserve(2 * static_cast<std::size_t>(count));
    for (std::int64_t index = 0; index < count; ++index) {
      const Root root = entry(index);
      parts.insert(parts.end(), {root.real(), root.imag()});
    }
    Shape shape{.rank = 3};
    shape[axis] = count;
    return flow.table(std::move(parts), shape, flow.workingComplex());
  });
}

Root chirp(std::int64_t index, std::int64_t length) {
  // An index is below 2^32, so its square fits.
  const auto magnitude = static_cast<std::uint64_t>(index);
  return rootOfUnity(static_cast<std::int64_t>(magnitude * magnitude % static_cast<std::uint64_t>(2 * length)),
                     2 * length);
}

}  // namespace

Root rootOfUnity(std::int64_t power, std::int64_t order) {
  // Whole quarter turns are taken off in integers, which leaves a small angle with a small error.
  const std::int64_t quarters = (8 * (power % order) + order) / (2 * order);
  const double angle =
      std::numbers::pi / 2 * static_cast<double>(4 * (power % order) - quarters * order) / static_cast<double>(order);
  const double cosine = std::cos(angle), sine = std::sin(angle);
  const std::array<Root, 4> rotated{{{cosine, -sine}, {-sine, -cosine}, {-cosine, sine}, {sine, cosine}}};
  return rotated.at(static_cast<std::size_t>(quarters % 4));
}

NodeId rootTable(Dataflow& flow, std::int64_t order, std::int64_t count) {
  return complexTable(flow, fmt::format("{} roots of {}", count, order), count,
                      [&](std::int64_t power) { return rootOfUnity(power, order); });
}

std::int64_t fineBits(std::int64_t order) {
  return static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(order))) / 2;
}

NodeId splitRootTable(Dataflow& flow, std::int64_t order) {
  const std::int64_t fine = std::int64_t{1} << fineBits(order);
  return complexTable(flow, fmt::format("split roots of {}", order), fine + order / fine + 1, [&](std::int64_t index) {
    return rootOfUnity(index < fine ? index : (index - fine) * fine, order);
  });
}

std::int64_t cosineFineBits(std::int64_t reals) { return reals > (1 << 15) ? fineBits(2 * reals) : 0; }

NodeId cosineRootTable(Dataflow& flow, std::int64_t reals, int type) {
  const std::int64_t offset = type == 4 ? 1 : 0, needed = type == 4 ? 2 * reals : reals / 2 + 1;
  const std::int64_t bits = cosineFineBits(reals), fine = bits > 0 ? std::int64_t{1} << bits : needed;
  return complexTable(flow, fmt::format("cosine roots of {} from {}", reals, offset), fine + needed / fine + 1,
                      [&](std::int64_t index) {
                        return rootOfUnity(index < fine ? 4 * index + offset : 4 * (index - fine) * fine, 16 * reals);
                      });
}

NodeId stageRootTable(Dataflow& flow, const std::vector<Factors>& transforms) {
  std::vector<std::pair<std::int64_t, std::int64_t>> powers;
  for (const Factors& radices : transforms) {
    std::int64_t done = 1;
    for (const std::int64_t radix : radices) {
      for (std::int64_t index = done; index < done * radix; ++index)
        powers.emplace_back(index / done * (index % done), done * radix);
      done *= radix;
    }
    // The last entry only keeps the table from being empty.
    powers.emplace_back(0, 1);
  }
  return complexTable(flow, fmt::format("stage roots of {}", transforms), std::ssize(powers),
                      [&](std::int64_t index) { return rootOfUnity(powers[index].first, powers[index].second); });
}

NodeId chirpTable(Dataflow& flow, std::int64_t length) {
  return complexTable(flow, fmt::format("chirp of {}", length), length,
                      [&](std::int64_t index) { return chirp(index, length); });
}

NodeId chirpFilterTable(Dataflow& flow, std::int64_t length, std::int64_t inputs, std::int64_t outputs,
                        std::int64_t period, Dim axis) {
  const auto entry = [&](std::int64_t index) {
    if (index < outputs) return std::conj(chirp(index, length));
    return period - index < inputs ? std::conj(chirp(period - index, length)) : Root{};
  };
  return complexTable(
      flow, fmt::format("chirp filter of {}, {} to {} in {} along {}", length, inputs, outputs, period, dimName(axis)),
      period, entry, axis);
}

}  // namespace clf
