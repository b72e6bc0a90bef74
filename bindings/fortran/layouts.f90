! Layouts in Fortran's order of axes, and what Fortran's arrays have for one.
module clfilter_layouts
  use clfilter_c
  use clfilter_errors
  implicit none
  private
  public :: clfilter_layout, clfilter_array, layout_to_c, layout_from_c, blank_layout, find_misfit

  ! As clfilterLayout, but `shape` and `strides` begin with x, the fastest axis.
  type :: clfilter_layout
    integer :: type = CLFILTER_F32, rank = 0
    integer(c_int64_t) :: shape(3) = 1, channels = 1, batch = 1
    integer(c_int64_t) :: strides(3) = 0, channel_stride = 0, batch_stride = 0
    integer :: flags = 0
    real(c_double) :: white = 0
  contains
    procedure :: resolved, bytes
  end type

  interface clfilter_layout
    module procedure layout_of_shape, layout_of_array
  end interface

  ! Refers to an array of the host, which needs the attribute TARGET. Strides count elements.
  type :: clfilter_array
    type(c_ptr) :: address = c_null_ptr
    integer :: type = 0, rank = 0  ! The type is 0 if clfilter has none like it.
    integer(c_int64_t) :: element_bytes = 0, shape(5) = 1, strides(5) = 0
  contains
    procedure :: is_packed
  end type

  interface clfilter_array
    module procedure array_of
  end interface

