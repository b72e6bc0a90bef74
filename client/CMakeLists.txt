option(CLFILTER_WITH_VIPS "Read and write PNG and JPEG, if libvips is found" ON)
option(CLFILTER_WITH_LIBTIFF "Read and write TIFF, if libtiff and pugixml are found" ON)
option(CLFILTER_WITH_OPENJPEG "Read JPEG 2000 in TIFF, if OpenJPEG is found" ON)
option(CLFILTER_WITH_HDF5 "Read and write HDF5 and NeXus, if the HDF5 library is found" ON)
option(CLFILTER_WITH_CFITSIO "Read and write FITS, if CFITSIO is found" ON)

# What the client shares with the benchmark and the examples.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(clfilter_client_support STATIC ${support_sources})
target_include_directories(clfilter_client_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(clfilter_client_support PUBLIC clfilter::clfilter Boost::headers fmt::fmt)
clfilter_unit_per_folder(clfilter_client_support)

# Apart from the commands, so that tests and examples can read files too.
file(GLOB file_sources CONFIGURE_DEPENDS files/*.cpp)
add_library(clfilter_client_files STATIC ${file_sources})
target_include_directories(clfilter_client_files PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(clfilter_client_files PUBLIC OpenCL::OpenCL Boost::headers fmt::fmt PRIVATE nlohmann_json::nlohmann_json)

# Adds files/NAME if the modules of pkg-config that follow are found, and says in CLFILTER_HAVE_NAME whether they are.
function(clfilter_optional_formats name formats)
  if(CLFILTER_WITH_${name} AND PKG_CONFIG_FOUND)
    pkg_check_modules(CLIENT_${name} QUIET IMPORTED_TARGET ${ARGN})
  endif()
  set(found 0)
  if(TARGET PkgConfig::CLIENT_${name})
    set(found 1)
    string(TOLOWER ${name} folder)
    file(GLOB sources CONFIGURE_DEPENDS files/${folder}/*.cpp)
    target_sources(clfilter_client_files PRIVATE ${sources})
    target_link_libraries(clfilter_client_files PRIVATE PkgConfig::CLIENT_${name})
  else()
    message(STATUS "The client is built without ${formats}")
  endif()
  # Private, so that the commands are not compiled again when a library is installed later.
  target_compile_definitions(clfilter_client_files PRIVATE CLFILTER_HAVE_${name}=${found})
endfunction()

find_package(PkgConfig QUIET)
clfilter_optional_formats(VIPS "PNG and JPEG, which need libvips" vips>=8.12)
clfilter_optional_formats(LIBTIFF "TIFF, which needs libtiff and pugixml" libtiff-4>=4.1 pugixml)
clfilter_optional_formats(OPENJPEG "JPEG 2000 in TIFF, which needs OpenJPEG" libopenjp2)
clfilter_optional_formats(HDF5 "HDF5 and NeXus, which need the HDF5 library" hdf5>=1.10.5)
clfilter_optional_formats(CFITSIO "FITS, which needs CFITSIO" cfitsio)
clfilter_unit_per_folder(clfilter_client_files)

find_package(CLI11 2.1 CONFIG REQUIRED)
file(GLOB client_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(clfilter_client ${client_sources})
target_link_libraries(clfilter_client PRIVATE
  clfilter_client_files clfilter_client_support CLI11::CLI11 nlohmann_json::nlohmann_json)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(clfilter_client PROPERTIES OUTPUT_NAME clfilter INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
install(TARGETS clfilter_client)
# Option parsing is over in a moment, and slow to optimise.
set_source_files_properties(cli/main.cpp cli/listings.cpp PROPERTIES COMPILE_OPTIONS -O0)
clfilter_unit_per_folder(clfilter_client)

add_subdirectory(examples)
add_subdirectory(bench)
