cmake_minimum_required(VERSION 3.22)
project(warptune VERSION 0.1.0 LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(WARPTUNE_STATIC "Link every library but the C library statically" OFF)
option(WARPTUNE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(WARPTUNE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

include(tuner/cmake/Dependencies.cmake)
add_subdirectory(tuner)

if(WARPTUNE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
