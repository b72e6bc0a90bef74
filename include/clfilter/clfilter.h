/* clfilter: image and volume filters as OpenCL plans. This is the C interface; it is valid C99. */
#ifndef CLFILTER_CLFILTER_H
#define CLFILTER_CLFILTER_H

#include <CL/cl.h>

#if defined(__GNUC__)
#define CLFILTER_API __attribute__((visibility("default")))
#else
#define CLFILTER_API
#endif

#define CLFILTER_VERSION_MAJOR 0
#define CLFILTER_VERSION_MINOR 2
#define CLFILTER_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clfilterPlan_* clfilterPlan;
typedef struct clfilterPool_* clfilterPool;
typedef struct clfilterLease_* clfilterLease;

/* An array inside a plan: an input or a stage's result. It also identifies the stage that made it. */
typedef cl_uint clfilterValue;

/* CLFILTER_SUCCESS, an OpenCL error (negative) or one of the following (positive). */
typedef cl_int clfilterStatus;
#define CLFILTER_SUCCESS 0
#define CLFILTER_DEVICE_MISMATCH 1      /* the plan is not baked for this device */
#define CLFILTER_CONTEXT_MISMATCH 2     /* a queue, buffer or event belongs to another context */
#define CLFILTER_DEVICE_NO_DOUBLE 3     /* the plan needs double precision and the device has none */
#define CLFILTER_BUFFER_TOO_SMALL 4     /* a layout reaches outside its buffer, or the scratch is short */
#define CLFILTER_BUFFER_OVERLAP 5       /* an output or the scratch shares bytes with another buffer */
#define CLFILTER_INVALID_PLAN 6         /* not a live plan, or one without the outputs or profile asked for */
#define CLFILTER_INVALID_PARAMETER 7    /* a bad argument, layout, filter parameter, pipeline text or plan file */
#define CLFILTER_BUILD_FAILED 8         /* the device's compiler failed; the message holds its log */
#define CLFILTER_UNSUPPORTED 9          /* a valid request that this library or device cannot serve */
#define CLFILTER_INTERNAL_ERROR 10      /* a fault in clfilter itself */
#define CLFILTER_CANCELLED 11           /* the caller's progress function ended a tiled run */
#define CLFILTER_FIRST_USER_STATUS 1000 /* from here on they are the caller's, as for a transfer function */

typedef cl_uint clfilterType;
#define CLFILTER_U8 1
#define CLFILTER_U16 2
#define CLFILTER_I16 3
#define CLFILTER_U32 4
#define CLFILTER_I32 5
#define CLFILTER_F16 6
#define CLFILTER_F32 7
#define CLFILTER_F64 8
#define CLFILTER_C64 9   /* a pair of f32: real, imaginary */
#define CLFILTER_C128 10 /* a pair of f64 */
#define CLFILTER_I8 11
#define CLFILTER_I64 12
#define CLFILTER_U64 13

#define CLFILTER_LAYOUT_ALPHA 1U   /* the last channel is straight alpha */
#define CLFILTER_LAYOUT_RESCALE 2U /* outputs only: scale from the value's white to this layout's */

typedef struct {
  size_t structSize; /* sizeof(clfilterLayout); lets later releases append fields */
  clfilterType type;
  cl_uint rank;    /* 1 to 3; for an output, 0 means the shape, channels and batch of its value, without gaps */
  size_t shape[3]; /* slowest axis first, as in C and NumPy; only the first `rank` entries count */
  size_t channels, batch;
  cl_long strides[3], channelStride, batchStride; /* in elements; 0: packed after the faster dimensions */
  cl_uint flags;                                  /* CLFILTER_LAYOUT_... */
  double white;                                   /* full scale; 0: the integer type's maximum, or 1 */
} clfilterLayout;

typedef struct {
  cl_mem memory;
  size_t offset; /* of element 0, in bytes */
} clfilterBuffer;

/* Either `count` numbers or a text. With neither, the parameter takes its default. A text in the place of numbers is a
 * comma list of formulas over the input's width, height and depth and the plan's constants, such as "0,width". */
typedef struct {
  const char* name;
  size_t count;
  const double* numbers;
  const char* text;
} clfilterParameter;

