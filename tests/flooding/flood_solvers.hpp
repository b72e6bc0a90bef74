#pragma once

#include <array>

namespace clf::test {

inline constexpr std::array floodSolvers{"flood_general", "flood_gpu", "flood_tickets_gpu", "flood_cpu"};

}  // namespace clf::test
