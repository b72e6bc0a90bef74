// The examples of a new filter and of a setting. They would be parts of the library, and so are only compiled.
#include "architecture.1.inc"
#include "ops/solver.hpp"

std::int64_t rowsFor(const clf::Problem& problem) {
#include "architecture.2.inc"
  return rows;
}
