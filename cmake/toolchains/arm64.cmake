# Builds for 64-bit Arm Linux with Debian's cross compiler. CMAKE_SYSROOT names a folder of its
# libraries, or a copy of a Raspberry Pi's root.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi) # notes on how compilers before GCC 10 passed arguments
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR}
  ${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu/pkgconfig:${CMAKE_SYSROOT}/usr/share/pkgconfig)
set(CMAKE_EXE_LINKER_FLAGS_INIT
  -Wl,-rpath-link=${CMAKE_SYSROOT}/lib/aarch64-linux-gnu:${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu)

find_program(ANIMAC_QEMU qemu-aarch64)
if(ANIMAC_QEMU)
  # The processor of a Raspberry Pi 4. QEMU's own default has SVE, which no Pi or Mac has.
  set(CMAKE_CROSSCOMPILING_EMULATOR ${ANIMAC_QEMU} -cpu cortex-a72 -L ${CMAKE_SYSROOT})
endif()
