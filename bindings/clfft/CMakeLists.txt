set(clfft_version 2.12.2)
set(library ${PROJECT_SOURCE_DIR}/library)

# The tests link these objects.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(clfilter_clfft_objects OBJECT ${sources})
target_include_directories(clfilter_clfft_objects PUBLIC include ${library} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(clfilter_clfft_objects PUBLIC OpenCL::OpenCL fmt::fmt Threads::Threads)

# It is shared even beside a static clfilter, since programs that are already linked look for it. Its own sources are
# small helpers that libclfilter does not export.
add_library(clfilter_clfft SHARED
  ${library}/runtime/last_error.cpp ${library}/runtime/scratch_pool.cpp ${library}/runtime/status.cpp)
add_library(clfilter::clfft ALIAS clfilter_clfft)
target_include_directories(clfilter_clfft INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(clfilter_clfft PRIVATE clfilter_clfft_objects clfilter)
set_target_properties(clfilter_clfft clfilter_clfft_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON UNITY_BUILD_BATCH_SIZE 0)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# The thread of a bake may still be returning from its notification when a program unloads the library.
target_link_options(clfilter_clfft PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(clfilter_clfft PROPERTIES
  OUTPUT_NAME clFFT EXPORT_NAME clFFT VERSION ${clfft_version} SOVERSION 2 LINK_DEPENDS ${exports}
  INSTALL_RPATH "$ORIGIN/../../..")

# A prefix of its own, where no loader, compiler or search for packages looks unless it is told to.
set(prefix ${CMAKE_INSTALL_LIBDIR}/clfilter/clfft)
install(TARGETS clfilter_clfft EXPORT clFFTTargets LIBRARY DESTINATION ${prefix}/lib INCLUDES DESTINATION ${prefix}/include)
install(DIRECTORY include DESTINATION ${prefix})
install(EXPORT clFFTTargets DESTINATION ${prefix}/lib/cmake/clFFT)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(clFFTConfigVersion.cmake VERSION ${clfft_version} COMPATIBILITY SameMajorVersion)
install(FILES clFFTConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/clFFTConfigVersion.cmake DESTINATION ${prefix}/lib/cmake/clFFT)
configure_file(clFFT.pc.in clFFT.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/clFFT.pc DESTINATION ${prefix}/lib/pkgconfig)
