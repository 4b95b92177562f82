# Run by cpack. The package depends on what the binary links; CPack's own scan would add the optional plug-in's MPI.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(folder "${CPACK_WARPTUNE_BUILD}/shlibdeps")
  file(WRITE "${folder}/debian/control" "")
  execute_process(COMMAND dpkg-shlibdeps -O "${CPACK_WARPTUNE_BUILD}/warptune" WORKING_DIRECTORY "${folder}"
    OUTPUT_VARIABLE depends OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "shlibs:Depends=" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${depends}")
endif()
