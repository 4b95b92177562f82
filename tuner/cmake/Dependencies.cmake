# warptune_base: the compiler settings and libraries that every folder builds with.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(GLIB REQUIRED glib-2.0>=2.68)

# Only headers: the driver and NVRTC are loaded at run time.
find_path(WARPTUNE_CUDA_INCLUDE nvrtc.h REQUIRED
  HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)
find_path(WARPTUNE_INIPARSER_INCLUDE iniparser.h PATH_SUFFIXES iniparser REQUIRED)

add_library(warptune_base INTERFACE)
target_include_directories(warptune_base INTERFACE ${PROJECT_SOURCE_DIR}/tuner)
target_include_directories(warptune_base SYSTEM INTERFACE
  ${GLIB_INCLUDE_DIRS} ${WARPTUNE_CUDA_INCLUDE} ${WARPTUNE_INIPARSER_INCLUDE})
target_compile_definitions(warptune_base INTERFACE
  _GNU_SOURCE WARPTUNE_VERSION="${PROJECT_VERSION}" WARPTUNE_CUDA_INCLUDE="${WARPTUNE_CUDA_INCLUDE}")
target_compile_options(warptune_base INTERFACE -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes)

set(libraries gsl gslcblas iniparser glib-2.0 sqlite3 jansson z)
if(WARPTUNE_STATIC)
  list(APPEND libraries pcre2-8)
endif()
foreach(library IN LISTS libraries)
  if(WARPTUNE_STATIC)
    find_library(WARPTUNE_STATIC_${library} lib${library}.a REQUIRED)
    target_link_libraries(warptune_base INTERFACE ${WARPTUNE_STATIC_${library}})
  else()
    find_library(WARPTUNE_SHARED_${library} ${library} REQUIRED)
    target_link_libraries(warptune_base INTERFACE ${WARPTUNE_SHARED_${library}})
  endif()
endforeach()
target_link_libraries(warptune_base INTERFACE Threads::Threads ${CMAKE_DL_LIBS} m)

if(WARPTUNE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_compile_options(warptune_base INTERFACE ${sanitizers})
  target_link_options(warptune_base INTERFACE ${sanitizers})
endif()
