#include "support/pocl.hpp"

#include <gmock/gmock.h>

#include <array>

#include "support/device.hpp"

namespace clf::test {

std::vector<cl_device_id> poclDevices() {
  std::vector<cl_device_id> devices = allDevices();
  std::erase_if(devices, [](cl_device_id device) {
    std::array<char, 256> name{};
    clGetPlatformInfo(deviceInfo<cl_platform_id>(device, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME, name.size(),
                      name.data(), nullptr);
    return std::string(name.data()) != "Portable Computing Language";
  });
  return devices;
}

void withPoclDevices(const std::string& kinds, const std::function<void(const std::vector<cl_device_id>&)>& body,
                     Environment environment) {
  if (isChild()) return body(poclDevices());
  if (poclDevices().empty()) GTEST_SKIP() << "PoCL is not installed";
  environment["POCL_DEVICES"] = kinds;
  const ProcessResult child = rerunAsChild(environment);
  EXPECT_EQ(child.status, 0) << child.out << child.err;
}

}  // namespace clf::test