/* One channel, batch 1, no gaps. */
static inline clfilterLayout clfilterDenseLayout(clfilterType type, cl_uint rank, const size_t* shape) {
  clfilterLayout layout = {sizeof(clfilterLayout), type, rank, {0, 0, 0}, 1, 1, {0, 0, 0}, 0, 0, 0, 0.0};
  for (cl_uint axis = 0; shape && axis < rank && axis < 3; ++axis) layout.shape[axis] = shape[axis];
  return layout;
}

/* A call that fails leaves the plan as it was. Getters return text and lists as clGetDeviceInfo does: the destination
 * and the count of what is available are both optional, and a destination too short is CL_INVALID_VALUE. A text's size
 * counts its final NUL. */

/* Checks a layout. All results are optional: the layout with every stride and white filled in (set its structSize
 * first), the bytes of the smallest buffer that holds the elements, and the offset of element 0 in that buffer. */
CLFILTER_API clfilterStatus clfilterResolveLayout(const clfilterLayout* layout, clfilterLayout* resolved, size_t* bytes,
                                                  size_t* offset);

/* ---- Making a plan. A call that changes a plan needs exclusive use of it. ---- */

CLFILTER_API clfilterStatus clfilterCreatePlan(cl_context context, clfilterPlan* plan);

/* The copy has the same values, outputs and options, and is not baked. */
CLFILTER_API clfilterStatus clfilterCopyPlan(clfilterPlan plan, cl_context context, clfilterPlan* copy);

/* Work in flight finishes undisturbed. Like a pool or a lease, a NULL plan is ended without an error. */
CLFILTER_API clfilterStatus clfilterDestroyPlan(clfilterPlan plan);

/* Inputs, and outputs likewise, take their buffers in the order in which they were added. */
CLFILTER_API clfilterStatus clfilterAddInput(clfilterPlan plan, const clfilterLayout* layout, clfilterValue* value);

CLFILTER_API clfilterStatus clfilterAddStage(clfilterPlan plan, const char* filter, cl_uint numInputs,
                                             const clfilterValue* inputs, cl_uint numParameters,
                                             const clfilterParameter* parameters, clfilterValue* result);

/* The text calls the inputs in0, in1 and so on. */
CLFILTER_API clfilterStatus clfilterAddPipeline(clfilterPlan plan, const char* text, cl_uint numInputs,
                                                const clfilterValue* inputs, clfilterValue* result);

/* The stages that are added between these two calls are a loop's body. `carried` receives a value for each initial one,
 * which stands for it in the first iteration, and for its `next` in each further one. The loop runs `count` times, or
 * until the one element of `*until` is not 0; `until` may be NULL. From then on, each value of the body is what it was
 * in the last iteration. `stage` receives a stage with the parameter "count". */
CLFILTER_API clfilterStatus clfilterBeginLoop(clfilterPlan plan, cl_uint numCarried, const clfilterValue* initial,
                                              clfilterValue* carried);
CLFILTER_API clfilterStatus clfilterEndLoop(clfilterPlan plan, cl_uint numCarried, const clfilterValue* next,
                                            size_t count, const clfilterValue* until, clfilterValue* stage);

/* A NULL layout is the value's own: its natural type, without gaps. */
CLFILTER_API clfilterStatus clfilterAddOutput(clfilterPlan plan, clfilterValue value, const clfilterLayout* layout);

/* Lets the output with this index share memory with an input. */
CLFILTER_API clfilterStatus clfilterSetInPlace(clfilterPlan plan, cl_uint output, clfilterValue input);

/* ---- Reading and changing a plan ---- */

/* The values that are the plan's inputs, and those that its outputs store, in the order of their buffers. */
CLFILTER_API clfilterStatus clfilterGetInputs(clfilterPlan plan, size_t capacity, clfilterValue* values, size_t* count);
CLFILTER_API clfilterStatus clfilterGetOutputs(clfilterPlan plan, size_t capacity, clfilterValue* values,
                                               size_t* count);

/* The value that pipeline text named. */
CLFILTER_API clfilterStatus clfilterFindValue(clfilterPlan plan, const char* name, clfilterValue* value);

