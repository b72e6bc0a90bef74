! clfilter.h as it is: its names, its order of axes, indices from 0, and texts that end in c_null_char. A handle is a
! c_ptr, and an argument that may be NULL is optional.
module clfilter_c
  use, intrinsic :: iso_c_binding
  use clfilter_constants
  implicit none

  type, bind(C) :: clfilterLayout
    integer(c_size_t) :: structSize
    integer(c_int) :: type, rank
    integer(c_size_t) :: shape(3), channels, batch
    integer(c_int64_t) :: strides(3), channelStride, batchStride
    integer(c_int) :: flags
    real(c_double) :: white
  end type

  type, bind(C) :: clfilterBuffer
    type(c_ptr) :: memory
    integer(c_size_t) :: offset
  end type

  type, bind(C) :: clfilterParameter
    type(c_ptr) :: name
    integer(c_size_t) :: count
    type(c_ptr) :: numbers, text
  end type

  type, bind(C) :: clfilterKernelTimes
    type(c_ptr) :: device
    integer(c_int) :: pass
    character(kind=c_char) :: kernel(52)
    integer(c_int64_t) :: count
    real(c_double) :: minMs, meanMs, maxMs
  end type

  type, bind(C) :: clfilterHostArray
    type(c_ptr) :: data
    type(c_funptr) :: transfer
  end type

  type, bind(C) :: clfilterBox
    integer(c_size_t) :: start(5), size(5)
    integer(c_int64_t) :: strides(5)
    type(c_ptr) :: tile
  end type

  type, bind(C) :: clfilterBoxArray
    type(c_ptr) :: data
    type(c_funptr) :: transfer
  end type

  interface
    integer(c_int) function clfilterResolveLayout(layout, resolved, bytes, offset) &
        bind(C, name="clfilterResolveLayout")
      import
      type(clfilterLayout), intent(in) :: layout
      type(clfilterLayout), intent(inout), optional :: resolved
      integer(c_size_t), intent(out), optional :: bytes, offset
    end function

    integer(c_int) function clfilterCreatePlan(context, plan) bind(C, name="clfilterCreatePlan")
      import
      type(c_ptr), value :: context
      type(c_ptr), intent(out) :: plan
    end function

    integer(c_int) function clfilterCopyPlan(plan, context, copy) bind(C, name="clfilterCopyPlan")
      import
      type(c_ptr), value :: plan, context
      type(c_ptr), intent(out) :: copy
    end function

    integer(c_int) function clfilterDestroyPlan(plan) bind(C, name="clfilterDestroyPlan")
      import
      type(c_ptr), value :: plan
    end function

    integer(c_int) function clfilterAddInput(plan, layout, value) bind(C, name="clfilterAddInput")
      import
      type(c_ptr), value :: plan
      type(clfilterLayout), intent(in) :: layout
      integer(c_int), intent(out) :: value
    end function

    integer(c_int) function clfilterAddStage(plan, filter, numInputs, inputs, numParameters, parameters, result) &
        bind(C, name="clfilterAddStage")
      import
      type(c_ptr), value :: plan
      character(kind=c_char), intent(in) :: filter(*)
      integer(c_int), value :: numInputs, numParameters
      integer(c_int), intent(in) :: inputs(*)
      type(clfilterParameter), intent(in) :: parameters(*)
      integer(c_int), intent(out) :: result
    end function

    integer(c_int) function clfilterAddPipeline(plan, text, numInputs, inputs, result) &
        bind(C, name="clfilterAddPipeline")
      import
      type(c_ptr), value :: plan
      character(kind=c_char), intent(in) :: text(*)
      integer(c_int), value :: numInputs
      integer(c_int), intent(in) :: inputs(*)
      integer(c_int), intent(out) :: result
    end function

    integer(c_int) function clfilterBeginLoop(plan, numCarried, initial, carried) bind(C, name="clfilterBeginLoop")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: numCarried
      integer(c_int), intent(in) :: initial(*)
      integer(c_int), intent(out) :: carried(*)
    end function

    integer(c_int) function clfilterEndLoop(plan, numCarried, next, count, until, stage) &
        bind(C, name="clfilterEndLoop")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: numCarried
      integer(c_int), intent(in) :: next(*)
      integer(c_size_t), value :: count
      integer(c_int), intent(in), optional :: until
      integer(c_int), intent(out) :: stage
    end function

    integer(c_int) function clfilterAddOutput(plan, value, layout) bind(C, name="clfilterAddOutput")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: value
      type(clfilterLayout), intent(in), optional :: layout
    end function

    integer(c_int) function clfilterSetInPlace(plan, output, input) bind(C, name="clfilterSetInPlace")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: output, input
    end function

    integer(c_int) function clfilterGetInputs(plan, capacity, values, count) bind(C, name="clfilterGetInputs")
      import
      type(c_ptr), value :: plan
      integer(c_size_t), value :: capacity
      integer(c_int), intent(out), optional :: values(*)
      integer(c_size_t), intent(out), optional :: count
    end function

    integer(c_int) function clfilterGetOutputs(plan, capacity, values, count) bind(C, name="clfilterGetOutputs")
      import
      type(c_ptr), value :: plan
      integer(c_size_t), value :: capacity
      integer(c_int), intent(out), optional :: values(*)
      integer(c_size_t), intent(out), optional :: count
    end function

    integer(c_int) function clfilterFindValue(plan, name, value) bind(C, name="clfilterFindValue")
      import
      type(c_ptr), value :: plan
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), intent(out) :: value
    end function

    integer(c_int) function clfilterGetValueLayout(plan, value, layout) bind(C, name="clfilterGetValueLayout")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: value
      type(clfilterLayout), intent(inout) :: layout
    end function

    integer(c_int) function clfilterGetOutputLayout(plan, output, layout) bind(C, name="clfilterGetOutputLayout")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: output
      type(clfilterLayout), intent(inout) :: layout
    end function

    integer(c_int) function clfilterGetValueColumns(plan, value, capacity, text, size) &
        bind(C, name="clfilterGetValueColumns")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: value
      integer(c_size_t), value :: capacity
      character(kind=c_char), intent(out), optional :: text(*)
      integer(c_size_t), intent(out), optional :: size
    end function

    integer(c_int) function clfilterSetInputLayouts(plan, count, inputs, layouts) &
        bind(C, name="clfilterSetInputLayouts")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: count
      integer(c_int), intent(in) :: inputs(*)
      type(c_ptr), intent(in) :: layouts(*)
    end function

    integer(c_int) function clfilterSetOutputLayout(plan, output, layout) bind(C, name="clfilterSetOutputLayout")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: output
      type(clfilterLayout), intent(in), optional :: layout
    end function

    integer(c_int) function clfilterGetStageNumbers(plan, stage, name, capacity, numbers, count) &
        bind(C, name="clfilterGetStageNumbers")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: stage
      character(kind=c_char), intent(in) :: name(*)
      integer(c_size_t), value :: capacity
      real(c_double), intent(out), optional :: numbers(*)
      integer(c_size_t), intent(out), optional :: count
    end function

    integer(c_int) function clfilterGetStageText(plan, stage, name, capacity, text, size) &
        bind(C, name="clfilterGetStageText")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: stage
      character(kind=c_char), intent(in) :: name(*)
      integer(c_size_t), value :: capacity
      character(kind=c_char), intent(out), optional :: text(*)
      integer(c_size_t), intent(out), optional :: size
    end function

    integer(c_int) function clfilterSetStageParameters(plan, stage, numParameters, parameters) &
        bind(C, name="clfilterSetStageParameters")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: stage, numParameters
      type(clfilterParameter), intent(in) :: parameters(*)
    end function

    integer(c_int) function clfilterAddConstant(plan, name, value) bind(C, name="clfilterAddConstant")
      import
      type(c_ptr), value :: plan
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: value
    end function

    integer(c_int) function clfilterSetConstant(plan, name, value) bind(C, name="clfilterSetConstant")
      import
      type(c_ptr), value :: plan
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: value
    end function

    integer(c_int) function clfilterGetConstant(plan, name, value) bind(C, name="clfilterGetConstant")
      import
      type(c_ptr), value :: plan
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(out) :: value
    end function

    integer(c_int) function clfilterSetPlanOption(plan, name, value) bind(C, name="clfilterSetPlanOption")
      import
      type(c_ptr), value :: plan
      character(kind=c_char), intent(in) :: name(*), value(*)
    end function

    integer(c_int) function clfilterGetPlanOption(plan, name, capacity, value, size) &
        bind(C, name="clfilterGetPlanOption")
      import
      type(c_ptr), value :: plan
      character(kind=c_char), intent(in) :: name(*)
      integer(c_size_t), value :: capacity
      character(kind=c_char), intent(out), optional :: value(*)
      integer(c_size_t), intent(out), optional :: size
    end function

    integer(c_int) function clfilterSavePlan(plan, capacity, json, size) bind(C, name="clfilterSavePlan")
      import
      type(c_ptr), value :: plan
      integer(c_size_t), value :: capacity
      character(kind=c_char), intent(out), optional :: json(*)
      integer(c_size_t), intent(out), optional :: size
    end function

    integer(c_int) function clfilterLoadPlan(context, json, flags, plan) bind(C, name="clfilterLoadPlan")
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: json(*)
      integer(c_int), value :: flags
      type(c_ptr), intent(out) :: plan
    end function

    integer(c_int) function clfilterBakePlan(plan, numQueues, queues) bind(C, name="clfilterBakePlan")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: numQueues
      type(c_ptr), intent(in), optional :: queues(*)
    end function

    integer(c_int) function clfilterBakePlanForDevices(plan, numDevices, devices) &
        bind(C, name="clfilterBakePlanForDevices")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: numDevices
      type(c_ptr), intent(in), optional :: devices(*)
    end function

    integer(c_int) function clfilterGetBakedDevices(plan, capacity, devices, count) &
        bind(C, name="clfilterGetBakedDevices")
      import
      type(c_ptr), value :: plan
      integer(c_size_t), value :: capacity
      type(c_ptr), intent(out), optional :: devices(*)
      integer(c_size_t), intent(out), optional :: count
    end function

    integer(c_int) function clfilterGetScratchSize(plan, device, bytes) bind(C, name="clfilterGetScratchSize")
      import
      type(c_ptr), value :: plan, device
      integer(c_size_t), intent(out) :: bytes
    end function

    integer(c_int) function clfilterDescribePlan(plan, device, capacity, text, size) &
        bind(C, name="clfilterDescribePlan")
      import
      type(c_ptr), value :: plan, device
      integer(c_size_t), value :: capacity
      character(kind=c_char), intent(out), optional :: text(*)
      integer(c_size_t), intent(out), optional :: size
    end function

    integer(c_int) function clfilterGetPlanInfo(plan, device, capacity, json, size) &
        bind(C, name="clfilterGetPlanInfo")
      import
      type(c_ptr), value :: plan, device
      integer(c_size_t), value :: capacity
      character(kind=c_char), intent(out), optional :: json(*)
      integer(c_size_t), intent(out), optional :: size
    end function

    integer(c_int) function clfilterEnqueueTransform(plan, queue, numInputs, inputs, numOutputs, outputs, scratch, &
        numWaitEvents, waitEvents, done) bind(C, name="clfilterEnqueueTransform")
      import
      type(c_ptr), value :: plan, queue, scratch
      integer(c_int), value :: numInputs, numOutputs, numWaitEvents
      type(clfilterBuffer), intent(in) :: inputs(*), outputs(*)
      type(c_ptr), intent(in), optional :: waitEvents(*)
      type(c_ptr), intent(out), optional :: done
    end function

    integer(c_int) function clfilterGetProfile(plan, capacity, kernels, count) bind(C, name="clfilterGetProfile")
      import
      type(c_ptr), value :: plan
      integer(c_size_t), value :: capacity
      type(clfilterKernelTimes), intent(out), optional :: kernels(*)
      integer(c_size_t), intent(out), optional :: count
    end function

    integer(c_int) function clfilterResetProfile(plan) bind(C, name="clfilterResetProfile")
      import
      type(c_ptr), value :: plan
    end function

    integer(c_int) function clfilterCreatePool(numDevices, devices, pool) bind(C, name="clfilterCreatePool")
      import
      integer(c_int), value :: numDevices
      type(c_ptr), intent(in), optional :: devices(*)
      type(c_ptr), intent(out) :: pool
    end function

    integer(c_int) function clfilterDestroyPool(pool) bind(C, name="clfilterDestroyPool")
      import
      type(c_ptr), value :: pool
    end function

    integer(c_int) function clfilterGetPoolDevices(pool, capacity, devices, count) &
        bind(C, name="clfilterGetPoolDevices")
      import
      type(c_ptr), value :: pool
      integer(c_size_t), value :: capacity
      type(c_ptr), intent(out), optional :: devices(*)
      integer(c_size_t), intent(out), optional :: count
    end function

    integer(c_int) function clfilterGetPoolRanking(pool, capacity, devices, count) &
        bind(C, name="clfilterGetPoolRanking")
      import
      type(c_ptr), value :: pool
      integer(c_size_t), value :: capacity
      type(c_ptr), intent(out), optional :: devices(*)
      integer(c_size_t), intent(out), optional :: count
    end function

    integer(c_int) function clfilterGetPoolContext(pool, device, context) bind(C, name="clfilterGetPoolContext")
      import
      type(c_ptr), value :: pool, device
      type(c_ptr), intent(out) :: context
    end function

    integer(c_int) function clfilterSetPoolEnabled(pool, device, enabled) bind(C, name="clfilterSetPoolEnabled")
      import
      type(c_ptr), value :: pool, device
      integer(c_int), value :: enabled
    end function

    integer(c_int) function clfilterGetPoolEnabled(pool, device, enabled) bind(C, name="clfilterGetPoolEnabled")
      import
      type(c_ptr), value :: pool, device
      integer(c_int), intent(out) :: enabled
    end function

    integer(c_int) function clfilterSetPoolScore(pool, device, score) bind(C, name="clfilterSetPoolScore")
      import
      type(c_ptr), value :: pool, device
      real(c_double), value :: score
    end function

    integer(c_int) function clfilterGetPoolScore(pool, device, score) bind(C, name="clfilterGetPoolScore")
      import
      type(c_ptr), value :: pool, device
      real(c_double), intent(out) :: score
    end function

    integer(c_int) function clfilterAcquireLease(pool, device, lease, queue) bind(C, name="clfilterAcquireLease")
      import
      type(c_ptr), value :: pool, device
      type(c_ptr), intent(out) :: lease, queue
    end function

    integer(c_int) function clfilterReleaseLease(lease) bind(C, name="clfilterReleaseLease")
      import
      type(c_ptr), value :: lease
    end function

    integer(c_int) function clfilterRunTiled(plan, pool, numInputs, inputs, numOutputs, outputs, memory, progress, &
        user) bind(C, name="clfilterRunTiled")
      import
      type(c_ptr), value :: plan, pool, user
      integer(c_int), value :: numInputs, numOutputs
      type(clfilterHostArray), intent(in) :: inputs(*), outputs(*)
      integer(c_size_t), value :: memory
      type(c_funptr), value :: progress
    end function

    integer(c_int) function clfilterRunTiledByBoxes(plan, pool, numInputs, inputs, numOutputs, outputs, memory, &
        progress, user) bind(C, name="clfilterRunTiledByBoxes")
      import
      type(c_ptr), value :: plan, pool, user
      integer(c_int), value :: numInputs, numOutputs
      type(clfilterBoxArray), intent(in) :: inputs(*), outputs(*)
      integer(c_size_t), value :: memory
      type(c_funptr), value :: progress
    end function

    integer(c_int) function clfilterGetHalo(plan, halo) bind(C, name="clfilterGetHalo")
      import
      type(c_ptr), value :: plan
      integer(c_size_t), intent(out) :: halo(5)
    end function

    integer(c_int) function clfilterExportTuning(capacity, json, size) bind(C, name="clfilterExportTuning")
      import
      integer(c_size_t), value :: capacity
      character(kind=c_char), intent(out), optional :: json(*)
      integer(c_size_t), intent(out), optional :: size
    end function

    integer(c_int) function clfilterImportTuning(json) bind(C, name="clfilterImportTuning")
      import
      character(kind=c_char), intent(in) :: json(*)
    end function

    integer(c_int) function clfilterClearTuning() bind(C, name="clfilterClearTuning")
      import
    end function

    integer(c_int) function clfilterGetCatalogue(capacity, json, size) bind(C, name="clfilterGetCatalogue")
      import
      integer(c_size_t), value :: capacity
      character(kind=c_char), intent(out), optional :: json(*)
      integer(c_size_t), intent(out), optional :: size
    end function

    integer(c_int) function clfilterGetCacheInfo(capacity, json, size) bind(C, name="clfilterGetCacheInfo")
      import
      integer(c_size_t), value :: capacity
      character(kind=c_char), intent(out), optional :: json(*)
      integer(c_size_t), intent(out), optional :: size
    end function

    integer(c_int) function clfilterClearCache() bind(C, name="clfilterClearCache")
      import
    end function

    type(c_ptr) function clfilterVersion() bind(C, name="clfilterVersion")
      import
    end function

    type(c_ptr) function clfilterStatusName(status) bind(C, name="clfilterStatusName")
      import
      integer(c_int), value :: status
    end function

    type(c_ptr) function clfilterLastError() bind(C, name="clfilterLastError")
      import
    end function
  end interface
end module
