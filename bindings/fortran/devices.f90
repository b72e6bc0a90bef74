! The pool of devices, and a queue on one of them.
module clfilter_devices
  use clfilter_c
  use clfilter_errors
  use clfilter_opencl
  implicit none
  private
  public :: clfilter_pool, clfilter_device, pool_handle

  ! It knows a device by its cl_device_id.
  type :: clfilter_pool
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: create => create_pool, destroy => destroy_pool
    procedure :: devices, ranking, set_enabled, is_enabled, set_score, score
  end type

  ! OpenCL's handles, which other bindings of OpenCL can use too.
  type :: clfilter_device
    type(c_ptr) :: id = c_null_ptr, context = c_null_ptr, queue = c_null_ptr
    type(c_ptr), private :: lease = c_null_ptr
  contains
    procedure :: open => open_device, close => close_device, use_queue, finish, name
  end type

contains

  ! Without `ids`, of all devices of all platforms.
  subroutine create_pool(self, ids, stat, errmsg)
    class(clfilter_pool), intent(out) :: self
    type(c_ptr), intent(in), optional :: ids(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    if (present(ids)) then
      call report(clfilterCreatePool(size(ids), ids, self%handle), stat, errmsg)
    else
      call report(clfilterCreatePool(0, pool=self%handle), stat, errmsg)
    end if
  end subroutine

  subroutine destroy_pool(self, stat, errmsg)
    class(clfilter_pool), intent(inout) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterDestroyPool(self%handle), stat, errmsg)
    self%handle = c_null_ptr
  end subroutine

  type(c_ptr) function pool_handle(pool)
    type(clfilter_pool), intent(in), optional :: pool

    pool_handle = c_null_ptr
    if (present(pool)) pool_handle = pool%handle
  end function

  function devices(self, stat, errmsg) result(ids)
    class(clfilter_pool), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr), allocatable :: ids(:)
    integer(c_size_t) :: count

    if (clfilterGetPoolDevices(self%handle, 0_c_size_t, count=count) /= CLFILTER_SUCCESS) count = 0
    allocate (ids(count))
    call report(clfilterGetPoolDevices(self%handle, count, ids), stat, errmsg)
  end function

  function ranking(self, stat, errmsg) result(ids)
    class(clfilter_pool), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr), allocatable :: ids(:)
    integer(c_size_t) :: count

    if (clfilterGetPoolRanking(self%handle, 0_c_size_t, count=count) /= CLFILTER_SUCCESS) count = 0
    allocate (ids(count))
    call report(clfilterGetPoolRanking(self%handle, count, ids), stat, errmsg)
  end function

  subroutine set_enabled(self, id, enabled, stat, errmsg)
    class(clfilter_pool), intent(in) :: self
    type(c_ptr), intent(in) :: id
    logical, intent(in) :: enabled
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterSetPoolEnabled(self%handle, id, merge(1, 0, enabled)), stat, errmsg)
  end subroutine

  logical function is_enabled(self, id, stat, errmsg)
    class(clfilter_pool), intent(in) :: self
    type(c_ptr), intent(in) :: id
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int) :: enabled

    call report(clfilterGetPoolEnabled(self%handle, id, enabled), stat, errmsg)
    is_enabled = enabled /= 0
  end function

  subroutine set_score(self, id, value, stat, errmsg)
    class(clfilter_pool), intent(in) :: self
    type(c_ptr), intent(in) :: id
    real(c_double), intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterSetPoolScore(self%handle, id, value), stat, errmsg)
  end subroutine

  real(c_double) function score(self, id, stat, errmsg)
    class(clfilter_pool), intent(in) :: self
    type(c_ptr), intent(in) :: id
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterGetPoolScore(self%handle, id, score), stat, errmsg)
  end function

  ! Leases a queue: without `id` on the pool's best device, and without `pool` from a pool of its own.
  subroutine open_device(self, pool, id, stat, errmsg)
    class(clfilter_device), intent(out) :: self
    type(clfilter_pool), intent(in), optional :: pool
    type(c_ptr), intent(in), optional :: id
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clfilter_pool) :: own
    type(c_ptr) :: wanted, lease, queue

    if (.not. present(pool)) then
      call own%create(stat=stat, errmsg=errmsg)
      if (failed(stat)) return
    end if
    wanted = c_null_ptr
    if (present(id)) wanted = id
    call report(clfilterAcquireLease(merge(pool_handle(pool), own%handle, present(pool)), wanted, lease, queue), &
                stat, errmsg)
    call own%destroy()
    if (failed(stat)) return
    call self%use_queue(queue, stat, errmsg)
    self%lease = lease
  end subroutine

  ! The queue stays the caller's.
  subroutine use_queue(self, queue, stat, errmsg)
    class(clfilter_device), intent(out) :: self
    type(c_ptr), value :: queue
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int) :: status

    self%queue = queue
    status = clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, c_sizeof(queue), self%context)
    if (status == CLFILTER_SUCCESS) status = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, c_sizeof(queue), self%id)
    call report_opencl(status, "clGetCommandQueueInfo", stat, errmsg)
  end subroutine

  subroutine close_device(self, stat, errmsg)
    class(clfilter_device), intent(inout) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterReleaseLease(self%lease), stat, errmsg)
    self%id = c_null_ptr
    self%context = c_null_ptr
    self%queue = c_null_ptr
    self%lease = c_null_ptr
  end subroutine

  ! Waits for all work in the queue.
  subroutine finish(self, stat, errmsg)
    class(clfilter_device), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report_opencl(clFinish(self%queue), "clFinish", stat, errmsg)
  end subroutine

  function name(self, stat, errmsg)
    class(clfilter_device), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: name
    character(kind=c_char), allocatable :: text(:)
    integer(c_size_t) :: bytes

    if (clGetDeviceInfo(self%id, CL_DEVICE_NAME, 0_c_size_t, size=bytes) /= CLFILTER_SUCCESS) bytes = 0
    allocate (text(bytes))
    call report_opencl(clGetDeviceInfo(self%id, CL_DEVICE_NAME, bytes, text), "clGetDeviceInfo", stat, errmsg)
    name = from_c(text)
  end function

end module
