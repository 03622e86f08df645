# What makes the project quick to compile: common headers parsed once, and no more optimising than pays.

# These take longer to optimise than it would save in running the tests.
set(animac_rarely_hot_sources "^animac(_(app_.*|devices|hosts_.*|load_(adl|formats|program|resources)|platform|tape_stream|ui_.*))?$")
# The tests that a quick sanitizer's build runs give these little to do.
set(animac_sanitized_cold_sources "^animac_(load_.*|media|tape_file)$")
set(animac_optimised_tests "^test_(core_(beam.*|engine|scope)|screen|load_import|tape|app_film)$")

# Nearly every file of the tests and of these targets reads these headers, which take half its time.
set(animac_users_of_programs "^(animac(_(app_.*|fuzz|hosts_.*|tape_(file|stream)|ui_.*))?|bench_.*)$")
set(animac_program_headers
  <core/engine/animator.hpp> <load/program/load.hpp> <load/program/output_setup.hpp>)

# GCC passes over a precompiled header that does not suit a file's flags, where Clang refuses it. So
# Clang has them only in a sanitizer's build or a quick one, whose flags are known. For Arm, GCC 12
# crashes on Highway's arm_sve.h after one.
if(ANIMAC_SANITIZE OR (ANIMAC_QUICK AND CMAKE_CXX_COMPILER_ID STREQUAL Clang) OR
   (PROJECT_IS_TOP_LEVEL AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64))
  set(animac_precompiles ON)
  set(CMAKE_PCH_WARN_INVALID OFF)
  add_compile_options(-pthread) # some libraries ask for it, and a precompiled header must agree
endif()

# Makes the target `name`_`level`, which parses some headers once for others to reuse.
function(animac_precompile name level)
  if(NOT animac_precompiles)
    return()
  endif()
  set(target ${name}_${level})
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PRIVATE fmt::fmt glm::glm)
  animac_options(${target})
  animac_optimise(${target} ${level})
  target_precompile_headers(${target} PRIVATE
    <algorithm> <atomic> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex>
    <optional> <span> <sstream> <string> <thread> <variant> <vector>
    <fmt/format.h> <glm/glm.hpp> ${ARGN})
endfunction()

# `level` is O0, O1, or `usual` for the build type's own.
function(animac_optimise target level)
  if(NOT MSVC AND NOT level STREQUAL usual)
    target_compile_options(${target} PRIVATE -${level})
  endif()
endfunction()

# Sets how far a target is optimised, and gives it the headers that were precompiled to match.
function(animac_reuse_headers target precompiled)
  if((target MATCHES "^test_" AND NOT target MATCHES "${animac_optimised_tests}")
     OR (target STREQUAL animac_fuzz AND NOT ANIMAC_FUZZ)
     OR (ANIMAC_SANITIZE AND ANIMAC_QUICK AND target MATCHES "${animac_sanitized_cold_sources}")
     OR ((ANIMAC_SANITIZE OR ANIMAC_QUICK) AND target MATCHES "${animac_rarely_hot_sources}"))
    set(level O0)
  elseif(target MATCHES "^test_") # Catch2's macros are slow to optimise
    set(level O1)
  else()
    set(level usual)
  endif()
  animac_optimise(${target} ${level})
  if(target MATCHES "${animac_users_of_programs}")
    set(precompiled program_headers)
  endif()
  if(animac_precompiles)
    target_link_libraries(${target} PRIVATE fmt::fmt)
    target_precompile_headers(${target} REUSE_FROM ${precompiled}_${level})
  endif()
endfunction()
