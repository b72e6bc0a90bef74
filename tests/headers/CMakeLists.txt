# The C++ headers promise C++17 and no warnings, which the rest of the project would not show.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(clfilter_header_tests OBJECT ${sources})
set_target_properties(clfilter_header_tests PROPERTIES CXX_STANDARD 17)
target_include_directories(clfilter_header_tests PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(clfilter_header_tests PRIVATE OpenCL::OpenCL Boost::headers GTest::gmock)
target_compile_options(clfilter_header_tests PRIVATE -Wconversion -O0)

target_link_libraries(clfilter_tests PRIVATE clfilter_header_tests)
