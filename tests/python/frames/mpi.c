/* The examples of MPI, on a volume whose elements are the number of their plane. */
#define CL_TARGET_OPENCL_VERSION 120
#include <assert.h>
#include <clfilter/mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { depth = 30, height = 16, width = 32, area = height * width, steps = 4 };

static float* readPlanes(size_t start, size_t count) {
  float* planes = malloc(count * area * sizeof(float));
  for (size_t k = 0; k < count * area; ++k) planes[k] = (float)(start + k / area);
  return planes;
}

static int isNear(float found, double expected) { return found > expected - 1e-2 && found < expected + 1e-2; }

/* So much diffusion leaves only the mean. */
static void diffuse(cl_context context, cl_device_id device, const clfilterLayout* volume, int rank, int ranks) {
  clfilterPlan plan;
  clfilterValue input, result;
  clfilterCreatePlan(context, &plan);
  clfilterAddInput(plan, volume, &input);
  clfilterAddConstant(plan, "dt", 1e5);
  clfilterAddPipeline(plan, "rfft | expr f='a / (1 + dt * (kx^2 + ky^2 + kz^2))' | irfft", 1, &input, &result);
  clfilterAddOutput(plan, result, NULL);

  const clfilterSlab own = clfilterEvenSlab(depth, rank, ranks);
  const size_t bytes = own.count * area * sizeof(float);
  float* planes = readPlanes(own.start, own.count);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem first = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, planes, NULL);
  cl_mem second = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
#include "mpi.2.inc"
  clEnqueueReadBuffer(queue, first, CL_TRUE, 0, bytes, planes, 0, NULL, NULL);
  for (size_t k = 0; k < own.count * area; ++k) assert(isNear(planes[k], (depth - 1) / 2.0));
}

int main(int argc, char** argv) {
  int provided, rank, ranks;
  clfilterPool pool;
  cl_device_id device;
  cl_context context;
  clfilterPlan plan;
  clfilterValue input, result;
#include "mpi.1.inc"
  /* A blur leaves a ramp as it is, but for its ends. */
  for (size_t k = 0; k < out.count * area; ++k) {
    const size_t plane = out.start + k / area;
    assert(plane < 8 || plane >= depth - 8 || isNear(((float*)out.data)[k], plane));
  }
  diffuse(context, device, &volume, rank, ranks);
  return MPI_Finalize();
}
