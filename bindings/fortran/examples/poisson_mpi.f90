! Solves Poisson's equation on any number of ranks, each of which holds some columns of the arrays.
program poisson_mpi
  use clfilter
  use clfilter_mpi
  use mpi_f08
  use poisson_problem
  implicit none
  type(clfilter_device) :: device
  type(clfilter_plan) :: plan
  type(clfilter_mpi_plan) :: divided
  type(clfilter_slab) :: slab
  type(clfilter_buffer) :: f_there, u_there
  real(real64), allocatable :: f(:, :), u(:, :)
  real(real64) :: own_squares, squares
  integer :: rank, ranks, provided, i, j

  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  slab = clfilter_even_slab(ny, rank, ranks)
  allocate (f(nx, slab%first:slab%last), u(nx, slab%first:slab%last))
  f(:, :) = reshape([((source(i, j), i=1, nx), j=slab%first, slab%last)], shape(f))

  ! The plan describes the whole arrays, and the buffers hold the slabs.
  call clfilter_mpi_open_device(MPI_COMM_WORLD%MPI_VAL, device)
  call plan%create(device, solver, clfilter_layout(CLFILTER_F64, [nx, ny]))
  call divided%create(MPI_COMM_WORLD%MPI_VAL, plan, device, "y", [slab], [slab])
  call divided%set_constant("h", h)
  call f_there%allocate(device, clfilter_layout(f))
  call u_there%allocate(device, clfilter_layout(u))

  ! A simulation would repeat these three.
  call f_there%upload(f)
  call divided%execute([f_there], [u_there])
  call u_there%download(u)

  own_squares = sum((u - reshape([((solution(i, j), i=1, nx), j=slab%first, slab%last)], shape(u)))**2)
  call MPI_Allreduce(own_squares, squares, 1, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD)
  if (rank == 0) call judge(sqrt(squares))
  call f_there%free()
  call u_there%free()
  call divided%destroy()
  call plan%destroy()
  call device%close()
  call MPI_Finalize()
end program
