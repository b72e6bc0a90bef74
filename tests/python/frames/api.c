/* The example of the C interface. It then prints the cache's information. */
#define CL_TARGET_OPENCL_VERSION 120
#include <assert.h>
#include <clfilter/clfilter.h>
#include <stdio.h>

enum { height = 48, width = 64 };

int main(void) {
  clfilterPool pool;
  clfilterLease lease;
  cl_command_queue queue;
  cl_context context;
  clfilterCreatePool(0, NULL, &pool);
  clfilterAcquireLease(pool, NULL, &lease, &queue);
  clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(context), &context, NULL);

  static float pixels[height][width];
  pixels[20][30] = 1;
  cl_mem source = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(pixels), pixels, NULL);
  cl_mem blurred = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(pixels), NULL, NULL);
#include "api.1.inc"
  clEnqueueReadBuffer(queue, blurred, CL_TRUE, 0, sizeof(pixels), pixels, 0, NULL, NULL);
  /* The top of the bell is 1 / (2 pi sigma^2). */
  assert(pixels[20][30] > 0.0397 && pixels[20][30] < 0.0399);

  static char information[1 << 16];
  clfilterGetCacheInfo(sizeof(information), information, NULL);
  puts(information);
  return 0;
}
