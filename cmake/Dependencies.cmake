# Stops now, and not minutes into the build. find_package's own check of a version would refuse a
# later major one too.
function(animac_require_version name found oldest)
  if(found AND found VERSION_LESS oldest)
    message(FATAL_ERROR "${name} ${found} is too old, install ${oldest} or later")
  endif()
endfunction()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  animac_require_version(GCC "${CMAKE_CXX_COMPILER_VERSION}" 12)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL AppleClang)
  animac_require_version("Apple's Command Line Tools" "${CMAKE_CXX_COMPILER_VERSION}" 16)
endif()

if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW) # what is fetched has the time of its unpacking
endif()
include(FetchContent)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

find_package(Boost CONFIG REQUIRED COMPONENTS context)
animac_require_version(Boost "${Boost_VERSION}" 1.74)
find_package(EXPAT REQUIRED)
find_package(FastFloat REQUIRED)
animac_require_version(fast_float "${FastFloat_VERSION}" 3.9)
find_package(fmt REQUIRED)
animac_require_version(fmt "${fmt_VERSION}" 9.1)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND fmt_VERSION MATCHES "^10\\.")
  # Its optimisation pragma makes GCC 14 refuse intrinsics, and crash on lround, in unoptimised code.
  add_compile_options("-DFMT_GCC_PRAGMA(x)=")
endif()
find_package(glm REQUIRED)
animac_require_version(GLM "${glm_VERSION}" 0.9.9)
find_package(hwy REQUIRED)
animac_require_version(Highway "${hwy_VERSION}" 1.0.3)
find_package(tomlplusplus REQUIRED)
animac_require_version(toml++ "${tomlplusplus_VERSION}" 3.3)
find_package(ZLIB REQUIRED)

if(APPLE)
  # Homebrew keeps its ICU off the search path, since macOS has an older one.
  list(APPEND CMAKE_PREFIX_PATH /opt/homebrew/opt/icu4c /usr/local/opt/icu4c)
endif()
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-uc)
pkg_check_modules(icu_i18n REQUIRED IMPORTED_TARGET icu-i18n)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp>=5.2)
if(NOT WIN32)
  pkg_check_modules(fontconfig REQUIRED IMPORTED_TARGET fontconfig)
endif()
pkg_check_modules(freetype REQUIRED IMPORTED_TARGET freetype2)
pkg_check_modules(harfbuzz REQUIRED IMPORTED_TARGET harfbuzz)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv>=1.43)
pkg_check_modules(simdjson REQUIRED IMPORTED_TARGET simdjson>=3)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
pkg_check_modules(soxr REQUIRED IMPORTED_TARGET soxr)

if(ANIMAC_PROGRAM)
  include(${CMAKE_CURRENT_LIST_DIR}/ProgramDependencies.cmake)
endif()

pkg_check_modules(stb IMPORTED_TARGET stb)
if(NOT stb_FOUND)
  # Homebrew has no stb. It is headers alone, so fetch them and compile the two that we use.
  FetchContent_Declare(stb
    URL https://github.com/nothings/stb/archive/5736b15f7ea0ffb08dd38af21067c314d6a3aae9.tar.gz
    URL_HASH SHA256=d00921d49b06af62aa6bfb97c1b136bec661dd11dd4eecbcb0da1f6da7cedb4c)
  FetchContent_MakeAvailable(stb)
  file(CONFIGURE OUTPUT stb.cpp
    CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
]])
  add_library(animac_stb STATIC ${PROJECT_BINARY_DIR}/stb.cpp)
  target_include_directories(animac_stb SYSTEM PUBLIC ${stb_SOURCE_DIR})
  add_library(PkgConfig::stb ALIAS animac_stb)
endif()

pkg_check_modules(tinyobjloader IMPORTED_TARGET tinyobjloader_double)
if(NOT tinyobjloader_FOUND)
  # Nor has it tinyobjloader, which is one header and one source file.
  FetchContent_Declare(tinyobjloader SOURCE_SUBDIR none
    GIT_REPOSITORY https://github.com/tinyobjloader/tinyobjloader.git GIT_TAG v2.0.0rc10 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(tinyobjloader)
  add_library(animac_tinyobjloader STATIC ${tinyobjloader_SOURCE_DIR}/tiny_obj_loader.cc)
  target_compile_definitions(animac_tinyobjloader PRIVATE TINYOBJLOADER_USE_DOUBLE)
  target_include_directories(animac_tinyobjloader SYSTEM PUBLIC ${tinyobjloader_SOURCE_DIR})
  add_library(PkgConfig::tinyobjloader ALIAS animac_tinyobjloader)
endif()

find_package(meshoptimizer QUIET)
if(NOT meshoptimizer_FOUND)
  FetchContent_Declare(meshoptimizer SOURCE_SUBDIR none
    GIT_REPOSITORY https://github.com/zeux/meshoptimizer.git GIT_TAG v0.18 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(meshoptimizer)
  file(GLOB sources ${meshoptimizer_SOURCE_DIR}/src/*.cpp)
  add_library(animac_meshoptimizer STATIC ${sources})
  target_include_directories(animac_meshoptimizer SYSTEM PUBLIC ${meshoptimizer_SOURCE_DIR}/src)
  add_library(meshoptimizer::meshoptimizer ALIAS animac_meshoptimizer)
endif()

# The Hershey fonts are compiled in, so lettering needs no file. librsvg is not looked for: it is
# loaded when an SVG is read.
find_path(ANIMAC_FONTS futural.jhf PATH_SUFFIXES share/hershey-fonts NO_CMAKE_FIND_ROOT_PATH
  DOC "The folder of the Hershey fonts' .jhf files")
if(NOT ANIMAC_FONTS)
  FetchContent_Declare(hershey SOURCE_SUBDIR none
    URL https://deb.debian.org/debian/pool/main/h/hershey-fonts/hershey-fonts_0.1.orig.tar.gz
    URL_HASH SHA256=5680ac4f138d7883e29d563a6cee16fce6ac9314944ba1407495fdc2b951a6e9)
  FetchContent_MakeAvailable(hershey)
  set(ANIMAC_FONTS ${hershey_SOURCE_DIR}/hershey-fonts)
endif()
file(GLOB fonts ${ANIMAC_FONTS}/*.jhf)
set(font_code "")
foreach(font ${fonts})
  get_filename_component(name ${font} NAME_WE)
  file(READ ${font} glyphs)
  string(APPEND font_code "if (name == \"${name}\") return R\"jhf(${glyphs})jhf\";\n")
endforeach()
file(CONFIGURE OUTPUT fonts/hershey_fonts.inc CONTENT "@font_code@" @ONLY)

if(ANIMAC_TESTS)
  find_package(Catch2 REQUIRED)
  animac_require_version(Catch2 "${Catch2_VERSION}" 2.13)
endif()
