! Baking and running a plan.
module clfilter_plans
  use clfilter_buffers
  use clfilter_c
  use clfilter_devices
  use clfilter_errors
  use clfilter_graphs
  use clfilter_layouts
  implicit none
  private
  public :: clfilter_plan, port_layouts, port_name, budget

  type, extends(clfilter_graph) :: clfilter_plan
  contains
    generic :: bake => bake_for_one, bake_for_all
    generic :: enqueue => enqueue_one, enqueue_all
    procedure, private :: bake_for_one, bake_for_all, enqueue_one, enqueue_all
    procedure :: scratch_bytes, describe, info, run, run_arrays, halo, profile, reset_profile
  end type

contains

  subroutine bake_for_all(self, devices, stat, errmsg)
    class(clfilter_plan), intent(in) :: self
    type(clfilter_device), intent(in) :: devices(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer :: k

    call report(clfilterBakePlan(self%handle, size(devices), [(devices(k)%queue, k=1, size(devices))]), stat, errmsg)
  end subroutine

  subroutine bake_for_one(self, device, stat, errmsg)
    class(clfilter_plan), intent(in) :: self
    type(clfilter_device), intent(in) :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call self%bake_for_all([device], stat, errmsg)
  end subroutine

  integer(c_size_t) function scratch_bytes(self, device, stat, errmsg)
    class(clfilter_plan), intent(in) :: self
    type(clfilter_device), intent(in) :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterGetScratchSize(self%handle, device%id, scratch_bytes), stat, errmsg)
  end function

  function describe(self, device, stat, errmsg)
    class(clfilter_plan), intent(in) :: self
    type(clfilter_device), intent(in) :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: describe
    character(kind=c_char), allocatable :: text(:)
    integer(c_size_t) :: bytes

    if (clfilterDescribePlan(self%handle, device%id, 0_c_size_t, size=bytes) /= CLFILTER_SUCCESS) bytes = 0
    allocate (text(bytes))
    call report(clfilterDescribePlan(self%handle, device%id, bytes, text), stat, errmsg)
    describe = from_c(text)
  end function

  function info(self, device, stat, errmsg)
    class(clfilter_plan), intent(in) :: self
    type(clfilter_device), intent(in) :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: info
    character(kind=c_char), allocatable :: text(:)
    integer(c_size_t) :: bytes

    if (clfilterGetPlanInfo(self%handle, device%id, 0_c_size_t, size=bytes) /= CLFILTER_SUCCESS) bytes = 0
    allocate (text(bytes))
    call report(clfilterGetPlanInfo(self%handle, device%id, bytes, text), stat, errmsg)
    info = from_c(text)
  end function

  ! Returns at once. Later copies through the same queue follow it.
  subroutine enqueue_all(self, device, sources, results, scratch, stat, errmsg)
    class(clfilter_plan), intent(in) :: self
    type(clfilter_device), intent(in) :: device
    type(clfilter_buffer), intent(in) :: sources(:), results(:)
    type(clfilter_buffer), intent(in), optional :: scratch
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: memory

    memory = c_null_ptr
    if (present(scratch)) memory = scratch%memory
    call report(clfilterEnqueueTransform(self%handle, device%queue, size(sources), buffer_to_c(sources), &
                                         size(results), buffer_to_c(results), memory, 0), stat, errmsg)
  end subroutine

  subroutine enqueue_one(self, device, source, result, scratch, stat, errmsg)
    class(clfilter_plan), intent(in) :: self
    type(clfilter_device), intent(in) :: device
    type(clfilter_buffer), intent(in) :: source, result
    type(clfilter_buffer), intent(in), optional :: scratch
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call self%enqueue_all(device, [source], [result], scratch, stat, errmsg)
  end subroutine

  ! On arrays of the host, of any size. Returns when the results are complete.
  subroutine run_arrays(self, sources, results, pool, memory, stat, errmsg)
    class(clfilter_plan), intent(in) :: self
    type(clfilter_array), intent(in) :: sources(:), results(:)
    type(clfilter_pool), intent(in), optional :: pool
    integer(c_size_t), intent(in), optional :: memory
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clfilter_array) :: arrays(size(sources) + size(results))
    type(clfilterHostArray) :: c(size(arrays))
    type(clfilter_layout), allocatable :: layouts(:)
    character(:), allocatable :: cause
    integer :: k

    arrays = [sources, results]
    call port_layouts(self, size(sources), size(results), layouts)
    do k = 1, size(layouts)
      call find_misfit(arrays(k), layouts(k), cause)
      if (cause == "") cycle
      call refuse(port_name(k, size(sources))//" "//cause, stat, errmsg)
      return
    end do
    c = [(clfilterHostArray(arrays(k)%address, c_null_funptr), k=1, size(c))]
    call report(clfilterRunTiled(self%handle, pool_handle(pool), size(sources), c, size(results), &
                                 c(size(sources) + 1:), budget(memory), c_null_funptr, c_null_ptr), stat, errmsg)
  end subroutine

  subroutine run(self, source, result, pool, memory, stat, errmsg)
    class(clfilter_plan), intent(in) :: self
    class(*), intent(in), target :: source(..)
    class(*), intent(inout), target :: result(..)
    type(clfilter_pool), intent(in), optional :: pool
    integer(c_size_t), intent(in), optional :: memory
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call self%run_arrays([clfilter_array(source)], [clfilter_array(result)], pool, memory, stat, errmsg)
  end subroutine

  ! Along channel, x, y, z and batch.
  function halo(self, stat, errmsg)
    class(clfilter_plan), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_size_t) :: halo(5)

    call report(clfilterGetHalo(self%handle, halo), stat, errmsg)
    halo = halo(5:1:-1)
  end function

  function profile(self, stat, errmsg) result(kernels)
    class(clfilter_plan), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clfilterKernelTimes), allocatable :: kernels(:)
    integer(c_size_t) :: count

    if (clfilterGetProfile(self%handle, 0_c_size_t, count=count) /= CLFILTER_SUCCESS) count = 0
    allocate (kernels(count))
    call report(clfilterGetProfile(self%handle, count, kernels), stat, errmsg)
  end function

  subroutine reset_profile(self, stat, errmsg)
    class(clfilter_plan), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterResetProfile(self%handle), stat, errmsg)
  end subroutine

  ! The resolved layouts of the inputs and then the outputs. There are none unless the plan has just so many, and
  ! clfilter's own refusal then says why.
  subroutine port_layouts(plan, sources, results, layouts)
    class(clfilter_plan), intent(in) :: plan
    integer, intent(in) :: sources, results
    type(clfilter_layout), allocatable, intent(out) :: layouts(:)
    integer, allocatable :: inputs(:), outputs(:)
    integer :: k, stat

    allocate (inputs, source=plan%inputs(stat))
    allocate (outputs, source=plan%outputs(stat))
    allocate (layouts(merge(sources + results, 0, size(inputs) == sources .and. size(outputs) == results)))
    do k = 1, size(layouts)
      if (k <= sources) layouts(k) = plan%value_layout(inputs(k))
      if (k > sources) layouts(k) = plan%output_layout(k - sources)
      layouts(k) = layouts(k)%resolved()
    end do
  end subroutine

  pure function port_name(port, sources)
    integer, intent(in) :: port, sources
    character(:), allocatable :: port_name

    port_name = trim(merge("input ", "output", port <= sources))//" "// &
                decimal([int(merge(port, port - sources, port <= sources), c_int64_t)])
  end function

  pure integer(c_size_t) function budget(memory)
    integer(c_size_t), intent(in), optional :: memory

    budget = 0
    if (present(memory)) budget = memory
  end function

end module
