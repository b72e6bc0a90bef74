/* Blurs one bright pixel through the C interface, and checks that a Gaussian comes out. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clfilter/clfilter.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEIGHT = 48, WIDTH = 64, MAX_PLATFORMS = 16 };

static void check(clfilterStatus status) {
  if (status == CLFILTER_SUCCESS) return;
  fprintf(stderr, "%s: %s\n", clfilterStatusName(status), clfilterLastError());
  exit(EXIT_FAILURE);
}

static cl_device_id findDevice(cl_device_type type) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;
  cl_device_id device = NULL;
  check(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count));
  for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; ++i) {
    if (clGetDeviceIDs(platforms[i], type, 1, &device, NULL) == CL_SUCCESS) return device;
  }
  return NULL;
}

int main(void) {
  static float image[HEIGHT][WIDTH];
  image[20][30] = 1;

  /* The program's own OpenCL objects. */
  cl_int status = CL_SUCCESS;
  cl_device_id device = findDevice(CL_DEVICE_TYPE_GPU);
  if (!device) device = findDevice(CL_DEVICE_TYPE_ALL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status);
  const clfilterBuffer input = {clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof image, image, &status), 0};
  check(status);
  const clfilterBuffer output = {clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof image, NULL, &status), 0};
  check(status);

  /* Describe the work, and bake it once. */
  const size_t shape[] = {HEIGHT, WIDTH};
  const clfilterLayout layout = clfilterDenseLayout(CLFILTER_F32, 2, shape);
  const double sigma = 2;
  const clfilterParameter parameter = {"sigma", 1, &sigma, NULL};
  clfilterPlan plan = NULL;
  clfilterValue source = 0, blurred = 0;
  check(clfilterCreatePlan(context, &plan));
  check(clfilterAddInput(plan, &layout, &source));
  check(clfilterAddStage(plan, "gaussian", 1, &source, 1, &parameter, &blurred));
  check(clfilterAddOutput(plan, blurred, &layout));
  check(clfilterBakePlan(plan, 1, &queue));

  /* Enqueue it as often as needed. */
  check(clfilterEnqueueTransform(plan, queue, 1, &input, 1, &output, NULL, 0, NULL, NULL));
  check(clEnqueueReadBuffer(queue, output.memory, CL_TRUE, 0, sizeof image, image, 0, NULL, NULL));

  check(clfilterDestroyPlan(plan));
  clReleaseMemObject(input.memory);
  clReleaseMemObject(output.memory);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);

  int wrong = 0;
  for (int y = 0; y < HEIGHT; ++y) {
    for (int x = 0; x < WIDTH; ++x) {
      const double spread = 2 * sigma * sigma;
      const double bell = exp(-((y - 20) * (y - 20) + (x - 30) * (x - 30)) / spread) / (acos(-1) * spread);
      wrong += !(fabs(image[y][x] - bell) < 1e-5);
    }
  }
  printf("peak %.5f, %d pixels wrong\n", image[20][30], wrong);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
