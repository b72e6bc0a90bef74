# Each check works on an installation that was moved after it was made.
set(checks install find_package pkg_config)
if(NOT CLFILTER_STATIC)
  list(APPEND checks exports)
endif()
if(CLFILTER_BUILD_CLIENT)
  list(APPEND checks client)
endif()

set(environment
  CMAKE=${CMAKE_COMMAND} CC=${CMAKE_C_COMPILER} "CFLAGS=${CMAKE_C_FLAGS}" BUILD=${PROJECT_BINARY_DIR}
  BINDIR=${CMAKE_INSTALL_BINDIR} LIBDIR=${CMAKE_INSTALL_LIBDIR} VERSION=${PROJECT_VERSION})
foreach(check IN LISTS checks)
  add_test(NAME Package.${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${check})
  set(role FIXTURES_REQUIRED)
  if(check STREQUAL "install")
    set(role FIXTURES_SETUP)
  endif()
  set_tests_properties(Package.${check} PROPERTIES ${role} installation ENVIRONMENT "${environment}")
endforeach()
