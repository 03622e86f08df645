# Builds for 64-bit Windows 10 with Debian's MinGW. CMAKE_FIND_ROOT_PATH names the prefix of its
# libraries, which `scripts/package windows` fills.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
foreach(language C CXX)
  # GCC spills AVX registers to a stack that it cannot align on Windows (its bug 54412).
  set(CMAKE_${language}_FLAGS_INIT "-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj")
endforeach()
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT -static) # the compiler's own runtime
endforeach()

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_FIND_ROOT_PATH}/share/pkgconfig:${CMAKE_FIND_ROOT_PATH}/lib/pkgconfig)
