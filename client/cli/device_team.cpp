#include "cli/device_team.hpp"

#include <algorithm>

namespace clf::client {

DeviceTeam::DeviceTeam(const std::string& request)
    : pool_(request == "all" ? clfilter::Pool() : clfilter::Pool(chooseDevice(request).id)),
      ranking_(pool_.ranking()) {}

std::size_t DeviceTeam::maxBufferBytes() const {
  cl_ulong bytes = 0;
  clGetDeviceInfo(ranking_.front(), CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(bytes), &bytes, nullptr);
  return bytes;
}

std::string DeviceTeam::description() const {
  const std::vector<Device> known = listDevices();
  std::string line = ranking_.size() == 1 ? "device" : "devices";
  for (cl_device_id id : ranking_) {
    line.append(id == ranking_.front() ? ": " : "; ").append(std::ranges::find(known, id, &Device::id)->name);
  }
  return line;
}

}  // namespace clf::client
