// The calls of clfilter/mpi.h. The work is libclfilter's, which holds the plans.

#include "api/collective.hpp"
#include "clfilter/mpi.h"
#include "mpi/mpi_transport.hpp"

clfilterStatus clfilterMpiChooseDevice(MPI_Comm comm, clfilterPool pool, cl_device_id* device) {
  clf::MpiTransport transport(comm);
  return clfilterPrivateChooseDevice(transport, pool, device);
}

clfilterStatus clfilterMpiRun(MPI_Comm comm, clfilterPlan plan, clfilterPool pool, char axis, cl_uint numInputs,
                              const clfilterSlab* inputs, cl_uint numOutputs, const clfilterSlab* outputs,
                              size_t memory) {
  clf::MpiTransport transport(comm);
  return clfilterPrivateRun(transport, plan, pool, axis, numInputs, inputs, numOutputs, outputs, memory);
}

clfilterStatus clfilterMpiAgree(MPI_Comm comm, clfilterStatus status, const char* message) {
  clf::MpiTransport transport(comm);
  return clfilterPrivateAgree(transport, status, message);
}
