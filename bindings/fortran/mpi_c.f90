! clfilter/mpi.h as it is, except that a communicator is Fortran's integer handle. communicators.c converts that.
module clfilter_mpi_c
  use clfilter_c
  implicit none

  type, bind(C) :: clfilterSlab
    type(c_ptr) :: data
    integer(c_size_t) :: start, count
  end type

  interface
    integer(c_int) function clfilterMpiChooseDevice(comm, pool, device) bind(C, name="clfilterFortranMpiChooseDevice")
      import
      integer(c_int), value :: comm
      type(c_ptr), value :: pool
      type(c_ptr), intent(out) :: device
    end function

    integer(c_int) function clfilterMpiRun(comm, plan, pool, axis, numInputs, inputs, numOutputs, outputs, memory) &
        bind(C, name="clfilterFortranMpiRun")
      import
      integer(c_int), value :: comm, numInputs, numOutputs
      type(c_ptr), value :: plan, pool
      integer(c_signed_char), value :: axis  ! gfortran 12 does not pass every character by value.
      type(clfilterSlab), intent(in) :: inputs(*), outputs(*)
      integer(c_size_t), value :: memory
    end function

    integer(c_int) function clfilterMpiAgree(comm, status, message) bind(C, name="clfilterFortranMpiAgree")
      import
      integer(c_int), value :: comm, status
      character(kind=c_char), intent(in), optional :: message(*)
    end function

    integer(c_int) function clfilterMpiCreatePlan(comm, plan, queue, axes, numInputs, inputs, numOutputs, outputs, &
        created) bind(C, name="clfilterFortranMpiCreatePlan")
      import
      integer(c_int), value :: comm, numInputs, numOutputs
      type(c_ptr), value :: plan, queue
      character(kind=c_char), intent(in) :: axes(*)
      type(clfilterSlab), intent(in) :: inputs(*), outputs(*)
      type(c_ptr), intent(out) :: created
    end function

    integer(c_int) function clfilterMpiExecute(plan, numInputs, inputs, numOutputs, outputs) &
        bind(C, name="clfilterMpiExecute")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: numInputs, numOutputs
      type(clfilterBuffer), intent(in) :: inputs(*), outputs(*)
    end function

    integer(c_int) function clfilterMpiSetConstant(plan, name, value) bind(C, name="clfilterMpiSetConstant")
      import
      type(c_ptr), value :: plan
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: value
    end function

    integer(c_int) function clfilterMpiDestroyPlan(plan) bind(C, name="clfilterMpiDestroyPlan")
      import
      type(c_ptr), value :: plan
    end function
  end interface
end module
