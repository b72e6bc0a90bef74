! Poisson's equation on nx by ny square cells, with no flux through the walls.
module poisson_problem
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none

  integer, parameter :: nx = 32, ny = 20
  real(real64), parameter :: h = 2.0_real64/nx

  ! Cosines are the eigenvectors of the five-point Laplacian with such walls. The solution's mean is taken as 0.
  character(*), parameter :: solver = &
    "h = 1; dct | expr f='kx + ky == 0 ? 0 : -a * h^2 / (4 * (sin(pi*kx)^2 + sin(pi*ky)^2))' | idct"

contains

  ! The solution that the examples must find. Beyond a wall it is mirrored.
  pure real(real64) function solution(i, j)
    integer, intent(in) :: i, j
    real(real64) :: x, y

    x = (min(max(i, 1), nx) - (nx + 1)/2.0_real64)*h
    y = (min(max(j, 1), ny) - (ny + 1)/2.0_real64)*h
    solution = x**3*exp(y) + sin(3*y)*cos(x + 1)
  end function

  pure real(real64) function source(i, j)
    integer, intent(in) :: i, j

    source = (solution(i - 1, j) + solution(i + 1, j) + solution(i, j - 1) + solution(i, j + 1) - 4*solution(i, j))/h**2
  end function

  subroutine judge(error)
    real(real64), intent(in) :: error

    print "(a, es9.2)", "The norm of the error is", error
    if (.not. error < 1e-10_real64) error stop "that is too much"
  end subroutine

end module
