! Memory on a device.
module clfilter_buffers
  use clfilter_c
  use clfilter_devices
  use clfilter_errors
  use clfilter_layouts
  use clfilter_opencl
  implicit none
  private
  public :: clfilter_buffer, buffer_to_c

  ! A cl_mem, and where element 0 lies in it, in bytes. Copies go through the queue, and return when they are done.
  type :: clfilter_buffer
    type(c_ptr) :: memory = c_null_ptr
    integer(c_size_t) :: offset = 0
    type(c_ptr) :: queue = c_null_ptr
  contains
    generic :: allocate => allocate_layout, allocate_bytes
    procedure, private :: allocate_layout, allocate_bytes
    procedure :: upload, download, free
  end type

contains

  ! With 0 bytes there is no cl_mem, which suits an empty slab.
  subroutine allocate_bytes(self, device, bytes, stat, errmsg)
    class(clfilter_buffer), intent(out) :: self
    type(clfilter_device), intent(in) :: device
    integer(c_size_t), intent(in) :: bytes
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int) :: status

    status = CLFILTER_SUCCESS
    self%queue = device%queue
    if (bytes /= 0) self%memory = clCreateBuffer(device%context, CL_MEM_READ_WRITE, bytes, c_null_ptr, status)
    call report_opencl(status, "allocating a buffer", stat, errmsg)
  end subroutine

  subroutine allocate_layout(self, device, layout, stat, errmsg)
    class(clfilter_buffer), intent(out) :: self
    type(clfilter_device), intent(in) :: device
    type(clfilter_layout), intent(in) :: layout
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_size_t) :: bytes, offset

    bytes = 0
    offset = 0
    if (all([layout%shape, layout%batch] /= 0)) then
      call report(clfilterResolveLayout(layout_to_c(layout), bytes=bytes, offset=offset), stat, errmsg)
      if (failed(stat)) return
    end if
    call self%allocate_bytes(device, bytes, stat, errmsg)
    self%offset = offset
  end subroutine

  ! Work in flight may still use it.
  subroutine free(self, stat, errmsg)
    class(clfilter_buffer), intent(inout) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int) :: status

    status = CLFILTER_SUCCESS
    if (c_associated(self%memory)) status = clReleaseMemObject(self%memory)
    self%memory = c_null_ptr
    call report_opencl(status, "clReleaseMemObject", stat, errmsg)
  end subroutine

  subroutine upload(self, array, stat, errmsg)
    class(clfilter_buffer), intent(in) :: self
    class(*), intent(in), target :: array(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call copy(self, clfilter_array(array), clEnqueueWriteBuffer, stat, errmsg)
  end subroutine

  subroutine download(self, array, stat, errmsg)
    class(clfilter_buffer), intent(in) :: self
    class(*), intent(inout), target :: array(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call copy(self, clfilter_array(array), clEnqueueReadBuffer, stat, errmsg)
  end subroutine

  subroutine copy(buffer, array, enqueue, stat, errmsg)
    type(clfilter_buffer), intent(in) :: buffer
    type(clfilter_array), intent(in) :: array
    procedure(copy_of_buffer) :: enqueue
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_size_t) :: bytes

    bytes = product(array%shape)*array%element_bytes
    if (bytes == 0) then
      call report(CLFILTER_SUCCESS, stat, errmsg)
    else if (array%type == 0) then
      call refuse("an array must be integer, real or complex, of a kind of C's, and have at most 5 dimensions", &
                  stat, errmsg)
    else if (.not. array%is_packed()) then
      call refuse("an array that goes to or from a buffer must be contiguous", stat, errmsg)
    else
      call report_opencl(enqueue(buffer%queue, buffer%memory, CL_TRUE, buffer%offset, bytes, array%address, 0, &
                                 c_null_ptr, c_null_ptr), "copying the array to or from the buffer", stat, errmsg)
    end if
  end subroutine

  elemental function buffer_to_c(buffer)
    type(clfilter_buffer), intent(in) :: buffer
    type(clfilterBuffer) :: buffer_to_c

    buffer_to_c = clfilterBuffer(buffer%memory, buffer%offset)
  end function

end module
