/* The interface of clFFT 2.12, served by clfilter. Valid C99. docs/clfft.md is its manual.
 * All calls are safe from many threads. Lengths and strides begin with the fastest axis. */
#ifndef CLFFT_H
#define CLFFT_H

#include <CL/cl.h>

#include "clFFT.version.h"

#if defined(__GNUC__)
#define CLFFTAPI __attribute__((visibility("default")))
#else
#define CLFFTAPI
#endif

/* OpenCL's statuses under these names, and some more. */
typedef enum clfftStatus_ {
  CLFFT_SUCCESS = CL_SUCCESS,
  CLFFT_DEVICE_NOT_FOUND = CL_DEVICE_NOT_FOUND,
  CLFFT_DEVICE_NOT_AVAILABLE = CL_DEVICE_NOT_AVAILABLE,
  CLFFT_COMPILER_NOT_AVAILABLE = CL_COMPILER_NOT_AVAILABLE,
  CLFFT_MEM_OBJECT_ALLOCATION_FAILURE = CL_MEM_OBJECT_ALLOCATION_FAILURE,
  CLFFT_OUT_OF_RESOURCES = CL_OUT_OF_RESOURCES,
  CLFFT_OUT_OF_HOST_MEMORY = CL_OUT_OF_HOST_MEMORY,
  CLFFT_PROFILING_INFO_NOT_AVAILABLE = CL_PROFILING_INFO_NOT_AVAILABLE,
  CLFFT_MEM_COPY_OVERLAP = CL_MEM_COPY_OVERLAP,
  CLFFT_IMAGE_FORMAT_MISMATCH = CL_IMAGE_FORMAT_MISMATCH,
  CLFFT_IMAGE_FORMAT_NOT_SUPPORTED = CL_IMAGE_FORMAT_NOT_SUPPORTED,
  CLFFT_BUILD_PROGRAM_FAILURE = CL_BUILD_PROGRAM_FAILURE,
  CLFFT_MAP_FAILURE = CL_MAP_FAILURE,
  CLFFT_INVALID_VALUE = CL_INVALID_VALUE,
  CLFFT_INVALID_DEVICE_TYPE = CL_INVALID_DEVICE_TYPE,
  CLFFT_INVALID_PLATFORM = CL_INVALID_PLATFORM,
  CLFFT_INVALID_DEVICE = CL_INVALID_DEVICE,
  CLFFT_INVALID_CONTEXT = CL_INVALID_CONTEXT,
  CLFFT_INVALID_QUEUE_PROPERTIES = CL_INVALID_QUEUE_PROPERTIES,
  CLFFT_INVALID_COMMAND_QUEUE = CL_INVALID_COMMAND_QUEUE,
  CLFFT_INVALID_HOST_PTR = CL_INVALID_HOST_PTR,
  CLFFT_INVALID_MEM_OBJECT = CL_INVALID_MEM_OBJECT,
  CLFFT_INVALID_IMAGE_FORMAT_DESCRIPTOR = CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
  CLFFT_INVALID_IMAGE_SIZE = CL_INVALID_IMAGE_SIZE,
  CLFFT_INVALID_SAMPLER = CL_INVALID_SAMPLER,
  CLFFT_INVALID_BINARY = CL_INVALID_BINARY,
  CLFFT_INVALID_BUILD_OPTIONS = CL_INVALID_BUILD_OPTIONS,
  CLFFT_INVALID_PROGRAM = CL_INVALID_PROGRAM,
  CLFFT_INVALID_PROGRAM_EXECUTABLE = CL_INVALID_PROGRAM_EXECUTABLE,
  CLFFT_INVALID_KERNEL_NAME = CL_INVALID_KERNEL_NAME,
  CLFFT_INVALID_KERNEL_DEFINITION = CL_INVALID_KERNEL_DEFINITION,
  CLFFT_INVALID_KERNEL = CL_INVALID_KERNEL,
  CLFFT_INVALID_ARG_INDEX = CL_INVALID_ARG_INDEX,
  CLFFT_INVALID_ARG_VALUE = CL_INVALID_ARG_VALUE,
  CLFFT_INVALID_ARG_SIZE = CL_INVALID_ARG_SIZE,
  CLFFT_INVALID_KERNEL_ARGS = CL_INVALID_KERNEL_ARGS,
  CLFFT_INVALID_WORK_DIMENSION = CL_INVALID_WORK_DIMENSION,
  CLFFT_INVALID_WORK_GROUP_SIZE = CL_INVALID_WORK_GROUP_SIZE,
  CLFFT_INVALID_WORK_ITEM_SIZE = CL_INVALID_WORK_ITEM_SIZE,
  CLFFT_INVALID_GLOBAL_OFFSET = CL_INVALID_GLOBAL_OFFSET,
  CLFFT_INVALID_EVENT_WAIT_LIST = CL_INVALID_EVENT_WAIT_LIST,
  CLFFT_INVALID_EVENT = CL_INVALID_EVENT,
  CLFFT_INVALID_OPERATION = CL_INVALID_OPERATION,
  CLFFT_INVALID_GL_OBJECT = CL_INVALID_GL_OBJECT,
  CLFFT_INVALID_BUFFER_SIZE = CL_INVALID_BUFFER_SIZE,
  CLFFT_INVALID_MIP_LEVEL = CL_INVALID_MIP_LEVEL,
  CLFFT_INVALID_GLOBAL_WORK_SIZE = CL_INVALID_GLOBAL_WORK_SIZE,
  CLFFT_BUGCHECK = 4096, /* a fault in the library itself */
  CLFFT_NOTIMPLEMENTED = 4097,
  CLFFT_TRANSPOSED_NOTIMPLEMENTED = 4098, /* this plan cannot have a transposed result */
  CLFFT_FILE_NOT_FOUND = 4099,
  CLFFT_FILE_CREATE_FAILURE = 4100,
  CLFFT_VERSION_MISMATCH = 4101,
  CLFFT_INVALID_PLAN = 4102,     /* not the handle of a live plan */
  CLFFT_DEVICE_NO_DOUBLE = 4103, /* a plan in double precision, on a device without it */
  CLFFT_DEVICE_MISMATCH = 4104,  /* a queue of another context, or of a device that the plan is not baked for */
  CLFFT_ENDSTATUS = 4105
} clfftStatus;

