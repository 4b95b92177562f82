cmake_minimum_required(VERSION 3.22)
project(warptune VERSION 0.1.0 LANGUAGES C)

# A project that fetches this one gets warptune_add_header, which builds the tool only when asked to tune.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_property(GLOBAL PROPERTY WARPTUNE_TOOL ${PROJECT_BINARY_DIR}/tool/warptune)
  set_property(GLOBAL PROPERTY WARPTUNE_TOOL_SOURCE ${PROJECT_SOURCE_DIR})
  set(warptune_SWEEPS ${PROJECT_SOURCE_DIR}/configs CACHE INTERNAL "The sample sweeps")
  include(tuner/cmake/AddHeader.cmake)
  return()
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(WARPTUNE_STATIC "Link every library but the C library statically" OFF)
option(WARPTUNE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(WARPTUNE_TESTS "Build the tests" ON)

include(tuner/cmake/Dependencies.cmake)
add_subdirectory(tuner)
include(tuner/cmake/Install.cmake)

if(WARPTUNE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
