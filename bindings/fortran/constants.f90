! The statuses, element types and flags of clfilter.h and mpi_types.h, which explain them.
module clfilter_constants
  use, intrinsic :: iso_c_binding, only: c_int
  implicit none
  private :: c_int

  integer(c_int), parameter :: CLFILTER_SUCCESS = 0
  integer(c_int), parameter :: CLFILTER_DEVICE_MISMATCH = 1
  integer(c_int), parameter :: CLFILTER_CONTEXT_MISMATCH = 2
  integer(c_int), parameter :: CLFILTER_DEVICE_NO_DOUBLE = 3
  integer(c_int), parameter :: CLFILTER_BUFFER_TOO_SMALL = 4
  integer(c_int), parameter :: CLFILTER_BUFFER_OVERLAP = 5
  integer(c_int), parameter :: CLFILTER_INVALID_PLAN = 6
  integer(c_int), parameter :: CLFILTER_INVALID_PARAMETER = 7
  integer(c_int), parameter :: CLFILTER_BUILD_FAILED = 8
  integer(c_int), parameter :: CLFILTER_UNSUPPORTED = 9
  integer(c_int), parameter :: CLFILTER_INTERNAL_ERROR = 10
  integer(c_int), parameter :: CLFILTER_CANCELLED = 11
  integer(c_int), parameter :: CLFILTER_FIRST_USER_STATUS = 1000
  integer(c_int), parameter :: CLFILTER_U8 = 1
  integer(c_int), parameter :: CLFILTER_U16 = 2
  integer(c_int), parameter :: CLFILTER_I16 = 3
  integer(c_int), parameter :: CLFILTER_U32 = 4
  integer(c_int), parameter :: CLFILTER_I32 = 5
  integer(c_int), parameter :: CLFILTER_F16 = 6
  integer(c_int), parameter :: CLFILTER_F32 = 7
  integer(c_int), parameter :: CLFILTER_F64 = 8
  integer(c_int), parameter :: CLFILTER_C64 = 9
  integer(c_int), parameter :: CLFILTER_C128 = 10
  integer(c_int), parameter :: CLFILTER_I8 = 11
  integer(c_int), parameter :: CLFILTER_I64 = 12
  integer(c_int), parameter :: CLFILTER_U64 = 13
  integer(c_int), parameter :: CLFILTER_LAYOUT_ALPHA = 1
  integer(c_int), parameter :: CLFILTER_LAYOUT_RESCALE = 2
  integer(c_int), parameter :: CLFILTER_LOAD_ALLOW_CODE = 1
  integer(c_int), parameter :: CLFILTER_MPI_FAILED = 100
end module
