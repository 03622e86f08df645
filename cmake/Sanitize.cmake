# CI builds the whole project once for each sanitizer, so these builds are made to be quick.

set(CMAKE_CXX_FLAGS_SANITIZE "-O1 -g1") # the build type Sanitize

if(ANIMAC_SANITIZE)
  add_compile_options(-fsanitize=${ANIMAC_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ANIMAC_SANITIZE})
  # These check every access, and take most of the time. The address sanitizer still sees a bad
  # access, but not a pointer that is only misaligned or badly formed, so the fuzzer keeps them.
  if(ANIMAC_SANITIZE MATCHES undefined AND NOT ANIMAC_FUZZ)
    add_compile_options(-fno-sanitize=alignment,null,object-size,pointer-overflow)
  endif()
  # Of x86's instruction sets, this leaves Highway the narrowest and AVX2.
  add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3)" _GLIBCXX_ASSERTIONS)
  # Each folder is compiled as one, so that a template is instrumented once and not in every file.
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()
