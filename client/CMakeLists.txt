# What the client and the benchmark share.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(clfilter_client_support STATIC ${support_sources})
target_include_directories(clfilter_client_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(clfilter_client_support PUBLIC clfilter::clfilter Boost::headers fmt::fmt)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/bench/CMakeLists.txt)
  add_subdirectory(bench)
endif()
