#pragma once

#include <span>

#include "distributed/slab_course.hpp"

namespace clf {

/// Appends a step to the course, as several if one of its nodes needs the whole of the axis along which its operand is
/// divided. That operand is then held in slabs along another axis. A Fourier transform does some of its axes before
/// such a transpose, and the others after it.
///
/// An output that has no placement yet gets that of the step which computes it. A step with loops stays whole.
void addTransposedSteps(SlabCourse& course, std::span<const Placement> given, const Rounds::Step& step);

}  // namespace clf
