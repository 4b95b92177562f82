# What `cmake --install` and `cpack` deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS warptune)
# Side by side, as in the checkout: the sweeps name their templates by relative paths.
install(DIRECTORY templates configs DESTINATION ${CMAKE_INSTALL_DATADIR}/warptune)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

# The manual page and the completions all come from the binary's own help.
install(CODE "execute_process(COMMAND sh \"${CMAKE_CURRENT_LIST_DIR}/manual.sh\" \"$<TARGET_FILE:warptune>\"
  ${PROJECT_VERSION} OUTPUT_FILE \"${PROJECT_BINARY_DIR}/warptune.1\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${PROJECT_BINARY_DIR}/warptune.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/completion.bash RENAME warptune
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/completion.zsh RENAME _warptune
  DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/warptune)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/warptuneConfig.cmake.in package/warptuneConfig.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_DATADIR
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/warptuneConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_LIST_DIR}/AddHeader.cmake ${CMAKE_CURRENT_LIST_DIR}/Tune.cmake.in
  DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The warptune project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Autotuner for CUDA kernels")
set(CPACK_PACKAGE_DESCRIPTION "Compiles, checks and times the variants of a CUDA kernel, and writes a header
with the winner. Tuning needs an NVIDIA driver and the CUDA toolkit's NVRTC.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# These are loaded at run time, by the commands that need them.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cuda-toolkit | nvidia-cuda-toolkit, openmpi-bin")
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/DebianDepends.cmake)
set(CPACK_WARPTUNE_BUILD ${PROJECT_BINARY_DIR})
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
