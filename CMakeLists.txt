cmake_minimum_required(VERSION 3.22)

include(cmake/ReadVersion.cmake)
project(clfilter VERSION ${version} DESCRIPTION "Image and volume filters as OpenCL plans" LANGUAGES C CXX)

option(CLFILTER_STATIC "Build a static library instead of a shared one" OFF)
option(CLFILTER_BUILD_CLIENT "Build the client, the examples and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(CLFILTER_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CLFILTER_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${CLFILTER_WERROR}>:-Werror>)
add_compile_definitions(CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)

include(GNUInstallDirs)
find_package(OpenCL REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(library)

# An installed program finds the library wherever the prefix is moved.
file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
list(APPEND CMAKE_INSTALL_RPATH "$ORIGIN/${lib_from_bin}")
if(CLFILTER_BUILD_CLIENT)
  add_subdirectory(client)
endif()
include(cmake/Install.cmake)
if(CLFILTER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
