#include "support/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/compute/platform.hpp>
#include <clfilter/pool.hpp>
#include <string_view>

#include "support/refuse.hpp"

namespace clf::client {
namespace {

constexpr std::array<std::string_view, 4> kDeviceTypes = {"gpu", "accelerator", "cpu", "other"};

std::string typeName(cl_device_type type) {
  // A simulator claims to be every type at once.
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
  if (std::ranges::any_of(kDeviceTypes, isRequested)) return isRequested(device.type);
  return boost::icontains(device.name, request) || boost::icontains(device.platform, request);
}

}  // namespace

std::vector<Device> listDevices() {
  std::vector<Device> devices;
  for (cl_device_id id : clfilter::Pool().devices()) {
    const boost::compute::device device(id);
    devices.push_back({devices.size(), id, device.name(), device.platform().name(), typeName(device.type())});
  }
  return devices;
}

Device chooseDevice(const std::string& request, const std::vector<Device>& devices) {
  std::vector<cl_device_id> matching;
  std::string known;
  for (const Device& device : devices) {
    if (matches(device, request)) matching.push_back(device.id);
    known += fmt::format("\n  {}  {}  {}", device.index, device.type, device.name);
  }
  if (matching.empty()) refuse("no device matches '{}'; there are:{}", request, known);
  return *std::ranges::find(devices, clfilter::Pool(matching).ranking().front(), &Device::id);
}

}  // namespace clf::client
