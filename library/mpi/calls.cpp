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

clfilterStatus clfilterMpiCreatePlan(MPI_Comm comm, clfilterPlan plan, cl_command_queue queue, const char* axes,
                                     cl_uint numInputs, const clfilterSlab* inputs, cl_uint numOutputs,
                                     const clfilterSlab* outputs, clfilterMpiPlan* created) {
  return clfilterPrivateCreatePlan([comm] { return std::make_shared<clf::MpiTransport>(comm); }, plan, queue, axes,
                                   numInputs, inputs, numOutputs, outputs, created);
}

clfilterStatus clfilterMpiExecute(clfilterMpiPlan plan, cl_uint numInputs, const clfilterBuffer* inputs,
                                  cl_uint numOutputs, const clfilterBuffer* outputs) {
  return clfilterPrivateExecute(plan, numInputs, inputs, numOutputs, outputs);
}

clfilterStatus clfilterMpiSetConstant(clfilterMpiPlan plan, const char* name, double value) {
  return clfilterPrivateSetConstant(plan, name, value);
}

clfilterStatus clfilterMpiDestroyPlan(clfilterMpiPlan plan) { return clfilterPrivateDestroyPlan(plan); }
