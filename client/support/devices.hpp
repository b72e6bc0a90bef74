#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <string>
#include <vector>

namespace clf::client {

struct Device {
  std::size_t index = 0;  ///< Counts through all platforms.
  cl_device_id id = nullptr;
  std::string name, platform;
  std::string type;  ///< "gpu", "accelerator", "cpu" or "other".
};

/// Throws if there is none.
[[nodiscard]] std::vector<Device> listDevices();

/// `request` is an index, a type, part of a name, or empty for any. Of several matches the best scored wins.
[[nodiscard]] Device chooseDevice(const std::string& request, const std::vector<Device>& devices = listDevices());

}  // namespace clf::client
