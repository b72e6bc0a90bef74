#include "support/inside/long_indices.hpp"

#include "api/boundary.hpp"

void clf::test::forceLongIndices(clfilterPlan plan) {
  Recipe recipe = livePlan(plan)->recipe();
  recipe.planner.longIndices = true;
  livePlan(plan)->setRecipe(std::move(recipe));
}
