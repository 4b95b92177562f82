
add_executable(space_benchmark space_benchmark.c)
target_link_libraries(space_benchmark PRIVATE warptune_space warptune_sweep)

add_executable(search_benchmark search_benchmark.c)
target_link_libraries(search_benchmark PRIVATE warptune_search warptune_evaluate)
add_executable(search_scale_benchmark search_scale_benchmark.c)
target_link_libraries(search_scale_benchmark PRIVATE warptune_search warptune_sweep)

add_executable(store_and_reports store_and_reports.c)
target_link_libraries(store_and_reports PRIVATE sample_run)

add_executable(variant_benchmark variant_benchmark.c)
target_link_libraries(variant_benchmark PRIVATE warptune_variant warptune_sweep)

add_executable(verdict_benchmark verdict_benchmark.c ../unit/verdict/rig.c ../unit/verdict/simulation.c)
target_include_directories(verdict_benchmark PRIVATE ../unit/verdict)
target_link_libraries(verdict_benchmark PRIVATE warptune_verdict)
