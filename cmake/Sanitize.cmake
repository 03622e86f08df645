# CI builds the whole project once for each sanitizer, so these builds are made to be quick.

set(CMAKE_CXX_FLAGS_SANITIZE "-O1 -g1") # the build type Sanitize

if(ANIMAC_SANITIZE)
  add_compile_options(-fsanitize=${ANIMAC_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options(-pthread) # some libraries ask for it, and a precompiled header must agree
  add_link_options(-fsanitize=${ANIMAC_SANITIZE})
  # Of x86's instruction sets, this leaves Highway the narrowest and the two widest.
  add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)" _GLIBCXX_ASSERTIONS)
  # Each folder is compiled as one, so that a template is instrumented once and not in every file.
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

# Makes the target `name`, which parses some headers once for others to reuse. Other builds do
# without, so that a missing #include still shows.
function(animac_precompile name)
  if(ANIMAC_SANITIZE)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PRIVATE fmt::fmt glm::glm)
    animac_options(${name})
    target_precompile_headers(${name} PRIVATE
      <algorithm> <atomic> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex>
      <optional> <span> <sstream> <string> <thread> <variant> <vector>
      <fmt/format.h> <glm/glm.hpp> ${ARGN})
  endif()
endfunction()

function(animac_reuse_headers target precompiled)
  if(ANIMAC_SANITIZE)
    target_link_libraries(${target} PRIVATE fmt::fmt)
    target_precompile_headers(${target} REUSE_FROM ${precompiled})
  endif()
endfunction()
