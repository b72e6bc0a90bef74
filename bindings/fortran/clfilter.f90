! All that a program needs. docs/fortran.md is its manual.
module clfilter
  use clfilter_buffers, only: clfilter_buffer
  use clfilter_c, only: clfilterKernelTimes
  use clfilter_constants
  use clfilter_devices, only: clfilter_device, clfilter_pool
  use clfilter_errors, only: clfilter_status_name
  use clfilter_layouts, only: clfilter_array, clfilter_layout
  use clfilter_library
  use clfilter_parameters, only: clfilter_parameter, clfilter_per_axis
  use clfilter_plans, only: clfilter_plan
  implicit none
end module
