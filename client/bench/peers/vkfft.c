/* VkFFT's forward transform of packed arrays, as functions that vkfft.py can call. */
#define VKFFT_BACKEND 3 /* OpenCL */
#include <vkFFT.h>

/* VkFFT keeps the addresses of the handles that it is given. */
typedef struct {
  VkFFTApplication application;
  cl_context context;
  cl_device_id device;
  cl_mem input, output;
} Plan;

int benchVersion(void) { return VkFFTGetVersion(); }

/* The lengths are slowest first. The plan is to be destroyed even after a failure. */
int benchPlan(cl_context context, cl_device_id device, int rank, const size_t* lengths, size_t batch, int real,
              int doublePrecision, cl_mem input, cl_mem output, Plan** result) {
  Plan* plan = *result = calloc(1, sizeof(Plan));
  if (!plan) return VKFFT_ERROR_MALLOC_FAILED;
  *plan = (Plan){.context = context, .device = device, .input = input, .output = output};
  VkFFTConfiguration configuration = {.FFTdim = rank,
                                      .device = &plan->device,
                                      .context = &plan->context,
                                      .buffer = &plan->output,
                                      .inputBuffer = &plan->input,
                                      .numberBatches = batch,
                                      .doublePrecision = doublePrecision,
                                      .performR2C = real,
                                      .makeForwardPlanOnly = 1,
                                      .isInputFormatted = 1};
  uint64_t elements = 1;
  for (int axis = 0; axis < 3; ++axis) {
    configuration.size[axis] = axis < rank ? lengths[rank - 1 - axis] : 1;
    elements *= configuration.size[axis];
    configuration.inputBufferStride[axis] = elements;
  }
  size_t bytes = 0;
  clGetMemObjectInfo(output, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
  configuration.bufferSize = &bytes;
  return initializeVkFFT(&plan->application, configuration);
}

int benchEnqueue(Plan* plan, cl_command_queue queue) {
  VkFFTLaunchParams launch = {.commandQueue = &queue};
  return VkFFTAppend(&plan->application, -1, &launch);
}

void benchDestroy(Plan* plan) {
  if (plan) deleteVkFFT(&plan->application);
  free(plan);
}
