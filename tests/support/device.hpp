#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <string>
#include <vector>

namespace clf::test {

/// Throws unless an OpenCL call succeeded.
void checkCl(cl_int status, const char* call);

[[nodiscard]] std::string deviceName(cl_device_id device);

template <typename T>
[[nodiscard]] T deviceInfo(cl_device_id device, cl_device_info name) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some answers are handles
  checkCl(clGetDeviceInfo(device, name, sizeof(T), &value, nullptr), "clGetDeviceInfo");
  return value;
}

/// Of every platform, in the loader's order.
[[nodiscard]] std::vector<cl_device_id> allDevices();

/// What CLFILTER_TEST_DEVICE names: an index, `gpu`, `cpu` or part of a name. Without it, a GPU if there is one.
[[nodiscard]] cl_device_id chosenDevice();

/// A device with a context and an in-order queue of its own.
class Device {
 public:
  explicit Device(cl_device_id id = chosenDevice());
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] cl_device_id id() const { return id_; }
  [[nodiscard]] cl_context context() const { return context_; }
  [[nodiscard]] cl_command_queue queue() const { return queue_; }
  [[nodiscard]] bool hasDouble() const;
  [[nodiscard]] bool isCpu() const;

 private:
  cl_device_id id_;
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
};

/// The chosen device, shared by the whole process.
[[nodiscard]] const Device& testDevice();

/// Device memory in the context of a queue, through which it makes blocking copies. Offsets are in bytes.
class Buffer {
 public:
  explicit Buffer(std::size_t bytes, cl_command_queue queue = testDevice().queue());
  template <typename T>
  explicit Buffer(const std::vector<T>& values, cl_command_queue queue = testDevice().queue())
      : Buffer(values.size() * sizeof(T), queue) {
    upload(values);
  }
  Buffer(Buffer&& other) noexcept;
  ~Buffer();

  [[nodiscard]] cl_mem get() const { return memory_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  void write(const void* data, std::size_t bytes, std::size_t offset = 0) const;
  void read(void* data, std::size_t bytes, std::size_t offset = 0) const;

  template <typename T>
  void upload(const std::vector<T>& values, std::size_t offset = 0) const {
    write(values.data(), values.size() * sizeof(T), offset);
  }

  template <typename T>
  [[nodiscard]] std::vector<T> download() const {
    std::vector<T> values(bytes_ / sizeof(T));
    read(values.data(), values.size() * sizeof(T));
    return values;
  }

 private:
  cl_command_queue queue_;
  cl_mem memory_ = nullptr;
  std::size_t bytes_;
};

}  // namespace clf::test
