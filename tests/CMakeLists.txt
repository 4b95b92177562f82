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
  target_compile_definitions(${folder}_${name} PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${folder}_${name} COMMAND ${folder}_${name})
endforeach()

# Any folder here with a CMakeLists.txt builds its own programs.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
