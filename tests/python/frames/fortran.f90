! The examples of the Fortran module.
program examples
  implicit none
  integer, parameter :: nx = 32, ny = 24, nz = 20

  call blur()
  call refuse()
contains
  subroutine blur()
    include "fortran.1.inc"
    ! The noise has the mean 0.5.
    if (.not. all(abs(soft - 0.5) < 0.25)) error stop "the field is not smooth"
  end subroutine

  subroutine refuse()
    use clfilter
    character(*), parameter :: text = "gaussian sigma=-2"
    type(clfilter_device) :: device
    type(clfilter_plan) :: plan
    type(clfilter_layout) :: layout
    integer :: stat
    character(200) :: errmsg

    layout = clfilter_layout(CLFILTER_F32, [nx, ny])
    call device%open()
    include "fortran.2.inc"
    if (stat /= CLFILTER_INVALID_PARAMETER .or. index(errmsg, "sigma") == 0) error stop "the cause is not named"
    call device%close()
  end subroutine
end program