typedef enum clfftDim_ { CLFFT_1D = 1, CLFFT_2D = 2, CLFFT_3D = 3, ENDDIMENSION = 4 } clfftDim;

/* Planar data takes two buffers: the real parts, then the imaginary ones. Hermitian data is the half spectrum of real
 * data, with n / 2 + 1 elements along the first axis. */
typedef enum clfftLayout_ {
  CLFFT_COMPLEX_INTERLEAVED = 1,
  CLFFT_COMPLEX_PLANAR = 2,
  CLFFT_HERMITIAN_INTERLEAVED = 3,
  CLFFT_HERMITIAN_PLANAR = 4,
  CLFFT_REAL = 5,
  ENDLAYOUT = 6
} clfftLayout;

/* The two fast ones are refused with CLFFT_NOTIMPLEMENTED. */
typedef enum clfftPrecision_ {
  CLFFT_SINGLE = 1,
  CLFFT_DOUBLE = 2,
  CLFFT_SINGLE_FAST = 3,
  CLFFT_DOUBLE_FAST = 4,
  ENDPRECISION = 5
} clfftPrecision;

/* The sign of the exponent. */
typedef enum clfftDirection_ {
  CLFFT_FORWARD = -1,
  CLFFT_BACKWARD = 1,
  CLFFT_MINUS = -1,
  CLFFT_PLUS = 1,
  ENDDIRECTION = 2
} clfftDirection;

typedef enum clfftResultLocation_ { CLFFT_INPLACE = 1, CLFFT_OUTOFPLACE = 2, ENDPLACE = 3 } clfftResultLocation;

typedef enum clfftResultTransposed_ {
  CLFFT_NOTRANSPOSE = 1,
  CLFFT_TRANSPOSED = 2,
  ENDTRANSPOSED = 3
} clfftResultTransposed;

typedef enum clfftCallbackType_ { PRECALLBACK = 0, POSTCALLBACK = 1 } clfftCallbackType;

#define CLFFT_DUMP_PROGRAMS 0x1 /* for debugFlags; it has no effect here */

typedef struct clfftSetupData_ {
  cl_uint major, minor, patch;
  cl_ulong debugFlags;
} clfftSetupData;

/* 0 is no plan's. */
typedef size_t clfftPlanHandle;

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The library ---- */

