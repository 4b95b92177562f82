# Builds every file under a resources/ folder into the binary, as model/resource.h describes.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(FILTER files INCLUDE REGEX "^[a-z]+/resources/")

set(blocks "")
set(rows "")
foreach(file IN LISTS files)
  string(MAKE_C_IDENTIFIER "resource_${file}" symbol)
  string(APPEND blocks "EMBED(${symbol}, \"${CMAKE_CURRENT_SOURCE_DIR}/${file}\")\n")
  string(APPEND rows "    {\"${file}\", ${symbol}},\n")
endforeach()
configure_file(cmake/resources.c.in resources.c @ONLY)

list(TRANSFORM files PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/resources.c PROPERTIES OBJECT_DEPENDS "${files}")
target_sources(warptune_model PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/resources.c)
