add_executable(clfilter-enqueue-cost enqueue_cost.cpp)
# The library's calls must reach this program's wrappers of two OpenCL functions.
set_target_properties(clfilter-enqueue-cost PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(clfilter-enqueue-cost PRIVATE clfilter::clfilter ${CMAKE_DL_LIBS})
