# unit/FOLDER/NAME_test.c is a GLib test program over tuner/FOLDER. Other C files in that folder are linked into each.
file(GLOB unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*/*_test.c)
foreach(file IN LISTS unit_tests)
  get_filename_component(folder ${file} DIRECTORY)
  get_filename_component(name ${file} NAME_WE)
  file(GLOB support CONFIGURE_DEPENDS unit/${folder}/*.c)
  list(FILTER support EXCLUDE REGEX "_test\\.c$")
  add_executable(${folder}_${name} unit/${file} ${support})
  target_link_libraries(${folder}_${name} PRIVATE warptune_${folder})
  if(folder MATCHES "space|variant|search|evaluate|emit") # their fixtures are sweep files
    target_link_libraries(${folder}_${name} PRIVATE warptune_sweep)
  endif()
  if(folder STREQUAL "variant") # what it generates goes through the real compiler
    target_link_libraries(${folder}_${name} PRIVATE warptune_compile)
  endif()
  target_compile_definitions(${folder}_${name} PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
  if(NOT file STREQUAL "process/cluster_test.c")
    add_test(NAME ${folder}_${name} COMMAND ${folder}_${name})
    # With this on, LeakSanitizer can misjudge the thread-local storage of a loaded library such as NVRTC, and crash.
    set_tests_properties(${folder}_${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=intercept_tls_get_addr=0)
  endif()
endforeach()

# cli/test_NAME.py, gpu/test_NAME.py and tree/test_NAME.py are pytest files, each a test of its own.
find_program(WARPTUNE_PYTEST pytest HINTS ${PROJECT_SOURCE_DIR}/.tools/venv/bin)
file(GLOB python_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
if(NOT WARPTUNE_PYTEST)
  message(STATUS "No pytest: only the unit tests will run")
  set(python_tests "")
elseif(NOT TARGET warptune_mpi)
  list(REMOVE_ITEM python_tests cli/test_mpi.py)
endif()
foreach(file IN LISTS python_tests)
  string(REGEX REPLACE "/test_(.*)\\.py" "_\\1" name ${file})
  set(command ${WARPTUNE_PYTEST} -q ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  if(file MATCHES "^gpu/")
    add_test(NAME ${name} COMMAND sh -c [[nvidia-smi -L || exit 77; exec "$@"]] sh ${command})
    set_tests_properties(${name} PROPERTIES LABELS gpu SKIP_RETURN_CODE 77 RUN_SERIAL ON
      ENVIRONMENT ASAN_OPTIONS=protect_shadow_gap=0) # the driver maps memory there
  else()
    add_test(NAME ${name} COMMAND ${command})
    set_tests_properties(${name} PROPERTIES COST 10) # the longest tests, so they start first
  endif()
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT WARPTUNE_BUILD=${PROJECT_BINARY_DIR})
endforeach()

if(TARGET warptune_mpi)
  # Beside the plug-in, as the binary is.
  set_target_properties(process_cluster_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(process_cluster_test warptune_mpi)
  set(mpirun ${MPIEXEC_EXECUTABLE} --allow-run-as-root --oversubscribe)
  add_test(NAME process_cluster_test COMMAND ${mpirun} -n 2 $<TARGET_FILE:process_cluster_test>)
  add_test(NAME process_cluster_tcp_test
    COMMAND ${mpirun} -n 4 --mca btl self,tcp --mca btl_tcp_if_include lo $<TARGET_FILE:process_cluster_test>)
  # Open MPI has no frame pointers, so only the slow unwinder can tell its leaks from ours.
  set_tests_properties(process_cluster_test process_cluster_tcp_test PROPERTIES LABELS mpi ENVIRONMENT
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/unit/process/open_mpi.supp:fast_unwind_on_malloc=0")
  if(TEST cli_mpi)
    set_tests_properties(cli_mpi PROPERTIES LABELS mpi)
  endif()
endif()

# Any folder here with a CMakeLists.txt builds its own programs.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
