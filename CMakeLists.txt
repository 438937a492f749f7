# For add_subdirectory and FetchContent: it defines the targets of find_package(runlens), and
# installs nothing. The tool, the examples and the tests are built with Meson.
cmake_minimum_required(VERSION 3.16...3.31)
project(runlens LANGUAGES CXX)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  message(NOTICE "This CMake file builds nothing. For the tool, run examples/run.sh or meson setup.")
endif()
if(TARGET runlens::runlens)
  return()
endif()

find_package(Threads REQUIRED)
if(NOT TARGET Boost::json)
  find_package(Boost 1.81 QUIET COMPONENTS json)
endif()
if(NOT TARGET Boost::json)
  message(FATAL_ERROR "runlens needs Boost 1.81 or later, with Boost.JSON. If it is installed, add its "
    "prefix to CMAKE_PREFIX_PATH; if not, see ${PROJECT_SOURCE_DIR}/docs/building.md.")
endif()

# Like Meson's options of the same names at `auto`, each takes what the system has.
foreach(name LOGGING TRACES METRICS CUDA YAML TOML ISAL ZSTD SQLITE)
  option(RUNLENS_${name} "Include this in runlens's targets, if its libraries are found" ON)
endforeach()

option(RUNLENS_SEPARATE_COMPILATION "Compile the bodies of the headers once, and not in each file" OFF)

set(parts core config xlml)
foreach(name logging traces metrics cuda)
  string(TOUPPER RUNLENS_${name} option)
  if(${option})
    string(REPLACE traces trace name ${name})
    list(APPEND parts ${name})
  endif()
endforeach()

set(flags)
if(NOT RUNLENS_TOML)
  list(APPEND flags -DRUNLENS_WITHOUT_TOML)
endif()
function(_runlens_use_if_found name library header)
  string(REGEX MATCH "^[a-z0-9]+" package ${header})
  find_library(runlens_${library}_LIBRARY ${library})
  find_path(runlens_${package}_INCLUDE_DIR ${header})
  if(RUNLENS_${name} AND runlens_${library}_LIBRARY AND runlens_${package}_INCLUDE_DIR)
    set(flags ${flags} -DRUNLENS_WITH_${name} PARENT_SCOPE)
  endif()
endfunction()
_runlens_use_if_found(YAML yaml yaml.h)
_runlens_use_if_found(ISAL isal isa-l/igzip_lib.h)
_runlens_use_if_found(ZSTD zstd zstd.h)
_runlens_use_if_found(SQLITE sqlite3 sqlite3.h)

include(packaging/runlensTargets.cmake)
_runlens_targets("${PROJECT_SOURCE_DIR}/include" "${parts}" "${flags}" FALSE)
