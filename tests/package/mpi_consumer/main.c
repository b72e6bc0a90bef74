#define CL_TARGET_OPENCL_VERSION 120
#include <clfilter/mpi.h>
#include <string.h>

/* A refusal starts in one library and is reported by the other. */
int main(void) {
  const clfilterStatus status = clfilterMpiAgree(MPI_COMM_WORLD, CLFILTER_SUCCESS, NULL);
  return status == CLFILTER_INVALID_PARAMETER && strstr(clfilterLastError(), "MPI_Init") ? 0 : 1;
}
