! Solves Poisson's equation on the best device.
program poisson
  use clfilter
  use poisson_problem
  implicit none
  type(clfilter_device) :: device
  type(clfilter_plan) :: plan
  type(clfilter_buffer) :: f_there, u_there
  real(real64) :: f(nx, ny), u(nx, ny)
  integer :: i, j

  f = reshape([((source(i, j), i=1, nx), j=1, ny)], shape(f))

  call device%open()
  call plan%create(device, solver, clfilter_layout(f))
  call plan%set_constant("h", h)
  call plan%bake(device)
  call f_there%allocate(device, clfilter_layout(f))
  call u_there%allocate(device, clfilter_layout(u))

  ! A simulation would repeat these three.
  call f_there%upload(f)
  call plan%enqueue(device, f_there, u_there)
  call u_there%download(u)

  call judge(norm2(u - reshape([((solution(i, j), i=1, nx), j=1, ny)], shape(u))))
  call f_there%free()
  call u_there%free()
  call plan%destroy()
  call device%close()
end program
