// OpenCL's functions, each of which calls the driver of its first argument.
//
// That is all that a loader does once it has found the drivers, and clfilter/_drivers.py finds them. So the wheel needs
// no libOpenCL, and it does not matter which one conda or PyOpenCL has brought into the process.

#include "dispatch.hpp"

#include <type_traits>

namespace {

using clf::python::driverOf;

template <auto entry>
struct Forwarder;

template <typename Result, typename Object, typename... Rest, Result (*cl_icd_dispatch::*entry)(Object, Rest...)>
struct Forwarder<entry> {
  static Result call(Object object, Rest... rest) {
    if constexpr (std::is_same_v<Result, cl_int>) {
      if (object == nullptr) return CL_INVALID_VALUE;
    }
    return (driverOf(object).*entry)(object, rest...);
  }
};

}  // namespace

// An indirect function takes its address from a template, which cannot have a C name itself.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments make a declaration
#define FORWARD(name)                                                               \
  static auto* resolve_##name() { return Forwarder<&cl_icd_dispatch::name>::call; } \
  decltype(name) name __attribute__((ifunc("resolve_" #name)));
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

// The package names the devices of each pool.
cl_int clGetPlatformIDs(cl_uint /*num_entries*/, cl_platform_id* /*platforms*/, cl_uint* /*num_platforms*/) {
  return CL_PLATFORM_NOT_FOUND_KHR;
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint num_devices, const cl_device_id* devices,
                           void(CL_CALLBACK* pfn_notify)(const char*, const void*, size_t, void*), void* user_data,
                           cl_int* errcode_ret) {
  return driverOf(devices[0]).clCreateContext(properties, num_devices, devices, pfn_notify, user_data, errcode_ret);
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event* event_list) {
  if (num_events == 0 || event_list[0] == nullptr) return CL_INVALID_VALUE;
  return driverOf(event_list[0]).clWaitForEvents(num_events, event_list);
}

FORWARD(clBuildProgram)
FORWARD(clCompileProgram)
FORWARD(clCreateBuffer)
FORWARD(clCreateCommandQueue)
FORWARD(clCreateKernel)
FORWARD(clCreateProgramWithBinary)
FORWARD(clCreateProgramWithSource)
FORWARD(clCreateSubBuffer)
FORWARD(clCreateUserEvent)
FORWARD(clEnqueueBarrierWithWaitList)
FORWARD(clEnqueueCopyBuffer)
FORWARD(clEnqueueCopyBufferRect)
FORWARD(clEnqueueFillBuffer)
FORWARD(clEnqueueMapBuffer)
FORWARD(clEnqueueMarkerWithWaitList)
FORWARD(clEnqueueNDRangeKernel)
FORWARD(clEnqueueReadBuffer)
FORWARD(clEnqueueReadBufferRect)
FORWARD(clEnqueueUnmapMemObject)
FORWARD(clEnqueueWriteBuffer)
FORWARD(clEnqueueWriteBufferRect)
FORWARD(clFinish)
FORWARD(clFlush)
FORWARD(clGetCommandQueueInfo)
FORWARD(clGetContextInfo)
FORWARD(clGetDeviceIDs)
FORWARD(clGetDeviceInfo)
FORWARD(clGetEventInfo)
FORWARD(clGetEventProfilingInfo)
FORWARD(clGetExtensionFunctionAddressForPlatform)
FORWARD(clGetKernelInfo)
FORWARD(clGetKernelWorkGroupInfo)
FORWARD(clGetMemObjectInfo)
FORWARD(clGetPlatformInfo)
FORWARD(clGetProgramBuildInfo)
FORWARD(clGetProgramInfo)
FORWARD(clLinkProgram)
FORWARD(clReleaseCommandQueue)
FORWARD(clReleaseContext)
FORWARD(clReleaseDevice)
FORWARD(clReleaseEvent)
FORWARD(clReleaseKernel)
FORWARD(clReleaseMemObject)
FORWARD(clReleaseProgram)
FORWARD(clRetainCommandQueue)
FORWARD(clRetainContext)
FORWARD(clRetainDevice)
FORWARD(clRetainEvent)
FORWARD(clRetainKernel)
FORWARD(clRetainMemObject)
FORWARD(clRetainProgram)
FORWARD(clSetEventCallback)
FORWARD(clSetKernelArg)
FORWARD(clSetUserEventStatus)
}
