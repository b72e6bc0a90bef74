if(NOT TARGET clfilter_clfft)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(clfilter_clfft_tests OBJECT ${sources})
target_include_directories(clfilter_clfft_tests PRIVATE ..)
target_link_libraries(clfilter_clfft_tests PRIVATE clfilter_clfft_objects GTest::gmock)
target_compile_options(clfilter_clfft_tests PRIVATE -O0)
clfilter_unit_per_folder(clfilter_clfft_tests)
target_link_libraries(clfilter_tests PRIVATE clfilter_clfft_tests clfilter_clfft_objects)

set(caches ${PROJECT_BINARY_DIR}/tests/caches)
set(environment FOLDER=$<TARGET_FILE_DIR:clfilter_clfft> CC=${CMAKE_C_COMPILER} CLFILTER_CACHE=off
  XDG_CACHE_HOME=${caches} POCL_CACHE_DIR=${caches}/pocl CUDA_CACHE_PATH=${caches}/nvidia)
foreach(check interface client gpyfft)
  add_test(NAME Clfft.${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${check})
  set_tests_properties(Clfft.${check} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 1200)
endforeach()