static __inline clfftStatus clfftInitSetupData(clfftSetupData* setupData) {
  const clfftSetupData defaults = {clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
  *setupData = defaults;
  return CLFFT_SUCCESS;
}

/* Optional, as is its argument. */
CLFFTAPI clfftStatus clfftSetup(const clfftSetupData* setupData);

/* Destroys all plans, and lets go of the kernels that were kept for later ones. The library stays usable. */
CLFFTAPI clfftStatus clfftTeardown(void);

CLFFTAPI clfftStatus clfftGetVersion(cl_uint* major, cl_uint* minor, cl_uint* patch);

/* ---- A plan's life ---- */

/* One transform of interleaved single precision, in place and without gaps. It retains the context. */
CLFFTAPI clfftStatus clfftCreateDefaultPlan(clfftPlanHandle* plan, cl_context context, clfftDim dim,
                                            const size_t* lengths);

/* The copy is not baked. */
CLFFTAPI clfftStatus clfftCopyPlan(clfftPlanHandle* copy, cl_context context, clfftPlanHandle plan);

/* Compiles for the queues' devices; without queues, for all of the context. Any setter undoes it.
 * With `notify` it returns at once, and another thread calls that when the bake has ended. clfftGetTmpBufSize and
 * clfftEnqueueTransform wait for such a bake, and return its failure. */
CLFFTAPI clfftStatus clfftBakePlan(clfftPlanHandle plan, cl_uint numQueues, cl_command_queue* queues,
                                   void(CL_CALLBACK* notify)(clfftPlanHandle plan, void* user), void* user);

/* The temporary buffer that an enqueue uses. A plan that is not baked gives CLFFT_INVALID_OPERATION. */
CLFFTAPI clfftStatus clfftGetTmpBufSize(clfftPlanHandle plan, size_t* bytes);

/* Bakes if need be, and neither waits nor flushes. It takes one queue. A real transform ignores `direction`, and one
 * in place `outputs`. `done` is optional and the caller's to release. Without `temporary` the plan keeps its own. */
CLFFTAPI clfftStatus clfftEnqueueTransform(clfftPlanHandle plan, clfftDirection direction, cl_uint numQueues,
                                           cl_command_queue* queues, cl_uint numWaitEvents, const cl_event* waitEvents,
                                           cl_event* done, cl_mem* inputs, cl_mem* outputs, cl_mem temporary);

/* Sets the handle to 0. Work in flight finishes undisturbed. */
CLFFTAPI clfftStatus clfftDestroyPlan(clfftPlanHandle* plan);

/* ---- Properties. Each setter changes only its own: strides, distances and scales do not follow the lengths. ---- */

CLFFTAPI clfftStatus clfftGetPlanContext(clfftPlanHandle plan, cl_context* context);

CLFFTAPI clfftStatus clfftGetPlanPrecision(clfftPlanHandle plan, clfftPrecision* precision);
CLFFTAPI clfftStatus clfftSetPlanPrecision(clfftPlanHandle plan, clfftPrecision precision);

/* A factor on the result. At first it is 1 forward, and backward 1 over the product of the lengths. */
CLFFTAPI clfftStatus clfftGetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float* scale);
CLFFTAPI clfftStatus clfftSetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float scale);

CLFFTAPI clfftStatus clfftGetPlanBatchSize(clfftPlanHandle plan, size_t* batch);
CLFFTAPI clfftStatus clfftSetPlanBatchSize(clfftPlanHandle plan, size_t batch);

/* An axis that is added has the length 0 and the strides 0, until they are set. */
CLFFTAPI clfftStatus clfftGetPlanDim(clfftPlanHandle plan, clfftDim* dim, cl_uint* numAxes);
CLFFTAPI clfftStatus clfftSetPlanDim(clfftPlanHandle plan, clfftDim dim);

/* Those of the real data, for a real transform. The setter also sets the number of axes. */
CLFFTAPI clfftStatus clfftGetPlanLength(clfftPlanHandle plan, clfftDim dim, size_t* lengths);
CLFFTAPI clfftStatus clfftSetPlanLength(clfftPlanHandle plan, clfftDim dim, const size_t* lengths);

/* Strides, and the distances between the transforms of a batch, count the elements of their own side. */
CLFFTAPI clfftStatus clfftGetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t* strides);
CLFFTAPI clfftStatus clfftSetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t* strides);
CLFFTAPI clfftStatus clfftGetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t* strides);
CLFFTAPI clfftStatus clfftSetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t* strides);
CLFFTAPI clfftStatus clfftGetPlanDistance(clfftPlanHandle plan, size_t* input, size_t* output);
CLFFTAPI clfftStatus clfftSetPlanDistance(clfftPlanHandle plan, size_t input, size_t output);

/* Complex on both sides, or real on one and Hermitian on the other. */
CLFFTAPI clfftStatus clfftGetLayout(clfftPlanHandle plan, clfftLayout* input, clfftLayout* output);
CLFFTAPI clfftStatus clfftSetLayout(clfftPlanHandle plan, clfftLayout input, clfftLayout output);

CLFFTAPI clfftStatus clfftGetResultLocation(clfftPlanHandle plan, clfftResultLocation* location);
CLFFTAPI clfftStatus clfftSetResultLocation(clfftPlanHandle plan, clfftResultLocation location);

/* For a complex transform of two axes, whose output strides are left without gaps. The second axis becomes the fastest.
 */
CLFFTAPI clfftStatus clfftGetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed* transposed);
CLFFTAPI clfftStatus clfftSetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed transposed);

/* `source` is OpenCL C that defines the function `name`, which reads each element of the input or writes each of the
 * output. It replaces an earlier one of its type. There is at most one buffer of user data, which the plan retains. */
CLFFTAPI clfftStatus clfftSetPlanCallback(clfftPlanHandle plan, const char* name, const char* source, int localBytes,
                                          clfftCallbackType type, cl_mem* userData, int numUserData);

#ifdef __cplusplus
}
#endif

#endif
