# Installs the library, its headers, and the files through which CMake and pkg-config find them.
include(CMakePackageConfigHelpers)

install(TARGETS clfilter EXPORT clfilterTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/clfilter TYPE INCLUDE PATTERN "mpi*" EXCLUDE)
if(PROJECT_IS_TOP_LEVEL)
  install(FILES LICENSE README.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC)
  install(DIRECTORY client/examples DESTINATION ${CMAKE_INSTALL_DOCDIR}/client
    PATTERN CMakeLists.txt EXCLUDE PATTERN __pycache__ EXCLUDE)
  # The gallery's pictures have their credits there.
  install(FILES client/samples/CREDITS.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/client/samples)
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/clfilter)
install(EXPORT clfilterTargets NAMESPACE clfilter:: DESTINATION ${package_dir})
configure_file(cmake/clfilterConfig.cmake.in package/clfilterConfig.cmake @ONLY)
write_basic_package_version_file(package/clfilterConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/clfilterConfig.cmake
  ${PROJECT_BINARY_DIR}/package/clfilterConfigVersion.cmake DESTINATION ${package_dir})

# Only one kind of library is installed, so a static one lists its needs where a plain --libs finds them.
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_requires OpenCL)
set(pc_libs -lclfilter)
if(CLFILTER_STATIC)
  string(APPEND pc_requires " fmt")
  list(JOIN CLFILTER_CXX_RUNTIME " -l" runtime)
  string(APPEND pc_libs " -l${runtime} -pthread")
endif()
configure_file(cmake/clfilter.pc.in package/clfilter.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/clfilter.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET clfilter_mpi)
  install(TARGETS clfilter_mpi EXPORT clfilterTargets)
  install(FILES include/clfilter/mpi.h include/clfilter/mpi.hpp include/clfilter/mpi_types.h
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clfilter)
  configure_file(cmake/clfilter_mpi.pc.in package/clfilter_mpi.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/clfilter_mpi.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
