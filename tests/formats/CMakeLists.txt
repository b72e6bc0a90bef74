if(NOT TARGET clfilter_client)
  return()
endif()

add_executable(clfilter_copy_array copy_array.cpp)
target_link_libraries(clfilter_copy_array PRIVATE clfilter_client_files)

if(DEFINED ENV{CLFILTER_TEST_PYTHON})
  set(python $ENV{CLFILTER_TEST_PYTHON})
else()
  find_program(python python3 HINTS ${PROJECT_BINARY_DIR}/venv/bin NO_CACHE)
endif()
file(STRINGS requirements.txt modules)
execute_process(
  COMMAND ${python} -c "import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))"
    ${modules}
  RESULT_VARIABLE lacks_modules)
get_target_property(built clfilter_client_files COMPILE_DEFINITIONS)
set(caches ${PROJECT_BINARY_DIR}/tests/caches)
set(environment CLFILTER_PROGRAMS=$<TARGET_FILE_DIR:clfilter_client> PYTHONDONTWRITEBYTECODE=1
  PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 OPENBLAS_NUM_THREADS=1  CLFILTER_CACHE=off POCL_CACHE_DIR=${caches}/pocl CUDA_CACHE_PATH=${caches}/nvidia)

# After the name come the libraries that the client must have. Without them, ctest lists the test as not run.
function(add_format_test name)
  set(disabled ${lacks_modules})
  foreach(library IN LISTS ARGN)
    if(NOT CLFILTER_HAVE_${library}=1 IN_LIST built)
      set(disabled ON)
    endif()
  endforeach()
  add_test(NAME Formats.${name} COMMAND ${python} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(Formats.${name} PROPERTIES TIMEOUT 600 DISABLED "$<BOOL:${disabled}>" ENVIRONMENT "${environment}")
endfunction()

add_format_test(tiff LIBTIFF OPENJPEG)
add_format_test(hdf5 HDF5)
add_format_test(fits CFITSIO)
add_format_test(runs LIBTIFF HDF5 CFITSIO VIPS)
