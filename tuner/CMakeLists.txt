# One library a folder. A folder may use only folders on lower rows.
function(warptune_folder name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c)
  add_library(warptune_${name} STATIC ${sources})
  list(TRANSFORM ARGN PREPEND warptune_)
  target_link_libraries(warptune_${name} PUBLIC ${ARGN} warptune_base)
endfunction()

foreach(name model expr stats process)
  warptune_folder(${name})
endforeach()

warptune_folder(sweep model expr)
warptune_folder(space model expr)
warptune_folder(variant model expr)
warptune_folder(compile model)
warptune_folder(gpu model expr)
warptune_folder(store model)
warptune_folder(verdict model stats)

warptune_folder(search space)
target_compile_options(warptune_search PRIVATE -O3 -fno-math-errno -fno-trapping-math) # its loops must vectorise
warptune_folder(evaluate space variant compile gpu store verdict process)
warptune_folder(emit variant verdict)

warptune_folder(tuning sweep search evaluate emit)

file(GLOB commands CONFIGURE_DEPENDS cli/*.c)
add_executable(warptune ${commands})
target_link_libraries(warptune PRIVATE warptune_tuning)
set_target_properties(warptune PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/Mpi.cmake)
include(cmake/Resources.cmake)
