#pragma once

#include <string>
#include <vector>

#include "codegen/launch_builder.hpp"

namespace clf {

/// What a pass needs for its accessors, as `io->furtherK`. Without one, nothing.
[[nodiscard]] std::vector<Location> furtherBuffers(const Pass& pass, const Surroundings& surroundings);

/// Gives the launch the units of the pass's accessors. Returns the code through which its kernel calls them:
/// `READ_BY_ACCESSOR(array, offset)` and `WRITE_BY_ACCESSOR(array, offset, value)`.
[[nodiscard]] std::string linkAccessors(const Pass& pass, const Surroundings& surroundings, Launch& launch);

}  // namespace clf
