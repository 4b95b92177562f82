# Made-up runs for the tests of the store and the reports.
add_library(sample_run STATIC sample_run.c)
target_link_libraries(sample_run PUBLIC warptune_store)
target_include_directories(sample_run PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(store_store_test PRIVATE sample_run)
target_link_libraries(store_faults_test PRIVATE sample_run)

add_executable(sample_store sample_store.c)
target_link_libraries(sample_store PRIVATE sample_run)
