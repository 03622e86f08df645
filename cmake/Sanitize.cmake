# CI builds the whole project once for each sanitizer, so these builds are made to be quick.

set(CMAKE_CXX_FLAGS_SANITIZE "-O1 -g1") # the build type Sanitize

# These take longer to optimise than it would save in running the tests.
set(animac_unhurried_sources "^animac(_(adl|api|devices|panel|show|terminal))?$")
set(animac_unhurried_tests
  "^test_(adl|api|base|building|calibrate|cli|control|devices|formats|harness|lanes|live|motion|panel|playing|rig|terminal)$")

if(ANIMAC_SANITIZE)
  add_compile_options(-fsanitize=${ANIMAC_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options(-pthread) # some libraries ask for it, and a precompiled header must agree
  add_link_options(-fsanitize=${ANIMAC_SANITIZE})
  # Of x86's instruction sets, this leaves Highway the narrowest and AVX2.
  add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3)" _GLIBCXX_ASSERTIONS)
  # Each folder is compiled as one, so that a template is instrumented once and not in every file.
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

# Makes the targets `name`_O0 and `name`_O1, which parse some headers once for others to reuse.
# Other builds do without, so that a missing #include still shows.
function(animac_precompile name)
  if(NOT ANIMAC_SANITIZE)
    return()
  endif()
  foreach(level O0 O1)
    set(target ${name}_${level})
    file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
    add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
    target_link_libraries(${target} PRIVATE fmt::fmt glm::glm)
    animac_options(${target})
    target_compile_options(${target} PRIVATE -${level})
    target_precompile_headers(${target} PRIVATE
      <algorithm> <atomic> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex>
      <optional> <span> <sstream> <string> <thread> <variant> <vector>
      <fmt/format.h> <glm/glm.hpp> ${ARGN})
  endforeach()
endfunction()

function(animac_reuse_headers target precompiled)
  if(ANIMAC_SANITIZE)
    set(level O1)
    if(target MATCHES "${animac_unhurried_sources}|${animac_unhurried_tests}")
      set(level O0)
    endif()
    target_compile_options(${target} PRIVATE -${level})
    target_link_libraries(${target} PRIVATE fmt::fmt)
    target_precompile_headers(${target} REUSE_FROM ${precompiled}_${level})
  endif()
endfunction()
