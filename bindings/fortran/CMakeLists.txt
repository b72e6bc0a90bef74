# The project's warnings are in the words of C compilers.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
add_compile_options("$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018;-Wall;-Wextra;$<$<BOOL:${CLFILTER_WERROR}>:-Werror>>")

# The libraries are static, since what a Fortran compiler makes suits only programs of the same compiler.
set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)
set(installed_modules ${CMAKE_INSTALL_LIBDIR}/clfilter/fortran)
function(add_fortran_library name base)
  add_library(clfilter_${name} STATIC ${ARGN})
  add_library(clfilter::${name} ALIAS clfilter_${name})
  set_target_properties(clfilter_${name} PROPERTIES
    EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON Fortran_MODULE_DIRECTORY ${modules})
  target_include_directories(clfilter_${name} PUBLIC $<BUILD_INTERFACE:${modules}>)
  target_link_libraries(clfilter_${name} PUBLIC ${base})
  install(TARGETS clfilter_${name} EXPORT clfilterTargets INCLUDES DESTINATION ${installed_modules})
  install(FILES ${ARGN} DESTINATION ${CMAKE_INSTALL_DATADIR}/clfilter/fortran)
  list(JOIN base " " pc_requires)
  configure_file(fortran.pc.in clfilter_${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/clfilter_${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

add_fortran_library(fortran clfilter constants.f90 c.f90 opencl.f90 errors.f90 layouts.f90 parameters.f90 devices.f90
  buffers.f90 graphs.f90 plans.f90 library.f90 clfilter.f90)
if(TARGET clfilter_mpi)
  add_fortran_library(fortran_mpi "clfilter_fortran;clfilter_mpi" communicators.c mpi_c.f90 mpi.f90)
  target_link_libraries(clfilter_fortran_mpi PRIVATE $<BUILD_INTERFACE:MPI::MPI_CXX>)
endif()
install(DIRECTORY ${modules}/ DESTINATION ${installed_modules})

if(CLFILTER_BUILD_CLIENT)
  add_library(clfilter_poisson_problem OBJECT examples/poisson_problem.f90)
  add_executable(clfilter_example_poisson examples/poisson.f90)
  target_link_libraries(clfilter_example_poisson PRIVATE clfilter_poisson_problem clfilter_fortran)
  if(TARGET clfilter_fortran_mpi AND MPI_Fortran_HAVE_F08_MODULE)
    add_executable(clfilter_example_poisson_mpi examples/poisson_mpi.f90)
    target_link_libraries(clfilter_example_poisson_mpi PRIVATE
      clfilter_poisson_problem clfilter_fortran_mpi MPI::MPI_Fortran)
  endif()
endif()
