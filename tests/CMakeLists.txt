find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Every .cpp file below here joins one executable, except those in a folder with a CMakeLists.txt of its own.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
foreach(folder IN LISTS folders)
  list(FILTER sources EXCLUDE REGEX "^${folder}/")
endforeach()

add_executable(clfilter_tests ${sources})
target_include_directories(clfilter_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(clfilter_tests PRIVATE clfilter_objects GTest::gmock)
target_compile_options(clfilter_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(clfilter_tests PRIVATE
  CLFILTER_CLIENT_PATH="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/clfilter"
  CLFILTER_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  CLFILTER_TEST_CACHES="${CMAKE_CURRENT_BINARY_DIR}/caches")
# Saves more than half the time of compiling a test.
target_precompile_headers(clfilter_tests PRIVATE <gmock/gmock.h> <fmt/format.h>)
gtest_discover_tests(clfilter_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)

foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
