#include "scale/host_array.hpp"

namespace clf {
namespace {

void transferRuns(const HostArray& array, const Block& block, const View& view) {
  const std::int64_t start = offsetOf(array.layout, block);
  forEachRuns(shapeOf(block), array.layout, view.layout, [&](const Runs& runs) {
    for (std::int64_t i = 0; i < runs.count; ++i) {
      array.transfer(start + runs.first + i * runs.firstStep, runs.bytes,
                     view.data + runs.second + i * runs.secondStep);
    }
  });
}

}  // namespace

void HostArray::read(const Block& block, const View& to) const {
  transfer ? transferRuns(*this, block, to) : copyElements(View{memory, layout}.part(block), to);
}

void HostArray::write(const Block& block, const View& from) const {
  transfer ? transferRuns(*this, block, from) : copyElements(from, View{memory, layout}.part(block));
}

}  // namespace clf
