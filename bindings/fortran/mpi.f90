! Plans on arrays that lie in slabs across the ranks of a communicator. That is the integer of the module `mpi`, or the
! component MPI_VAL of the type in `mpi_f08`.
module clfilter_mpi
  use clfilter_buffers
  use clfilter_devices
  use clfilter_errors
  use clfilter_layouts
  use clfilter_mpi_c
  use clfilter_plans
  implicit none
  private
  public :: clfilter_slab, clfilter_even_slab, clfilter_mpi_plan
  public :: clfilter_mpi_open_device, clfilter_mpi_agree, clfilter_mpi_run

  ! The slices first:last of a whole array, counted from 1. Only clfilter_mpi_run needs the array that holds them.
  type :: clfilter_slab
    integer :: first = 1, last = 0
    type(clfilter_array) :: array = clfilter_array()
  end type

  type :: clfilter_mpi_plan
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: create, execute, set_constant, destroy
  end type

contains

  ! As clfilterEvenSlab. Ranks count from 0.
  pure type(clfilter_slab) function clfilter_even_slab(length, rank, ranks) result(slab)
    integer, intent(in) :: length, rank, ranks

    slab%first = rank*(length/ranks) + min(rank, mod(length, ranks)) + 1
    slab%last = (rank + 1)*(length/ranks) + min(rank + 1, mod(length, ranks))
  end function

  elemental type(clfilterSlab) function slab_to_c(slab)
    type(clfilter_slab), intent(in) :: slab

    slab_to_c = clfilterSlab(slab%array%address, slab%first - 1, max(slab%last - slab%first + 1, 0))
  end function

  ! Gives `status` and `message` of the lowest rank that failed to all, as `stat` and `errmsg`.
  subroutine clfilter_mpi_agree(comm, status, message, stat, errmsg)
    integer, intent(in) :: comm
    integer, value :: status  ! The caller's variable may be `stat` too.
    character(*), intent(in) :: message
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterMpiAgree(comm, status, to_c(message)), stat, errmsg)
  end subroutine

  ! The ranks of a node take the pool's devices in turn, best first. Without a pool they take all.
  subroutine clfilter_mpi_open_device(comm, device, pool, stat, errmsg)
    integer, intent(in) :: comm
    type(clfilter_device), intent(out) :: device
    type(clfilter_pool), intent(in), optional :: pool
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clfilter_pool) :: used
    type(c_ptr) :: id
    integer :: status

    status = CLFILTER_SUCCESS
    used%handle = pool_handle(pool)
    if (.not. present(pool)) call used%create(stat=status)
    status = clfilterMpiAgree(comm, status)
    if (status == CLFILTER_SUCCESS) status = clfilterMpiChooseDevice(comm, used%handle, id)
    if (status == CLFILTER_SUCCESS) then
      call device%open(used, id, status)
      status = clfilterMpiAgree(comm, status)
    end if
    if (.not. present(pool)) call used%destroy()
    if (status /= CLFILTER_SUCCESS) call device%close()
    call report(status, stat, errmsg)
  end subroutine

  ! On arrays of the host. Returns when the results are complete on all ranks.
  subroutine clfilter_mpi_run(comm, plan, axis, sources, results, pool, memory, stat, errmsg)
    integer, intent(in) :: comm
    type(clfilter_plan), intent(in) :: plan
    character, intent(in) :: axis
    type(clfilter_slab), intent(in) :: sources(:), results(:)
    type(clfilter_pool), intent(in), optional :: pool
    integer(c_size_t), intent(in), optional :: memory
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clfilter_slab) :: slabs(size(sources) + size(results))
    type(clfilter_layout), allocatable :: layouts(:)
    character(:), allocatable :: cause
    integer :: k

    slabs = [sources, results]
    call port_layouts(plan, size(sources), size(results), layouts)
    cause = ""
    do k = 1, size(layouts)
      if (cause /= "" .or. slabs(k)%last < slabs(k)%first .or. index("xyzb", axis) == 0) cycle
      call find_misfit(slabs(k)%array, layout_of_slab(layouts(k), axis, slabs(k)%last - slabs(k)%first + 1), cause)
      if (cause /= "") cause = "the slab of "//port_name(k, size(sources))//" "//cause
    end do
    call clfilter_mpi_agree(comm, merge(CLFILTER_SUCCESS, CLFILTER_INVALID_PARAMETER, cause == ""), cause, stat, errmsg)
    if (failed(stat)) return
    call report(clfilterMpiRun(comm, plan%handle, pool_handle(pool), iachar(axis, c_signed_char), size(sources), &
                               slab_to_c(sources), size(results), slab_to_c(results), budget(memory)), stat, errmsg)
  end subroutine

  ! Dimensions that are slower than the axis follow the slab without gaps.
  pure type(clfilter_layout) function layout_of_slab(whole, axis, slices) result(layout)
    type(clfilter_layout), intent(in) :: whole
    character, intent(in) :: axis
    integer, intent(in) :: slices
    integer(c_int64_t) :: lengths(5), strides(5)
    integer :: along

    along = index("xyzb", axis)
    lengths = [whole%shape, whole%batch, whole%channels]
    strides = [whole%strides, whole%batch_stride, whole%channel_stride]
    if (lengths(along) > 1) then
      where (abs(strides) > abs(strides(along))) strides = strides/lengths(along)*slices
    end if
    lengths(along) = slices
    layout = clfilter_layout(whole%type, whole%rank, lengths(:3), lengths(5), lengths(4), strides(:3), strides(5), &
                             strides(4))
  end function

  ! `axes` has one letter for all arrays, or one for each input and then each output.
  subroutine create(self, comm, plan, device, axes, sources, results, stat, errmsg)
    class(clfilter_mpi_plan), intent(out) :: self
    integer, intent(in) :: comm
    type(clfilter_plan), intent(in) :: plan
    type(clfilter_device), intent(in) :: device
    character(*), intent(in) :: axes
    type(clfilter_slab), intent(in) :: sources(:), results(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterMpiCreatePlan(comm, plan%handle, device%queue, to_c(axes), size(sources), slab_to_c(sources), &
                                      size(results), slab_to_c(results), self%handle), stat, errmsg)
  end subroutine

  ! Returns when the results are complete on all ranks.
  subroutine execute(self, sources, results, stat, errmsg)
    class(clfilter_mpi_plan), intent(in) :: self
    type(clfilter_buffer), intent(in) :: sources(:), results(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterMpiExecute(self%handle, size(sources), buffer_to_c(sources), size(results), &
                                   buffer_to_c(results)), stat, errmsg)
  end subroutine

  subroutine set_constant(self, name, value, stat, errmsg)
    class(clfilter_mpi_plan), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterMpiSetConstant(self%handle, to_c(name), value), stat, errmsg)
  end subroutine

  subroutine destroy(self, stat, errmsg)
    class(clfilter_mpi_plan), intent(inout) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterMpiDestroyPlan(self%handle), stat, errmsg)
    self%handle = c_null_ptr
  end subroutine

end module
