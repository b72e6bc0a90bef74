if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# These work on the unpacked tarball.
set(checks find_package pkg_config)
if(NOT CLFILTER_STATIC)
  list(APPEND checks exports)
endif()
if(CLFILTER_BUILD_CLIENT)
  list(APPEND checks client)
endif()
if(TARGET clfilter_mpi)
  list(APPEND checks mpi)
endif()
if(TARGET clfilter_clfft)
  list(APPEND checks clfft)
endif()
if(TARGET clfilter_fortran)
  list(APPEND checks fortran)
endif()

set(caches ${PROJECT_BINARY_DIR}/tests/caches)
set(environment
  CMAKE=${CMAKE_COMMAND} CPACK=${CMAKE_CPACK_COMMAND} CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER}
  FC=${CMAKE_Fortran_COMPILER}
  "CFLAGS=${CMAKE_C_FLAGS}" BUILD=${PROJECT_BINARY_DIR} BINDIR=${CMAKE_INSTALL_BINDIR} LIBDIR=${CMAKE_INSTALL_LIBDIR}
  VERSION=${PROJECT_VERSION} CLFILTER_CACHE=off POCL_CACHE_DIR=${caches}/pocl CUDA_CACHE_PATH=${caches}/nvidia)
foreach(check IN LISTS checks ITEMS tarball debian fetch_content)
  add_test(NAME Package.${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${check})
  set_tests_properties(Package.${check} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endforeach()
list(TRANSFORM checks PREPEND Package.)
set_tests_properties(${checks} PROPERTIES FIXTURES_REQUIRED installation)
set_tests_properties(Package.tarball PROPERTIES FIXTURES_SETUP installation)
# Both have CPack write the build's install manifest.
set_tests_properties(Package.tarball Package.debian PROPERTIES RESOURCE_LOCK cpack)
# It compiles the library again, so it starts first.
set_tests_properties(Package.fetch_content PROPERTIES COST 2)
