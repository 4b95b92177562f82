# A project that uses warptune's headers. Copy this folder, then on a machine with a GPU:
#   cmake -S . -B build -DWARPTUNE_TUNE=ON && cmake --build build && build/winners
# Commit the headers that this writes. Later builds then need no card.
cmake_minimum_required(VERSION 3.24)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES native)
endif()
project(example LANGUAGES CXX CUDA)

set(WARPTUNE_GIT "" CACHE STRING "A git URL to fetch warptune from, in place of an installed copy")
if(WARPTUNE_GIT)
  include(FetchContent)
  FetchContent_Declare(warptune GIT_REPOSITORY ${WARPTUNE_GIT} GIT_TAG HEAD)
  FetchContent_MakeAvailable(warptune)
else()
  find_package(warptune REQUIRED)
endif()

# Two templates, through their companions.
add_executable(winners winners.cu)
warptune_add_header(winners SWEEP ${warptune_SWEEPS}/triangles.ini SOURCES winners.cu)
warptune_add_header(winners SWEEP ${warptune_SWEEPS}/row_update.ini SOURCES winners.cu)

# An existing kernel, whose source knows nothing of warptune.
add_executable(scale scale.cu)
warptune_add_header(scale SWEEP scale.ini SOURCES scale.cu)
