if(NOT TARGET clfilter_client)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(clfilter_client_tests OBJECT ${sources} ${PROJECT_SOURCE_DIR}/client/support/devices.cpp)
target_include_directories(clfilter_client_tests PRIVATE ..)
target_link_libraries(clfilter_client_tests PRIVATE clfilter_client_files GTest::gmock)
target_compile_definitions(clfilter_client_tests PRIVATE $<TARGET_PROPERTY:clfilter_client_files,COMPILE_DEFINITIONS>)
target_compile_options(clfilter_client_tests PRIVATE -O0)
clfilter_unit_per_folder(clfilter_client_tests)

target_link_libraries(clfilter_tests PRIVATE clfilter_client_tests)
add_dependencies(clfilter_tests clfilter_client clfilter_example_c clfilter_example_boost_compute)
