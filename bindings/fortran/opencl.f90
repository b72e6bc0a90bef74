! As much of OpenCL as devices and buffers need.
module clfilter_opencl
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int), parameter :: CL_TRUE = 1, CL_DEVICE_NAME = int(z"102B")
  integer(c_int), parameter :: CL_QUEUE_CONTEXT = int(z"1090"), CL_QUEUE_DEVICE = int(z"1091")
  integer(c_int64_t), parameter :: CL_MEM_READ_WRITE = 1

  interface
    integer(c_int) function clGetDeviceInfo(device, name, capacity, text, size) bind(C, name="clGetDeviceInfo")
      import
      type(c_ptr), value :: device
      integer(c_int), value :: name
      integer(c_size_t), value :: capacity
      character(kind=c_char), intent(out), optional :: text(*)
      integer(c_size_t), intent(out), optional :: size
    end function

    integer(c_int) function clGetCommandQueueInfo(queue, name, capacity, handle, size) &
        bind(C, name="clGetCommandQueueInfo")
      import
      type(c_ptr), value :: queue
      integer(c_int), value :: name
      integer(c_size_t), value :: capacity
      type(c_ptr), intent(out) :: handle
      integer(c_size_t), intent(out), optional :: size
    end function

    integer(c_int) function clFinish(queue) bind(C, name="clFinish")
      import
      type(c_ptr), value :: queue
    end function

    type(c_ptr) function clCreateBuffer(context, flags, bytes, host, status) bind(C, name="clCreateBuffer")
      import
      type(c_ptr), value :: context, host
      integer(c_int64_t), value :: flags
      integer(c_size_t), value :: bytes
      integer(c_int), intent(out) :: status
    end function

    integer(c_int) function clReleaseMemObject(memory) bind(C, name="clReleaseMemObject")
      import
      type(c_ptr), value :: memory
    end function
  end interface

  abstract interface
    integer(c_int) function copy_of_buffer(queue, memory, blocking, offset, bytes, host, waits, events, done) bind(C)
      import
      type(c_ptr), value :: queue, memory, host, events, done
      integer(c_int), value :: blocking, waits
      integer(c_size_t), value :: offset, bytes
    end function
  end interface

  procedure(copy_of_buffer), bind(C, name="clEnqueueWriteBuffer") :: clEnqueueWriteBuffer
  procedure(copy_of_buffer), bind(C, name="clEnqueueReadBuffer") :: clEnqueueReadBuffer
end module
