# python/ is a project of its own, which pip builds.
if(CLFILTER_BUILD_CLFFT)
  add_subdirectory(clfft)
endif()
