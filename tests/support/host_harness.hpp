#pragma once

#include <clfilter/clfilter.hpp>
#include <functional>
#include <vector>

#include "support/harness.hpp"

namespace clf::test {

/// Runs a plan on arrays of the host, each given by its element 0.
using HostCall =
    std::function<void(clfilter::Plan& plan, const std::vector<void*>& inputs, const std::vector<void*>& outputs)>;

/// As `run`, with the same poison and checks, but the call does the work.
[[nodiscard]] Outcome runOnHost(const Job& job, const HostCall& call);

}  // namespace clf::test
