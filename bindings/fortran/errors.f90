! How calls fail, and C's texts.
!
! Each call of the other modules ends in `stat` and `errmsg`, which work as those of ALLOCATE do. gfortran keeps the
! length of a function's allocatable text in a static variable, so a call that succeeds and gives no text uses none.
module clfilter_errors
  use clfilter_c
  implicit none
  private
  public :: report, report_opencl, refuse, failed, to_c, from_c, decimal, clfilter_status_name

  interface from_c
    module procedure from_pointer, from_characters
  end interface

  interface
    integer(c_size_t) function strlen(text) bind(C)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  subroutine fail(status, message, stat, errmsg)
    integer(c_int), intent(in) :: status
    character(*), intent(in) :: message
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: whole

    if (present(stat)) stat = status
    if (present(errmsg)) errmsg = message
    if (present(stat)) return
    whole = clfilter_status_name(status)//": "//message
    error stop whole
  end subroutine

  ! The status of a call of clfilter.
  subroutine report(status, stat, errmsg)
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    if (present(stat)) stat = status
    if (status /= CLFILTER_SUCCESS) call fail(status, from_c(clfilterLastError()), stat, errmsg)
  end subroutine

  subroutine report_opencl(status, step, stat, errmsg)
    integer(c_int), intent(in) :: status
    character(*), intent(in) :: step
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    if (present(stat)) stat = status
    if (status /= CLFILTER_SUCCESS) call fail(status, step//" failed with "//clfilter_status_name(status), stat, errmsg)
  end subroutine

  subroutine refuse(message, stat, errmsg)
    character(*), intent(in) :: message
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call fail(CLFILTER_INVALID_PARAMETER, message, stat, errmsg)
  end subroutine

  ! After a step that was given `stat`. Without it, a failure has ended the program.
  logical function failed(stat)
    integer, intent(in), optional :: stat

    failed = .false.
    if (present(stat)) failed = stat /= CLFILTER_SUCCESS
  end function

  ! Of one of clfilter's statuses or of an OpenCL error.
  function clfilter_status_name(status) result(name)
    integer, intent(in) :: status
    character(:), allocatable :: name

    name = from_c(clfilterStatusName(int(status, c_int)))
  end function

  pure function to_c(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: to_c

    to_c = trim(text)//c_null_char
  end function

  function from_pointer(pointer) result(text)
    type(c_ptr), intent(in) :: pointer
    character(:), allocatable :: text
    character(kind=c_char), pointer :: characters(:)

    call c_f_pointer(pointer, characters, [strlen(pointer) + 1])
    text = from_characters(characters)
  end function

  ! Up to the first NUL. Without one, the text is empty.
  pure function from_characters(characters) result(text)
    character(kind=c_char), intent(in) :: characters(:)
    character(:), allocatable :: text

    text = transfer(characters, repeat(" ", size(characters)))
    text = text(:index(text, c_null_char) - 1)
  end function

  ! With commas between them.
  pure function decimal(numbers) result(text)
    integer(c_int64_t), intent(in) :: numbers(:)
    character(:), allocatable :: text
    character(21*size(numbers) + 1) :: digits

    write (digits, "(*(i0, :, ','))") numbers
    text = trim(digits)
  end function

end module
