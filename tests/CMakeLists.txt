find_package(GTest CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3)

# Every .cpp file below here joins one executable, except those in a folder with a CMakeLists.txt of its own.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
foreach(folder IN LISTS folders ITEMS reference support)
  list(FILTER sources EXCLUDE REGEX "^${folder}/")
endforeach()

set(CLFILTER_TEST_FOLDERS "" CACHE STRING "The folders of tests/ to build; by default all")
if(CLFILTER_TEST_FOLDERS)
  list(JOIN CLFILTER_TEST_FOLDERS "|" chosen)
  list(FILTER sources INCLUDE REGEX "^(${chosen})/")
  list(FILTER folders INCLUDE REGEX "^(${chosen})$")
endif()

# The references and the harness hold the loops over elements, and are the only test code worth optimising.
file(GLOB support_sources CONFIGURE_DEPENDS reference/*.cpp support/*.cpp support/inside/*.cpp)
add_library(clfilter_test_support OBJECT ${support_sources})
target_include_directories(clfilter_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(clfilter_test_support PRIVATE ${PROJECT_SOURCE_DIR}/library)
target_link_libraries(clfilter_test_support PUBLIC OpenCL::OpenCL fmt::fmt GTest::gmock PkgConfig::FFTW)
target_compile_options(clfilter_test_support PRIVATE $<$<CONFIG:Release>:-O1>)
set(path_definitions CLFILTER_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CLFILTER_BUILD_DIR="${PROJECT_BINARY_DIR}")
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS "${path_definitions}")
clfilter_unit_per_folder(clfilter_test_support)

add_executable(clfilter_tests ${sources})
target_link_libraries(clfilter_tests PRIVATE clfilter_objects clfilter_test_support)
target_compile_options(clfilter_tests PRIVATE -O0)
# Saves more than half the time of compiling a test.
target_precompile_headers(clfilter_tests PRIVATE <gmock/gmock.h> <fmt/format.h>)
clfilter_unit_per_folder(clfilter_tests)

# PoCL takes a second to read its library of functions for each new context, so tests share processes.
function(add_shards name shards filter)
  foreach(shard RANGE 1 ${shards})
    math(EXPR index "${shard} - 1")
    add_test(NAME ${name}.${shard} COMMAND clfilter_tests --gtest_filter=${filter})
    set_tests_properties(${name}.${shard} PROPERTIES
      TIMEOUT 1200 COST 1 ENVIRONMENT "GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${index};${ARGN}")
  endforeach()
endfunction()
# Shards differ much in length, so it takes more of them to keep many cores busy.
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set(shards 12)
if(cores GREATER 8)
  set(shards 32)
endif()
add_shards(Shard ${shards} -*_gpu*:*Oclgrind*)
add_shards(GpuSchedules 6 *_gpu*-*Oclgrind* CLFILTER_TEST_UNOPTIMISED=1)
add_shards(Oclgrind 4 *Oclgrind*)

foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
