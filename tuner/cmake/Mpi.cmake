# The optional plug-in that holds every MPI call. It lies beside the binary in a build, and under lib/ once installed.
include(GNUInstallDirs)
file(RELATIVE_PATH plugin_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/warptune)
target_compile_definitions(warptune_process PRIVATE
  WARPTUNE_MPI_PLUGIN="warptune-mpi.so" WARPTUNE_PLUGIN_FOLDER="${plugin_folder}")

find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(STATUS "No MPI: warptune will run on one machine only")
  return()
endif()

add_library(warptune_mpi MODULE process/mpi/transport.c)
target_include_directories(warptune_mpi PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(warptune_mpi PRIVATE WARPTUNE_VERSION="${PROJECT_VERSION}")
target_compile_options(warptune_mpi PRIVATE -Wall -Wextra -Wshadow)
target_link_libraries(warptune_mpi PRIVATE MPI::MPI_C)
set_target_properties(warptune_mpi PROPERTIES PREFIX "" OUTPUT_NAME warptune-mpi
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(warptune warptune_mpi)
install(TARGETS warptune_mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/warptune)
