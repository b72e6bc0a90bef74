// What clfilter_mpi calls in libclfilter, with the arguments that clfilter/mpi.h describes. No installed header
// declares these, and they may change with any release.
#pragma once

#include <functional>
#include <memory>

#include "clfilter/mpi_types.h"
#include "distributed/transport.hpp"

extern "C" {

CLFILTER_API clfilterStatus clfilterPrivateChooseDevice(clf::Transport& transport, clfilterPool pool,
                                                        cl_device_id* device);
CLFILTER_API clfilterStatus clfilterPrivateRun(clf::Transport& transport, clfilterPlan plan, clfilterPool pool,
                                               char axis, cl_uint numInputs, const clfilterSlab* inputs,
                                               cl_uint numOutputs, const clfilterSlab* outputs, size_t memory);
CLFILTER_API clfilterStatus clfilterPrivateAgree(clf::Transport& transport, clfilterStatus status, const char* message);

CLFILTER_API clfilterStatus
clfilterPrivateCreatePlan(const std::function<std::shared_ptr<clf::Transport>()>& makeTransport, clfilterPlan plan,
                          cl_command_queue queue, const char* axes, cl_uint numInputs, const clfilterSlab* inputs,
                          cl_uint numOutputs, const clfilterSlab* outputs, clfilterMpiPlan* created);
CLFILTER_API clfilterStatus clfilterPrivateExecute(clfilterMpiPlan plan, cl_uint numInputs,
                                                   const clfilterBuffer* inputs, cl_uint numOutputs,
                                                   const clfilterBuffer* outputs);
CLFILTER_API clfilterStatus clfilterPrivateSetConstant(clfilterMpiPlan plan, const char* name, double value);
CLFILTER_API clfilterStatus clfilterPrivateDestroyPlan(clfilterMpiPlan plan);
}
