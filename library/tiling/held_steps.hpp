#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "plan/recipe.hpp"

namespace clf {

/// The axis across which the objects of a Label node are joined. It is the slowest that is longer than 1, so that the
/// parts follow each other in raster order. Empty for any other node, and where tiles can do without.
[[nodiscard]] std::optional<Dim> seamAxis(const Node& node);

/// A plan as a row of plans, with arrays that the host holds between them. Each runs in regions like any other, and
/// reads the plan's inputs and after them the arrays that are held so far. So where a plan is split decides whether it
/// fits, and never what it gives. The host completes labels and coordinates, since no region can compute a part of
/// them.
struct HeldSteps {
  struct Step {
    std::optional<Recipe> making;  ///< Its output is the operand, unless an earlier step has made that.
    std::size_t operand = 0;       ///< Among the held arrays. That of a Label or Coordinates is a mask of u8.
    Node node;
    std::size_t result = 0;  ///< Among the held arrays, for a Label or Coordinates. That of a Label is u32.
  };

  std::vector<Step> steps;
  std::vector<Layout> held;
  Recipe last;  ///< It writes the plan's outputs.
};

/// Has a step for each Label, Coordinates and second pass of a Distance outside loops that `isTaken`. Empty if there is
/// none. Tiles of the first pass need their own axis whole, and those of the later passes only the other axes.
[[nodiscard]] std::optional<HeldSteps> splitAtObjects(const Recipe& recipe,
                                                      const std::function<bool(const Site&)>& isTaken);

/// Has a step wherever the axes that the stages need whole add up to all, as for a transform of each plane and then a
/// sort across the planes. Empty if there is no such place.
[[nodiscard]] std::optional<HeldSteps> splitAtWholeAxes(const Recipe& recipe);

/// For a step's Label: the plan that labels each tile of this part of the mask by itself.
[[nodiscard]] Recipe labellingOfTiles(const Recipe& recipe, const Node& label, const Shape& part);

}  // namespace clf