/* Set layout->structSize first. The strides of an array without gaps and a type's own white come back as 0, so that
 * the shape or the type can be changed alone; clfilterResolveLayout fills them in. */
CLFILTER_API clfilterStatus clfilterGetValueLayout(clfilterPlan plan, clfilterValue value, clfilterLayout* layout);
CLFILTER_API clfilterStatus clfilterGetOutputLayout(clfilterPlan plan, cl_uint output, clfilterLayout* layout);

/* The names of a table's columns, with commas between them. The text is empty for a value that has none. */
CLFILTER_API clfilterStatus clfilterGetValueColumns(clfilterPlan plan, clfilterValue value, size_t capacity, char* text,
                                                    size_t* size);

/* Changes several inputs at once, then checks every stage and output again. */
CLFILTER_API clfilterStatus clfilterSetInputLayouts(clfilterPlan plan, cl_uint count, const clfilterValue* inputs,
                                                    const clfilterLayout* const* layouts);
CLFILTER_API clfilterStatus clfilterSetOutputLayout(clfilterPlan plan, cl_uint output, const clfilterLayout* layout);

/* A parameter as it was set, or else its default; empty if it has neither. One that is set as formulas has both that
 * text and its present numbers. */
CLFILTER_API clfilterStatus clfilterGetStageNumbers(clfilterPlan plan, clfilterValue stage, const char* name,
                                                    size_t capacity, double* numbers, size_t* count);
CLFILTER_API clfilterStatus clfilterGetStageText(clfilterPlan plan, clfilterValue stage, const char* name,
                                                 size_t capacity, char* text, size_t* size);

/* Changes the named parameters at once and keeps the others, then checks every stage and output again. */
CLFILTER_API clfilterStatus clfilterSetStageParameters(clfilterPlan plan, clfilterValue stage, cl_uint numParameters,
                                                       const clfilterParameter* parameters);

/* Declares a number that the formulas of later stages and parameters may name. Pipeline text does so by a statement
 * such as "gain = 2.5", which leaves the value alone if this call came first. */
CLFILTER_API clfilterStatus clfilterAddConstant(clfilterPlan plan, const char* name, double value);
/* The plan stays baked, unless a parameter uses the constant. Work that is already enqueued keeps the old value. */
CLFILTER_API clfilterStatus clfilterSetConstant(clfilterPlan plan, const char* name, double value);
CLFILTER_API clfilterStatus clfilterGetConstant(clfilterPlan plan, const char* name, double* value);

/* "precision": "auto" or "double". "solver": "auto", or a comma list of solvers to force.
 * "profile": "off" or "on". "effort": "estimate" or "measure". "time_limit": the seconds that a bake may measure. */
CLFILTER_API clfilterStatus clfilterSetPlanOption(clfilterPlan plan, const char* name, const char* value);
CLFILTER_API clfilterStatus clfilterGetPlanOption(clfilterPlan plan, const char* name, size_t capacity, char* value,
                                                  size_t* size);

/* ---- Plan files ---- */

#define CLFILTER_LOAD_ALLOW_CODE 1U /* the text may hold custom code, which runs with the process's rights */

/* Versioned JSON with all that clfilterCopyPlan copies, but for the option "profile". */
CLFILTER_API clfilterStatus clfilterSavePlan(clfilterPlan plan, size_t capacity, char* json, size_t* size);

/* A new plan, not baked, whose values have the numbers that they had when it was saved. */
CLFILTER_API clfilterStatus clfilterLoadPlan(cl_context context, const char* json, cl_uint flags, clfilterPlan* plan);

/* ---- Baking and running ---- */

/* Both replace the plan's record of devices. `0, NULL` means all devices of the plan's context. */
CLFILTER_API clfilterStatus clfilterBakePlan(clfilterPlan plan, cl_uint numQueues, const cl_command_queue* queues);
CLFILTER_API clfilterStatus clfilterBakePlanForDevices(clfilterPlan plan, cl_uint numDevices,
                                                       const cl_device_id* devices);

CLFILTER_API clfilterStatus clfilterGetBakedDevices(clfilterPlan plan, size_t capacity, cl_device_id* devices,
                                                    size_t* count);

