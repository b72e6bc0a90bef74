! The parameters of a stage.
module clfilter_parameters
  use clfilter_c
  use clfilter_errors
  implicit none
  private
  public :: clfilter_parameter, clfilter_per_axis, parameters_to_c

  ! With neither numbers nor a text, it restores the default.
  type :: clfilter_parameter
    private
    character(kind=c_char), allocatable :: name(:), text(:)
    real(c_double), allocatable :: numbers(:)
  end type

  interface clfilter_parameter
    module procedure with_text, with_real, with_reals, with_integer, with_integers
  end interface

  ! A number for each axis, x first.
  interface clfilter_per_axis
    module procedure per_axis_reals, per_axis_integers
  end interface

contains

  pure function with_text(name, text) result(made)
    character(*), intent(in) :: name
    character(*), intent(in), optional :: text
    type(clfilter_parameter) :: made

    allocate (made%name, source=transfer(to_c(name), [c_null_char]))
    if (present(text)) allocate (made%text, source=transfer(to_c(text), [c_null_char]))
  end function

  pure function with_reals(name, numbers) result(made)
    character(*), intent(in) :: name
    real(c_double), intent(in) :: numbers(:)
    type(clfilter_parameter) :: made

    made = with_text(name)
    made%numbers = numbers
  end function

  pure type(clfilter_parameter) function with_real(name, number)
    character(*), intent(in) :: name
    real(c_double), intent(in) :: number

    with_real = with_reals(name, [number])
  end function

  pure type(clfilter_parameter) function with_integers(name, numbers)
    character(*), intent(in) :: name
    integer, intent(in) :: numbers(:)

    with_integers = with_reals(name, real(numbers, c_double))
  end function

  pure type(clfilter_parameter) function with_integer(name, number)
    character(*), intent(in) :: name
    integer, intent(in) :: number

    with_integer = with_integers(name, [number])
  end function

  pure type(clfilter_parameter) function per_axis_reals(name, numbers)
    character(*), intent(in) :: name
    real(c_double), intent(in) :: numbers(:)

    per_axis_reals = with_reals(name, numbers(size(numbers):1:-1))
  end function

  pure type(clfilter_parameter) function per_axis_integers(name, numbers)
    character(*), intent(in) :: name
    integer, intent(in) :: numbers(:)

    per_axis_integers = per_axis_reals(name, real(numbers, c_double))
  end function

  ! The result points into the parameters.
  function parameters_to_c(parameters) result(c)
    type(clfilter_parameter), intent(in), target :: parameters(:)
    type(clfilterParameter) :: c(size(parameters))
    integer :: k

    c = clfilterParameter(c_null_ptr, 0, c_null_ptr, c_null_ptr)
    do k = 1, size(parameters)
      if (allocated(parameters(k)%name)) c(k)%name = c_loc(parameters(k)%name)
      if (allocated(parameters(k)%text)) c(k)%text = c_loc(parameters(k)%text)
      if (allocated(parameters(k)%numbers)) c(k)%count = size(parameters(k)%numbers, kind=c_size_t)
      if (c(k)%count > 0) c(k)%numbers = c_loc(parameters(k)%numbers)
    end do
  end function

end module
