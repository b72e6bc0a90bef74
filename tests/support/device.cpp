#include "support/device.hpp"

#include <cctype>
#include <cstdlib>
#include <stdexcept>
#include <utility>

namespace clf::test {
namespace {

std::string lowerCase(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

bool hasType(cl_device_id device, cl_device_type type) {
  return (deviceInfo<cl_device_type>(device, CL_DEVICE_TYPE) & type) != 0;
}

bool answersTo(cl_device_id device, std::size_t index, const std::string& wanted) {
  if (wanted == "gpu") return hasType(device, CL_DEVICE_TYPE_GPU);
  if (wanted == "cpu") return hasType(device, CL_DEVICE_TYPE_CPU);
  if (wanted.find_first_not_of("0123456789") == std::string::npos) return wanted == std::to_string(index);
  return lowerCase(deviceName(device)).find(wanted) != std::string::npos;
}

}  // namespace

void checkCl(cl_int status, const char* call) {
  if (status != CL_SUCCESS) throw std::runtime_error(std::string(call) + " returned " + std::to_string(status));
}

std::string deviceName(cl_device_id device) {
  std::size_t size = 0;
  checkCl(clGetDeviceInfo(device, CL_DEVICE_NAME, 0, nullptr, &size), "clGetDeviceInfo");
  std::vector<char> name(size);
  checkCl(clGetDeviceInfo(device, CL_DEVICE_NAME, size, name.data(), nullptr), "clGetDeviceInfo");
  return name.data();
}

std::vector<cl_device_id> allDevices() {
  cl_uint count = 0;
  checkCl(clGetPlatformIDs(0, nullptr, &count), "clGetPlatformIDs (is an OpenCL driver installed?)");
  std::vector<cl_platform_id> platforms(count);
  checkCl(clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");
  std::vector<cl_device_id> devices;
  for (cl_platform_id platform : platforms) {
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
    const std::size_t first = devices.size();
    devices.resize(first + count);
    checkCl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, &devices[first], nullptr), "clGetDeviceIDs");
  }
  return devices;
}

cl_device_id chosenDevice() {
  const std::vector<cl_device_id> devices = allDevices();
  const char* variable = std::getenv("CLFILTER_TEST_DEVICE");
  const std::string wanted = lowerCase(variable ? variable : "");
  for (std::size_t index = 0; index < devices.size(); ++index) {
    if (answersTo(devices[index], index, wanted.empty() ? "gpu" : wanted)) return devices[index];
  }
  if (wanted.empty() && !devices.empty()) return devices.front();
  throw std::runtime_error("no OpenCL device matches CLFILTER_TEST_DEVICE=" + wanted);
}

Device::Device(cl_device_id id) : id_(id) {
  cl_int status = CL_SUCCESS;
  context_ = clCreateContext(nullptr, 1, &id_, nullptr, nullptr, &status);
  checkCl(status, "clCreateContext");
  queue_ = clCreateCommandQueue(context_, id_, 0, &status);
  checkCl(status, "clCreateCommandQueue");
}

Device::~Device() {
  clFinish(queue_);
  clReleaseCommandQueue(queue_);
  clReleaseContext(context_);
}

bool Device::hasDouble() const { return deviceInfo<cl_device_fp_config>(id_, CL_DEVICE_DOUBLE_FP_CONFIG) != 0; }

bool Device::isCpu() const { return hasType(id_, CL_DEVICE_TYPE_CPU); }

const Device& testDevice() {
  // Never destroyed: drivers crash when they are called from a static destructor.
  static const Device* const device = new Device;
  return *device;
}

Buffer::Buffer(std::size_t bytes, cl_command_queue queue) : queue_(queue), bytes_(bytes) {
  cl_context context = nullptr;
  checkCl(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr),
          "clGetCommandQueueInfo");
  cl_int status = CL_SUCCESS;
  memory_ = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &status);
  checkCl(status, "clCreateBuffer");
}

Buffer::Buffer(Buffer&& other) noexcept
    : queue_(other.queue_), memory_(std::exchange(other.memory_, nullptr)), bytes_(other.bytes_) {}

Buffer::~Buffer() {
  if (memory_) clReleaseMemObject(memory_);
}

void Buffer::write(const void* data, std::size_t bytes, std::size_t offset) const {
  checkCl(clEnqueueWriteBuffer(queue_, memory_, CL_TRUE, offset, bytes, data, 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
  // A blocking write may return once the driver has a copy of the data, before another queue could see it.
  checkCl(clFinish(queue_), "clFinish");
}

void Buffer::read(void* data, std::size_t bytes, std::size_t offset) const {
  checkCl(clEnqueueReadBuffer(queue_, memory_, CL_TRUE, offset, bytes, data, 0, nullptr, nullptr),
          "clEnqueueReadBuffer");
}

}  // namespace clf::test