/* These three take a baked device. If the plan has changed since, they bake it again first. */
CLFILTER_API clfilterStatus clfilterGetScratchSize(clfilterPlan plan, cl_device_id device, size_t* bytes);
/* Passes, solvers, scratch and cache hits, for people to read: the wording may change between releases. */
CLFILTER_API clfilterStatus clfilterDescribePlan(clfilterPlan plan, cl_device_id device, size_t capacity, char* text,
                                                 size_t* size);
/* The same as JSON, for programs to read. */
CLFILTER_API clfilterStatus clfilterGetPlanInfo(clfilterPlan plan, cl_device_id device, size_t capacity, char* json,
                                                size_t* size);

/* Safe from many threads at once. With a NULL scratch the plan keeps its own. `done` is optional, covers all the work
 * and is the caller's to release. A refused call has enqueued nothing. */
CLFILTER_API clfilterStatus clfilterEnqueueTransform(clfilterPlan plan, cl_command_queue queue, cl_uint numInputs,
                                                     const clfilterBuffer* inputs, cl_uint numOutputs,
                                                     const clfilterBuffer* outputs, cl_mem scratch,
                                                     cl_uint numWaitEvents, const cl_event* waitEvents, cl_event* done);

/* ---- Profiling. With the plan option "profile" on, a queue made without CL_QUEUE_PROFILING_ENABLE is refused with
 * CL_PROFILING_INFO_NOT_AVAILABLE. ---- */

/* One kernel on one device. It comes in arrays, so it never grows. */
typedef struct {
  cl_device_id device;
  cl_uint pass;    /* the first that launches it, from 1, as clfilterDescribePlan counts */
  char kernel[52]; /* its name, for people to read */
  cl_ulong count;
  double minMs, meanMs, maxMs;
} clfilterKernelTimes;

/* Covers the launches that have finished since the plan was last changed or reset, and waits for none. */
CLFILTER_API clfilterStatus clfilterGetProfile(clfilterPlan plan, size_t capacity, clfilterKernelTimes* kernels,
                                               size_t* count);
CLFILTER_API clfilterStatus clfilterResetProfile(clfilterPlan plan);

/* ---- The device pool. All its calls are safe from many threads. ---- */

/* `0, NULL` means every device of every platform. All start enabled. */
CLFILTER_API clfilterStatus clfilterCreatePool(cl_uint numDevices, const cl_device_id* devices, clfilterPool* pool);
/* Leases that are out stay valid. */
CLFILTER_API clfilterStatus clfilterDestroyPool(clfilterPool pool);

CLFILTER_API clfilterStatus clfilterGetPoolDevices(clfilterPool pool, size_t capacity, cl_device_id* devices,
                                                   size_t* count);
/* The enabled devices that work, best score first. */
CLFILTER_API clfilterStatus clfilterGetPoolRanking(clfilterPool pool, size_t capacity, cl_device_id* devices,
                                                   size_t* count);

/* Each device has a context of its own, which is the pool's to release. */
CLFILTER_API clfilterStatus clfilterGetPoolContext(clfilterPool pool, cl_device_id device, cl_context* context);

CLFILTER_API clfilterStatus clfilterSetPoolEnabled(clfilterPool pool, cl_device_id device, cl_bool enabled);
CLFILTER_API clfilterStatus clfilterGetPoolEnabled(clfilterPool pool, cl_device_id device, cl_bool* enabled);

/* A time, so less is better. Unless it was set, it is the milliseconds of a short benchmark, which runs when the score
 * is first needed and is kept in the disk cache; infinite if the device fails that. */
CLFILTER_API clfilterStatus clfilterSetPoolScore(clfilterPool pool, cl_device_id device, double score);
CLFILTER_API clfilterStatus clfilterGetPoolScore(clfilterPool pool, cl_device_id device, double* score);

/* A NULL device means the enabled one with the least score x (1 + its leases). The queue is in order, has profiling on,
 * and is the pool's to release. */
CLFILTER_API clfilterStatus clfilterAcquireLease(clfilterPool pool, cl_device_id device, clfilterLease* lease,
                                                 cl_command_queue* queue);
