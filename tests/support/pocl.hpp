#pragma once

#include <CL/cl.h>

#include <functional>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace clf::test {

[[nodiscard]] std::vector<cl_device_id> poclDevices();

/// Calls the body with PoCL's devices, of kinds such as "pthread pthread". PoCL reads that list once, so the current
/// test runs again in a process of its own. Skips it without PoCL.
void withPoclDevices(const std::string& kinds, const std::function<void(const std::vector<cl_device_id>&)>& body,
                     Environment environment = {});

}  // namespace clf::test
