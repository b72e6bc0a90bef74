if(NOT TARGET clfilter_client_files)
  return()
endif()

add_library(clfilter_fuzz_targets OBJECT targets.cpp)
target_include_directories(clfilter_fuzz_targets PRIVATE ..)
target_link_libraries(clfilter_fuzz_targets PRIVATE clfilter_objects clfilter_client_files)
target_compile_options(clfilter_fuzz_targets PRIVATE -O0)

target_sources(clfilter_tests PRIVATE fuzz_test.cpp)
target_link_libraries(clfilter_tests PRIVATE clfilter_fuzz_targets)

# Needs clang, and the flags that `./run fuzz` gives.
add_executable(clfilter_fuzz EXCLUDE_FROM_ALL fuzzer.cpp ../support/files.cpp ../support/paths.cpp)
target_include_directories(clfilter_fuzz PRIVATE ..)
target_compile_definitions(clfilter_fuzz PRIVATE ${path_definitions})
target_link_libraries(clfilter_fuzz PRIVATE clfilter_fuzz_targets clfilter_objects clfilter_client_files)
target_link_options(clfilter_fuzz PRIVATE -fsanitize=fuzzer)
