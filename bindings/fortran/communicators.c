/* The calls of clfilter/mpi.h that take a communicator, with Fortran's handle in its place. Only C can convert that. */
#include <clfilter/mpi.h>

/* Converting is not allowed while MPI is not running. The library refuses a null communicator then. */
static MPI_Comm converted(MPI_Fint comm) {
  int begun = 0, ended = 0;
  MPI_Initialized(&begun);
  MPI_Finalized(&ended);
  return begun && !ended ? MPI_Comm_f2c(comm) : MPI_COMM_NULL;
}

clfilterStatus clfilterFortranMpiChooseDevice(int comm, clfilterPool pool, cl_device_id* device) {
  return clfilterMpiChooseDevice(converted(comm), pool, device);
}

clfilterStatus clfilterFortranMpiRun(int comm, clfilterPlan plan, clfilterPool pool, char axis, cl_uint numInputs,
                                     const clfilterSlab* inputs, cl_uint numOutputs, const clfilterSlab* outputs,
                                     size_t memory) {
  return clfilterMpiRun(converted(comm), plan, pool, axis, numInputs, inputs, numOutputs, outputs, memory);
}

clfilterStatus clfilterFortranMpiAgree(int comm, clfilterStatus status, const char* message) {
  return clfilterMpiAgree(converted(comm), status, message);
}

clfilterStatus clfilterFortranMpiCreatePlan(int comm, clfilterPlan plan, cl_command_queue queue, const char* axes,
                                            cl_uint numInputs, const clfilterSlab* inputs, cl_uint numOutputs,
                                            const clfilterSlab* outputs, clfilterMpiPlan* created) {
  return clfilterMpiCreatePlan(converted(comm), plan, queue, axes, numInputs, inputs, numOutputs, outputs, created);
}
