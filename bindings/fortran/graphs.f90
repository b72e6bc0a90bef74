! Making, reading and changing a plan. A value is a default integer, and outputs are numbered from 1.
module clfilter_graphs
  use clfilter_c
  use clfilter_devices
  use clfilter_errors
  use clfilter_layouts
  use clfilter_parameters
  implicit none
  private
  public :: clfilter_graph

  type, abstract :: clfilter_graph
    type(c_ptr) :: handle = c_null_ptr
  contains
    generic :: create => create_empty, create_from_text
    procedure, private :: create_empty, create_from_text
    procedure :: copy_from, load, json, destroy
    procedure :: add_input, add_stage, add_pipeline, begin_loop, end_loop, add_output, set_in_place
    procedure :: inputs, outputs, find, value_layout, output_layout, columns, set_input_layouts, set_output_layout
    procedure :: stage_numbers, stage_text, set_parameters
    procedure :: add_constant, set_constant, constant, set_option, option
  end type

contains

  subroutine create_empty(self, device, stat, errmsg)
    class(clfilter_graph), intent(out) :: self
    type(clfilter_device), intent(in) :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterCreatePlan(device%context, self%handle), stat, errmsg)
  end subroutine

  ! A whole plan with one input and one output. Without a layout, the output has its natural type and no gaps.
  subroutine create_from_text(self, device, text, input, output, stat, errmsg)
    class(clfilter_graph), intent(out) :: self
    type(clfilter_device), intent(in) :: device
    character(*), intent(in) :: text
    type(clfilter_layout), intent(in) :: input
    type(clfilter_layout), intent(in), optional :: output
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer :: first, last

    call self%create_empty(device, stat, errmsg)
    if (.not. failed(stat)) first = self%add_input(input, stat, errmsg)
    if (.not. failed(stat)) last = self%add_pipeline(text, [first], stat, errmsg)
    if (.not. failed(stat)) call self%add_output(last, output, stat, errmsg)
    if (failed(stat)) call self%destroy()
  end subroutine

  subroutine copy_from(self, original, device, stat, errmsg)
    class(clfilter_graph), intent(out) :: self
    class(clfilter_graph), intent(in) :: original
    type(clfilter_device), intent(in) :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterCopyPlan(original%handle, device%context, self%handle), stat, errmsg)
  end subroutine

  ! From the text of a plan file.
  subroutine load(self, device, text, allow_code, stat, errmsg)
    class(clfilter_graph), intent(out) :: self
    type(clfilter_device), intent(in) :: device
    character(*), intent(in) :: text
    logical, intent(in), optional :: allow_code
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int) :: flags

    flags = 0
    if (present(allow_code)) flags = merge(CLFILTER_LOAD_ALLOW_CODE, 0, allow_code)
    call report(clfilterLoadPlan(device%context, to_c(text), flags, self%handle), stat, errmsg)
  end subroutine

  ! The text of a plan file.
  function json(self, stat, errmsg)
    class(clfilter_graph), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: json
    character(kind=c_char), allocatable :: text(:)
    integer(c_size_t) :: bytes

    if (clfilterSavePlan(self%handle, 0_c_size_t, size=bytes) /= CLFILTER_SUCCESS) bytes = 0
    allocate (text(bytes))
    call report(clfilterSavePlan(self%handle, bytes, text), stat, errmsg)
    json = from_c(text)
  end function

  subroutine destroy(self, stat, errmsg)
    class(clfilter_graph), intent(inout) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterDestroyPlan(self%handle), stat, errmsg)
    self%handle = c_null_ptr
  end subroutine

  integer function add_input(self, layout, stat, errmsg) result(value)
    class(clfilter_graph), intent(in) :: self
    type(clfilter_layout), intent(in) :: layout
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterAddInput(self%handle, layout_to_c(layout), value), stat, errmsg)
  end function

  integer function add_stage(self, filter, operands, parameters, stat, errmsg) result(value)
    class(clfilter_graph), intent(in) :: self
    character(*), intent(in) :: filter
    integer, intent(in) :: operands(:)
    type(clfilter_parameter), intent(in), optional, target :: parameters(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clfilterParameter), allocatable :: c(:)

    allocate (c(0))
    if (present(parameters)) c = parameters_to_c(parameters)
    call report(clfilterAddStage(self%handle, to_c(filter), size(operands), operands, size(c), c, value), stat, errmsg)
  end function

  integer function add_pipeline(self, text, operands, stat, errmsg) result(value)
    class(clfilter_graph), intent(in) :: self
    character(*), intent(in) :: text
    integer, intent(in) :: operands(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterAddPipeline(self%handle, to_c(text), size(operands), operands, value), stat, errmsg)
  end function

  function begin_loop(self, initial, stat, errmsg) result(carried)
    class(clfilter_graph), intent(in) :: self
    integer, intent(in) :: initial(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer :: carried(size(initial))

    call report(clfilterBeginLoop(self%handle, size(initial), initial, carried), stat, errmsg)
  end function

  integer function end_loop(self, next, count, until, stat, errmsg) result(stage)
    class(clfilter_graph), intent(in) :: self
    integer, intent(in) :: next(:), count
    integer, intent(in), optional :: until
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterEndLoop(self%handle, size(next), next, int(count, c_size_t), until, stage), stat, errmsg)
  end function

  subroutine add_output(self, value, layout, stat, errmsg)
    class(clfilter_graph), intent(in) :: self
    integer, intent(in) :: value
    type(clfilter_layout), intent(in), optional :: layout
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clfilterLayout), allocatable :: c

    if (present(layout)) c = layout_to_c(layout)
    call report(clfilterAddOutput(self%handle, value, c), stat, errmsg)
  end subroutine

  subroutine set_in_place(self, output, input, stat, errmsg)
    class(clfilter_graph), intent(in) :: self
    integer, intent(in) :: output, input
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterSetInPlace(self%handle, output - 1, input), stat, errmsg)
  end subroutine

  function inputs(self, stat, errmsg) result(values)
    class(clfilter_graph), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, allocatable :: values(:)
    integer(c_size_t) :: count

    if (clfilterGetInputs(self%handle, 0_c_size_t, count=count) /= CLFILTER_SUCCESS) count = 0
    allocate (values(count))
    call report(clfilterGetInputs(self%handle, count, values), stat, errmsg)
  end function

  function outputs(self, stat, errmsg) result(values)
    class(clfilter_graph), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, allocatable :: values(:)
    integer(c_size_t) :: count

    if (clfilterGetOutputs(self%handle, 0_c_size_t, count=count) /= CLFILTER_SUCCESS) count = 0
    allocate (values(count))
    call report(clfilterGetOutputs(self%handle, count, values), stat, errmsg)
  end function

  integer function find(self, name, stat, errmsg) result(value)
    class(clfilter_graph), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterFindValue(self%handle, to_c(name), value), stat, errmsg)
  end function

  type(clfilter_layout) function value_layout(self, value, stat, errmsg)
    class(clfilter_graph), intent(in) :: self
    integer, intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clfilterLayout) :: c

    c = blank_layout()
    call report(clfilterGetValueLayout(self%handle, value, c), stat, errmsg)
    value_layout = layout_from_c(c)
  end function

  type(clfilter_layout) function output_layout(self, output, stat, errmsg)
    class(clfilter_graph), intent(in) :: self
    integer, intent(in) :: output
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clfilterLayout) :: c

    c = blank_layout()
    call report(clfilterGetOutputLayout(self%handle, output - 1, c), stat, errmsg)
    output_layout = layout_from_c(c)
  end function

  function columns(self, value, stat, errmsg)
    class(clfilter_graph), intent(in) :: self
    integer, intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: columns
    character(kind=c_char), allocatable :: text(:)
    integer(c_size_t) :: bytes

    if (clfilterGetValueColumns(self%handle, value, 0_c_size_t, size=bytes) /= CLFILTER_SUCCESS) bytes = 0
    allocate (text(bytes))
    call report(clfilterGetValueColumns(self%handle, value, bytes, text), stat, errmsg)
    columns = from_c(text)
  end function

  subroutine set_input_layouts(self, values, layouts, stat, errmsg)
    class(clfilter_graph), intent(in) :: self
    integer, intent(in) :: values(:)
    type(clfilter_layout), intent(in) :: layouts(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clfilterLayout), target :: c(size(layouts))
    integer :: k

    if (size(values) /= size(layouts)) then
      call refuse("each input needs one layout", stat, errmsg)
      return
    end if
    c = [(layout_to_c(layouts(k)), k=1, size(c))]
    call report(clfilterSetInputLayouts(self%handle, size(c), values, [(c_loc(c(k)), k=1, size(c))]), stat, errmsg)
  end subroutine

  subroutine set_output_layout(self, output, layout, stat, errmsg)
    class(clfilter_graph), intent(in) :: self
    integer, intent(in) :: output
    type(clfilter_layout), intent(in), optional :: layout
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clfilterLayout), allocatable :: c

    if (present(layout)) c = layout_to_c(layout)
    call report(clfilterSetOutputLayout(self%handle, output - 1, c), stat, errmsg)
  end subroutine

  ! In the order of pipeline text, where numbers for each axis end with x.
  function stage_numbers(self, stage, name, stat, errmsg) result(numbers)
    class(clfilter_graph), intent(in) :: self
    integer, intent(in) :: stage
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(c_double), allocatable :: numbers(:)
    integer(c_size_t) :: count

    if (clfilterGetStageNumbers(self%handle, stage, to_c(name), 0_c_size_t, count=count) /= CLFILTER_SUCCESS) count = 0
    allocate (numbers(count))
    call report(clfilterGetStageNumbers(self%handle, stage, to_c(name), count, numbers), stat, errmsg)
  end function

  function stage_text(self, stage, name, stat, errmsg)
    class(clfilter_graph), intent(in) :: self
    integer, intent(in) :: stage
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: stage_text
    character(kind=c_char), allocatable :: text(:)
    integer(c_size_t) :: bytes

    if (clfilterGetStageText(self%handle, stage, to_c(name), 0_c_size_t, size=bytes) /= CLFILTER_SUCCESS) bytes = 0
    allocate (text(bytes))
    call report(clfilterGetStageText(self%handle, stage, to_c(name), bytes, text), stat, errmsg)
    stage_text = from_c(text)
  end function

  subroutine set_parameters(self, stage, parameters, stat, errmsg)
    class(clfilter_graph), intent(in) :: self
    integer, intent(in) :: stage
    type(clfilter_parameter), intent(in), target :: parameters(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterSetStageParameters(self%handle, stage, size(parameters), parameters_to_c(parameters)), &
                stat, errmsg)
  end subroutine

  subroutine add_constant(self, name, value, stat, errmsg)
    class(clfilter_graph), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterAddConstant(self%handle, to_c(name), value), stat, errmsg)
  end subroutine

  subroutine set_constant(self, name, value, stat, errmsg)
    class(clfilter_graph), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterSetConstant(self%handle, to_c(name), value), stat, errmsg)
  end subroutine

  real(c_double) function constant(self, name, stat, errmsg)
    class(clfilter_graph), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterGetConstant(self%handle, to_c(name), constant), stat, errmsg)
  end function

  subroutine set_option(self, name, value, stat, errmsg)
    class(clfilter_graph), intent(in) :: self
    character(*), intent(in) :: name, value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterSetPlanOption(self%handle, to_c(name), to_c(value)), stat, errmsg)
  end subroutine

  function option(self, name, stat, errmsg)
    class(clfilter_graph), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: option
    character(kind=c_char), allocatable :: text(:)
    integer(c_size_t) :: bytes

    if (clfilterGetPlanOption(self%handle, to_c(name), 0_c_size_t, size=bytes) /= CLFILTER_SUCCESS) bytes = 0
    allocate (text(bytes))
    call report(clfilterGetPlanOption(self%handle, to_c(name), bytes, text), stat, errmsg)
    option = from_c(text)
  end function

end module