/* Does not wait for the queue's work. */
CLFILTER_API clfilterStatus clfilterReleaseLease(clfilterLease lease);

/* ---- Arrays of any size on the host ---- */

/* Moves `bytes` bytes, which lie `offset` bytes from an array's element 0: those of an input to `tile`, and those of an
 * output from it. Many threads call it at once. Any status but CLFILTER_SUCCESS ends the run, which returns it. */
typedef clfilterStatus(CL_CALLBACK* clfilterTransfer)(void* data, cl_long offset, size_t bytes, void* tile);

/* `data` is the first argument of `transfer`, or without one, the address of element 0. */
typedef struct {
  void* data;
  clfilterTransfer transfer;
} clfilterHostArray;

/* Called on the thread that began the run, with the share that is done, from 0 to 1. CL_FALSE cancels. */
typedef cl_bool(CL_CALLBACK* clfilterProgress)(void* user, double done);

/* Runs the plan in tiles, and returns when the outputs are complete. The tiles go to the pool's enabled devices, or
 * with a NULL pool to those that the plan is baked for, or else to all of its context. `memory` bounds the bytes that
 * the run takes on the host and the devices together; with 0, only the devices bound it. `progress` may be NULL. */
CLFILTER_API clfilterStatus clfilterRunTiled(clfilterPlan plan, clfilterPool pool, cl_uint numInputs,
                                             const clfilterHostArray* inputs, cl_uint numOutputs,
                                             const clfilterHostArray* outputs, size_t memory, clfilterProgress progress,
                                             void* user);

/* A box of an array, and the place in a tile that holds it. Each list runs over batch, z, y, x and channel. */
typedef struct {
  size_t start[5], size[5];
  cl_long strides[5]; /* of the tile, in elements */
  void* tile;         /* the box's first element */
} clfilterBox;

/* As clfilterHostArray, but `transfer` moves a box at a time, which suits arrays that are stored in chunks. */
typedef struct {
  void* data;
  clfilterStatus(CL_CALLBACK* transfer)(void* data, const clfilterBox* box);
} clfilterBoxArray;

CLFILTER_API clfilterStatus clfilterRunTiledByBoxes(clfilterPlan plan, clfilterPool pool, cl_uint numInputs,
                                                    const clfilterBoxArray* inputs, cl_uint numOutputs,
                                                    const clfilterBoxArray* outputs, size_t memory,
                                                    clfilterProgress progress, void* user);

/* For a caller that cuts arrays itself: how far from its own place an element of an output reads the inputs, along
 * batch, z, y, x and channel. Where the arrays cannot be cut so, it is the first input's length. */
CLFILTER_API clfilterStatus clfilterGetHalo(clfilterPlan plan, size_t halo[5]);

/* ---- Tuning: the winners that bakes with the effort "measure" have found, which all later bakes use ---- */

/* Versioned JSON with the winners of every device. */
CLFILTER_API clfilterStatus clfilterExportTuning(size_t capacity, char* json, size_t* size);
/* Replaces those for the same device and problem. A text with a fault changes nothing. */
CLFILTER_API clfilterStatus clfilterImportTuning(const char* json);
CLFILTER_API clfilterStatus clfilterClearTuning(void);

/* ---- The library ---- */

/* JSON: every filter with its help and parameters. */
CLFILTER_API clfilterStatus clfilterGetCatalogue(size_t capacity, char* json, size_t* size);

/* JSON: the disk cache's directory, limit and entries. */
CLFILTER_API clfilterStatus clfilterGetCacheInfo(size_t capacity, char* json, size_t* size);
CLFILTER_API clfilterStatus clfilterClearCache(void);

/* "major.minor.patch" of the library that is loaded. */
CLFILTER_API const char* clfilterVersion(void);

/* The name of one of our statuses or of an OpenCL error. */
CLFILTER_API const char* clfilterStatusName(clfilterStatus status);

/* This thread's last failure: what was wrong and what would be right. Valid until its next failure. */
CLFILTER_API const char* clfilterLastError(void);

#ifdef __cplusplus
}
#endif

#endif
