! What the example leaves out of the module clfilter_mpi. It runs on 3 ranks, the last of which has an empty slab.
program ranks_test
  use, intrinsic :: iso_c_binding
  use checks
  use clfilter
  use clfilter_mpi
  use mpi_f08
  implicit none
  integer, parameter :: nx = 2, ny = 5
  type(clfilter_pool) :: pool
  type(clfilter_device) :: device
  type(clfilter_plan) :: plan
  type(clfilter_slab) :: slab, whole
  integer(c_int32_t), allocatable, target :: part(:, :)
  integer(c_int32_t), target :: expected(nx, ny), gathered(nx, ny), turned(ny, nx)
  character(500) :: errmsg = ""
  integer :: comm, rank, provided, stat, k

  call clfilter_mpi_agree(0, CLFILTER_SUCCESS, "", stat)
  call expect(stat == CLFILTER_INVALID_PARAMETER, "a call before MPI_Init")
  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  comm = MPI_COMM_WORLD%MPI_VAL
  call pool%create()
  associate (ids => pool%devices())
    do k = 1, size(ids)
      call pool%set_score(ids(k), real(k, c_double))
    end do
  end associate
  call clfilter_mpi_open_device(comm, device, pool)

  slab = clfilter_even_slab(8, rank, 3)
  call expect(slab%first == 3*rank + 1 .and. slab%last == min(3*rank + 3, 8), "an even slab")
  call clfilter_mpi_agree(comm, merge(CLFILTER_FIRST_USER_STATUS, 0, rank == 1), "no luck", stat, errmsg)
  call expect_refusal(stat, errmsg, CLFILTER_FIRST_USER_STATUS, "rank 1: no luck")

  ! The slabs lie along the fastest axis, and every rank wants the whole result.
  expected = reshape([(k, k=1, size(expected))], shape(expected))
  slab = clfilter_even_slab(nx, rank, 3)
  allocate (part, source=expected(slab%first:slab%last, :))
  slab%array = clfilter_array(part)
  call plan%create(device, "flip axes=x", clfilter_layout(expected))
  whole = clfilter_slab(1, nx, clfilter_array(gathered))
  call clfilter_mpi_run(comm, plan, "x", [slab], [whole])
  call expect(all(gathered == expected(nx:1:-1, :)), "a run on slabs")

  if (rank == 2) whole%array = clfilter_array(turned)
  call clfilter_mpi_run(comm, plan, "x", [slab], [whole], stat=stat, errmsg=errmsg)
  call expect_refusal(stat, errmsg, CLFILTER_INVALID_PARAMETER, "rank 2: the slab of output 1 has the shape (5,2)")
  call plan%destroy()
  call device%close()
  call pool%destroy()
  call MPI_Finalize()
end program