contains

  pure function layout_of_shape(type, shape, channels, batch) result(layout)
    integer, intent(in) :: type, shape(:)
    integer, intent(in), optional :: channels, batch
    type(clfilter_layout) :: layout

    layout%type = type
    layout%rank = size(shape)
    layout%shape(:min(layout%rank, 3)) = shape(:min(layout%rank, 3))
    if (present(channels)) layout%channels = channels
    if (present(batch)) layout%batch = batch
  end function

  ! A fourth dimension is the batch. Only a section with gaps gets strides.
  function layout_of_array(array) result(layout)
    class(*), intent(in), target :: array(..)
    type(clfilter_layout) :: layout
    type(clfilter_array) :: found

    found = array_of(array)
    layout%type = found%type
    layout%rank = merge(3, max(found%rank, 1), found%rank == 4)
    layout%shape = found%shape(:3)
    layout%batch = found%shape(4)
    if (found%is_packed()) return
    layout%strides = found%strides(:3)
    layout%batch_stride = found%strides(4)
  end function

  ! With all strides and white filled in.
  function resolved(self, stat, errmsg)
    class(clfilter_layout), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clfilter_layout) :: resolved
    type(clfilterLayout) :: filled

    filled = blank_layout()
    call report(clfilterResolveLayout(layout_to_c(self), filled), stat, errmsg)
    resolved = layout_from_c(filled)
  end function

  ! Of the smallest buffer that holds the elements.
  integer(c_size_t) function bytes(self, stat, errmsg)
    class(clfilter_layout), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(clfilterResolveLayout(layout_to_c(self), bytes=bytes), stat, errmsg)
  end function

  function layout_to_c(layout) result(c)
    type(clfilter_layout), intent(in) :: layout
    type(clfilterLayout) :: c
    integer :: rank

    c = clfilterLayout(c_sizeof(c), layout%type, layout%rank, 0, layout%channels, layout%batch, 0, &
                       layout%channel_stride, layout%batch_stride, layout%flags, layout%white)
    rank = min(layout%rank, 3)
    c%shape(:rank) = layout%shape(rank:1:-1)
    c%strides(:rank) = layout%strides(rank:1:-1)
  end function

  pure function layout_from_c(c) result(layout)
    type(clfilterLayout), intent(in) :: c
    type(clfilter_layout) :: layout

    layout = clfilter_layout(c%type, c%rank, 1, c%channels, c%batch, 0, c%channelStride, c%batchStride, c%flags, &
                             c%white)
    layout%shape(:c%rank) = c%shape(c%rank:1:-1)
    layout%strides(:c%rank) = c%strides(c%rank:1:-1)
  end function

  ! For a getter to fill.
  function blank_layout()
    type(clfilterLayout) :: blank_layout

    blank_layout = layout_to_c(clfilter_layout())
  end function

  function array_of(array) result(found)
    class(*), intent(in), target :: array(..)
    type(clfilter_array) :: found
    integer(c_int64_t) :: at(5)
    integer :: d

    found%rank = rank(array)
    found%element_bytes = storage_size(array)/8
    if (found%rank > 5) return
    found%shape(:found%rank) = shape(array, c_int64_t)
    if (any(found%shape == 0)) return
    call visit(array, spread(0_c_int64_t, 1, 5), found%address, found%type)
    do d = 1, found%rank
      at = 0
      at(d) = min(found%shape(d) - 1, 1_c_int64_t)
      found%strides(d) = (address_at(at) - transfer(found%address, 0_c_intptr_t))/found%element_bytes
    end do
  contains
    integer(c_intptr_t) function address_at(index)
      integer(c_int64_t), intent(in) :: index(5)
      type(c_ptr) :: address
      integer :: type

      call visit(array, index, address, type)
      address_at = transfer(address, address_at)
    end function
  end function

  ! The address and the type of the element that lies so many steps from the first.
  subroutine visit(array, steps, address, type)
    class(*), intent(in), target :: array(..)
    integer(c_int64_t), intent(in) :: steps(5)
    type(c_ptr), intent(out) :: address
    integer, intent(out) :: type
    integer(c_int64_t) :: i(5)

    ! These bounds should be 1, but gfortran 12 keeps those of the caller's array.
    select rank (array)
    rank (0)
      call identify(array, address, type)
    rank (1)
      i(:1) = lbound(array, kind=c_int64_t) + steps(:1)
      call identify(array(i(1)), address, type)
    rank (2)
      i(:2) = lbound(array, kind=c_int64_t) + steps(:2)
      call identify(array(i(1), i(2)), address, type)
    rank (3)
      i(:3) = lbound(array, kind=c_int64_t) + steps(:3)
      call identify(array(i(1), i(2), i(3)), address, type)
    rank (4)
      i(:4) = lbound(array, kind=c_int64_t) + steps(:4)
      call identify(array(i(1), i(2), i(3), i(4)), address, type)
    rank (5)
      i(:5) = lbound(array, kind=c_int64_t) + steps(:5)
      call identify(array(i(1), i(2), i(3), i(4), i(5)), address, type)
    end select
  end subroutine

  subroutine identify(element, address, type)
    class(*), intent(in), target :: element
    type(c_ptr), intent(out) :: address
    integer, intent(out) :: type

    select type (element)
    type is (integer(c_int8_t)); address = c_loc(element); type = CLFILTER_I8
    type is (integer(c_int16_t)); address = c_loc(element); type = CLFILTER_I16
    type is (integer(c_int32_t)); address = c_loc(element); type = CLFILTER_I32
    type is (integer(c_int64_t)); address = c_loc(element); type = CLFILTER_I64
    type is (real(c_float)); address = c_loc(element); type = CLFILTER_F32
    type is (real(c_double)); address = c_loc(element); type = CLFILTER_F64
    type is (complex(c_float)); address = c_loc(element); type = CLFILTER_C64
    type is (complex(c_double)); address = c_loc(element); type = CLFILTER_C128
    class default; address = c_null_ptr; type = 0
    end select
  end subroutine

  pure logical function is_packed(self)
    class(clfilter_array), intent(in) :: self
    integer :: d

    is_packed = all([(self%shape(d) < 2 .or. self%strides(d) == product(self%shape(:d - 1)), d=1, 5)])
  end function

  ! Fortran has no unsigned integers and no halves, so integers of the same size hold them.
  pure integer function holder_of(type)
    integer, intent(in) :: type

    select case (type)
    case (CLFILTER_U8); holder_of = CLFILTER_I8
    case (CLFILTER_U16, CLFILTER_F16); holder_of = CLFILTER_I16
    case (CLFILTER_U32); holder_of = CLFILTER_I32
    case (CLFILTER_U64); holder_of = CLFILTER_I64
    case default; holder_of = type
    end select
  end function

  ! Why an array is not what a resolved layout describes, or else nothing. Their dimensions may be in any order.
  pure subroutine find_misfit(array, layout, cause)
    type(clfilter_array), intent(in) :: array
    type(clfilter_layout), intent(in) :: layout
    character(:), allocatable, intent(out) :: cause
    integer(c_int64_t) :: lengths(5), strides(5)
    logical :: found(5)
    integer :: d

    lengths = [layout%channels, layout%shape, layout%batch]
    strides = [layout%channel_stride, layout%strides, layout%batch_stride]
    found = [(lengths(d) == 1 .or. any(array%shape == lengths(d) .and. array%strides == strides(d)), d=1, 5)]
    cause = ""
    if (all(array%shape > 0) .and. array%type /= holder_of(layout%type)) then
      cause = "has another type or kind than the plan"
    else if (product(array%shape) /= product(lengths) .or. .not. all(found)) then
      cause = "has the shape ("//decimal(array%shape(:min(array%rank, 5)))//") with the strides ("// &
              decimal(array%strides(:min(array%rank, 5)))//"), but the plan has ("// &
              decimal(pack(lengths, lengths > 1))//") with ("//decimal(pack(strides, lengths > 1))//")"
    else if (any(array%shape > 1) .and. .not. any(array%shape > 1 .and. array%strides == 1)) then
      ! gfortran 12 gives a wrong address for a part of each element, such as a%y or z%im.
      cause = "has gaps between the elements of its first dimension; pass a copy"
    end if
  end subroutine

end module
