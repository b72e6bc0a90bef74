# python/ is a project of its own, which pip builds.
if(CLFILTER_BUILD_CLFFT)
  add_subdirectory(clfft)
endif()
if(CLFILTER_WITH_FORTRAN AND CMAKE_Fortran_COMPILER)
  add_subdirectory(fortran)
endif()
