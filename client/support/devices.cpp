#include "support/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/compute/platform.hpp>
#include <boost/compute/system.hpp>
#include <string_view>

#include "support/refuse.hpp"

namespace clf::client {
namespace {

constexpr std::array<std::string_view, 4> kTypesBestFirst = {"gpu", "accelerator", "cpu", "other"};

auto rankOf(std::string_view type) { return std::ranges::find(kTypesBestFirst, type); }

std::string typeName(cl_device_type type) {
  // A simulator claims to be every type at once, and should not outrank a real GPU.
  if ((type & CL_DEVICE_TYPE_CPU) != 0) return (type & CL_DEVICE_TYPE_GPU) != 0 ? "other" : "cpu";
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return "gpu";
  return (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? "accelerator" : "other";
}

bool matches(const Device& device, const std::string& request) {
  if (request.empty()) return true;
  if (request.find_first_not_of("0123456789") == std::string::npos && request.size() <= 2) {
    return std::stoul(request) == device.index;  // longer numbers are models, such as 4090
  }
  const auto isRequested = [&](std::string_view type) { return boost::iequals(type, request); };
  if (std::ranges::any_of(kTypesBestFirst, isRequested)) return isRequested(device.type);
  return boost::icontains(device.name, request) || boost::icontains(device.platform, request);
}

}  // namespace

std::vector<Device> listDevices() {
  std::vector<Device> devices;
  for (const auto& platform : boost::compute::system::platforms()) {
    for (const auto& device : platform.devices()) {
      devices.push_back({devices.size(), device.id(), device.name(), platform.name(), typeName(device.type())});
    }
  }
  if (devices.empty()) {
    refuse("found no OpenCL device: install your GPU's driver, or PoCL (pocl-opencl-icd) for the CPU");
  }
  return devices;
}

Device chooseDevice(const std::string& request, const std::vector<Device>& devices) {
  const Device* best = nullptr;
  std::string known;
  for (const Device& device : devices) {
    if (matches(device, request) && (best == nullptr || rankOf(device.type) < rankOf(best->type))) best = &device;
    known += fmt::format("\n  {}  {}  {}", device.index, device.type, device.name);
  }
  if (best == nullptr) refuse("no device matches '{}'; there are:{}", request, known);
  return *best;
}

}  // namespace clf::client
