#include "tiling/view.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <span>
#include <vector>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace clf {
namespace {

std::int64_t elementBytesOf(const Layout& layout) { return static_cast<std::int64_t>(traits(layout.type).bytes); }

struct Loop {
  std::int64_t count, firstStep, secondStep;
};

/// The loops are given from the inner to the outer.
void visitRuns(Runs runs, std::span<const Loop> loops, const std::function<void(const Runs&)>& visit) {
  if (loops.empty()) return visit(runs);
  const Loop& outer = loops.back();
  for (std::int64_t i = 0; i < outer.count; ++i, runs.first += outer.firstStep, runs.second += outer.secondStep) {
    visitRuns(runs, loops.first(loops.size() - 1), visit);
  }
}

/// A size that the compiler knows costs no call.
template <std::size_t knownBytes>
void copyRuns(const std::byte* from, std::byte* to, const Runs runs) {
  for (std::int64_t i = 0; i < runs.count; ++i) {
    std::memcpy(to + runs.second + i * runs.secondStep, from + runs.first + i * runs.firstStep,
                knownBytes > 0 ? knownBytes : static_cast<std::size_t>(runs.bytes));
  }
}

void copyAnyRuns(const std::byte* from, std::byte* to, const Runs& runs) {
  const auto copy = runs.bytes == 1   ? copyRuns<1>
                    : runs.bytes == 2 ? copyRuns<2>
                    : runs.bytes == 4 ? copyRuns<4>
                    : runs.bytes == 8 ? copyRuns<8>
                                      : copyRuns<0>;
  copy(from, to, runs);
}

/// `memcpy` does this only for blocks far longer than a tile's rows.
void streamBytes(const std::byte* from, std::byte* to, std::size_t bytes) {
#ifdef __SSE2__
  constexpr std::size_t line = 64;
  std::size_t at = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % line);
  std::memcpy(to, from, at);
  for (; at + line <= bytes; at += line) {
    const auto* const source = reinterpret_cast<const __m128i*>(from + at);
    auto* const target = reinterpret_cast<__m128i*>(to + at);
    for (std::size_t k = 0; k < line / sizeof(__m128i); ++k) _mm_stream_si128(target + k, _mm_loadu_si128(source + k));
  }
  std::memcpy(to + at, from + at, bytes - at);
  _mm_sfence();
#else
  std::memcpy(to, from, bytes);
#endif
}

}  // namespace

Block allOf(const Shape& shape) {
  Block block;
  for (const Dim dim : allDims) block[dim] = {0, shape[dim]};
  return block;
}

Shape shapeOf(const Block& block) {
  Shape shape{.rank = 3};
  for (const Dim dim : allDims) shape[dim] = block[dim].size();
  return shape;
}

PerDim<Dim> byRisingStride(const Layout& layout) {
  PerDim<Dim> dims{Channel, X, Y, Z, Batch};
  std::ranges::stable_sort(dims, {}, [&](Dim dim) { return std::abs(layout.strides[dim]); });
  return dims;
}

Layout packedLike(const Layout& model, const Shape& shape) {
  Layout layout = model;
  layout.shape = shape;
  std::int64_t stride = 1;
  for (const Dim dim : byRisingStride(model)) {
    layout.strides[dim] = model.strides[dim] < 0 ? -stride : stride;
    stride *= shape[dim];
  }
  return layout;
}

std::int64_t countChunks(const Layout& whole, const Shape& part) {
  std::int64_t count = part.elements();
  for (const Dim dim : byRisingStride(whole)) {
    count /= part[dim];
    if (part[dim] < whole.shape[dim]) break;
  }
  return count;
}

View View::filling(std::byte* memory, const Layout& layout) { return {memory + originOf(layout), layout}; }

View View::part(const Block& block) const {
  View view{data + offsetOf(layout, block), layout};
  view.layout.shape = shapeOf(block);
  return view;
}

std::int64_t offsetOf(const Layout& layout, const Block& block) {
  std::int64_t offset = 0;
  for (const Dim dim : allDims) offset += block[dim].begin * layout.strides[dim];
  return offset * elementBytesOf(layout);
}

void forEachRuns(const Shape& shape, const Layout& first, const Layout& second,
                 const std::function<void(const Runs&)>& visit) {
  const std::int64_t size = elementBytesOf(first);
  Runs runs{.bytes = size};
  std::vector<Loop> loops;
  for (const Dim dim : byRisingStride(first)) {
    Loop loop{shape[dim], first.strides[dim] * size, second.strides[dim] * size};
    if (loop.count == 1) continue;
    if (loop.firstStep < 0) {
      runs.first += (loop.count - 1) * loop.firstStep;
      runs.second += (loop.count - 1) * loop.secondStep;
      loop = {loop.count, -loop.firstStep, -loop.secondStep};
    }
    if (loops.empty() && loop.firstStep == runs.bytes && loop.secondStep == runs.bytes) {
      runs.bytes *= loop.count;
    } else if (!loops.empty() && loop.firstStep == loops.back().count * loops.back().firstStep &&
               loop.secondStep == loops.back().count * loops.back().secondStep) {
      loops.back().count *= loop.count;
    } else {
      loops.push_back(loop);
    }
  }
  if (loops.empty()) return visit(runs);
  runs.count = loops.front().count;
  runs.firstStep = loops.front().firstStep;
  runs.secondStep = loops.front().secondStep;
  visitRuns(runs, std::span(loops).subspan(1), visit);
}

void copyElements(const View& from, const View& to) {
  forEachRuns(from.layout.shape, from.layout, to.layout,
              [&](const Runs& runs) { copyAnyRuns(from.data, to.data, runs); });
}

void streamElements(const View& from, const View& to) {
  constexpr std::int64_t longRun = 4096;
  forEachRuns(from.layout.shape, from.layout, to.layout, [&](const Runs& runs) {
    if (runs.bytes < longRun) return copyAnyRuns(from.data, to.data, runs);
    for (std::int64_t i = 0; i < runs.count; ++i) {
      streamBytes(from.data + runs.first + i * runs.firstStep, to.data + runs.second + i * runs.secondStep,
                  static_cast<std::size_t>(runs.bytes));
    }
  });
}

}  // namespace clf
