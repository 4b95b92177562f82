add_executable(fuzz fuzz.c)
target_link_libraries(fuzz PRIVATE warptune_sweep warptune_variant)
target_compile_definitions(fuzz PRIVATE SEEDS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
add_test(NAME fuzz COMMAND fuzz)
