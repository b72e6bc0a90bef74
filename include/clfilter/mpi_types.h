/* The part of clfilter/mpi.h that needs no MPI. Valid C99. */
#ifndef CLFILTER_MPI_TYPES_H
#define CLFILTER_MPI_TYPES_H

#include <clfilter/clfilter.h>

#define CLFILTER_MPI_FAILED 100 /* a status: a call of MPI failed, and the communicator's error handler returned */

typedef struct clfilterMpiPlan_* clfilterMpiPlan;

/* `count` slices of an array along the run's axis, from `start` on. `data` is host memory: the address of the first
 * slice's element 0. The strides are those of the plan's layout, except that dimensions slower than the axis follow the
 * slab without gaps. With a count of 0 the rest is ignored. It is passed in arrays, so it never grows. */
typedef struct {
  void* data;
  size_t start, count;
} clfilterSlab;

/* A rank's share of `length` slices, without data. The counts differ by at most 1. */
static inline clfilterSlab clfilterEvenSlab(size_t length, size_t rank, size_t ranks) {
  const size_t least = length / ranks, longer = length % ranks;
  const size_t start = rank * least + (rank < longer ? rank : longer), count = least + (rank < longer ? 1 : 0);
  const clfilterSlab slab = {NULL, start, count}; /* NOLINT(modernize-use-nullptr): this is C */
  return slab;
}

#endif
