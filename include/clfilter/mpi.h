/* clfilter_mpi: plans on arrays that lie in slabs across the ranks of a communicator. Valid C99.
 *
 * All calls but clfilterMpiSetConstant are collective. A failure on one rank is returned on all, with the status of the
 * lowest rank that failed; clfilterLastError names that rank and gives its message. MPI is called only on the calling
 * thread, but other threads work meanwhile, so initialise it with MPI_THREAD_FUNNELED or more. */
#ifndef CLFILTER_MPI_H
#define CLFILTER_MPI_H

#include <clfilter/mpi_types.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The ranks of a node take the pool's enabled devices in turn, best first. CPUs are left out unless the best is one. */
CLFILTER_API clfilterStatus clfilterMpiChooseDevice(MPI_Comm comm, clfilterPool pool, cl_device_id* device);

/* Every rank's plan describes the same whole arrays. `axis` is 'b', 'z', 'y' or 'x'. The ranks' slabs of an input
 * must cover it, and may overlap. Those of an output are any slices that each rank wants. `pool` and `memory` are as
 * for clfilterRunTiled, for this rank. Returns when the outputs are complete on all ranks. */
CLFILTER_API clfilterStatus clfilterMpiRun(MPI_Comm comm, clfilterPlan plan, clfilterPool pool, char axis,
                                           cl_uint numInputs, const clfilterSlab* inputs, cl_uint numOutputs,
                                           const clfilterSlab* outputs, size_t memory);

/* Makes the outcome of a step that each rank took by itself that of all. A NULL message is clfilterLastError's. */
CLFILTER_API clfilterStatus clfilterMpiAgree(MPI_Comm comm, clfilterStatus status, const char* message);

/* ---- A plan that is made once and run many times, on slabs that stay in device memory ---- */

/* Divides and bakes a copy of `plan` for this rank's queue, which must be in order. The slabs are as for
 * clfilterMpiRun, but their `data` is ignored. `axes` has one letter for all arrays, or one for each input and then
 * each output: with "zy", a transform leaves its result in slabs along y, which saves an exchange. */
CLFILTER_API clfilterStatus clfilterMpiCreatePlan(MPI_Comm comm, clfilterPlan plan, cl_command_queue queue,
                                                  const char* axes, cl_uint numInputs, const clfilterSlab* inputs,
                                                  cl_uint numOutputs, const clfilterSlab* outputs,
                                                  clfilterMpiPlan* created);

/* Each buffer holds this rank's slab, from the element 0 of its first slice; that of an empty slab is ignored. The work
 * follows what is in the plan's queue already. Returns when the outputs are complete on all ranks. */
CLFILTER_API clfilterStatus clfilterMpiExecute(clfilterMpiPlan plan, cl_uint numInputs, const clfilterBuffer* inputs,
                                               cl_uint numOutputs, const clfilterBuffer* outputs);

/* For this rank's later runs. A constant that a parameter uses is refused, since it would need a new plan. */
CLFILTER_API clfilterStatus clfilterMpiSetConstant(clfilterMpiPlan plan, const char* name, double value);

/* Belongs before MPI_Finalize. NULL is ignored. */
CLFILTER_API clfilterStatus clfilterMpiDestroyPlan(clfilterMpiPlan plan);

#ifdef __cplusplus
}
#endif

#endif
