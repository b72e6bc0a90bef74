# A project of a user's. It fetches clfilter from REPOSITORY if that is given, and else finds an installation.
cmake_minimum_required(VERSION 3.22)
project(consumer C)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(clfilter GIT_REPOSITORY ${REPOSITORY} GIT_TAG main GIT_SHALLOW ON)
  FetchContent_MakeAvailable(clfilter)
  if(TARGET clfilter_client OR TARGET clfilter_tests OR TARGET package OR CMAKE_BUILD_TYPE)
    message(FATAL_ERROR "clfilter brought more than its library into this project")
  endif()
else()
  find_package(clfilter ${WANTED} REQUIRED)
endif()

foreach(program version blur)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE clfilter::clfilter m)
endforeach()
