# The libraries whose own builds cannot cross to Windows, or cannot leave out what animac never calls.
# They are built straight into the prefix, and their headers are used where they lie in SOURCES.
cmake_minimum_required(VERSION 3.25)
project(animac_windows_libraries C CXX ASM)

set(prefix ${CMAKE_INSTALL_PREFIX})
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${prefix}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${prefix}/bin)
include_directories(${prefix}/include)

# Lets pkg-config find a library as `module`. Further arguments are what it links in turn.
function(describe module version cflags)
  list(JOIN cflags " " cflags)
  list(TRANSFORM ARGN PREPEND -l)
  list(JOIN ARGN " " links)
  file(CONFIGURE OUTPUT ${prefix}/share/pkgconfig/${module}.pc CONTENT "Name: ${module}
Description: for animac
Version: ${version}
Cflags: ${cflags}
Libs: -L${prefix}/lib ${links}
")
endfunction()

# FILES are patterns, and INCLUDES folders, in the source package FROM. Its users get PUBLIC too.
function(library name version)
  cmake_parse_arguments(arg "SHARED" "FROM;EXCEPT" "FILES;INCLUDES;PUBLIC;PRIVATE;LINKS" ${ARGN})
  list(TRANSFORM arg_FILES PREPEND ${SOURCES}/${arg_FROM}/)
  list(TRANSFORM arg_INCLUDES PREPEND -I${SOURCES}/${arg_FROM}/)
  file(GLOB files ${arg_FILES})
  if(arg_EXCEPT)
    list(FILTER files EXCLUDE REGEX "${arg_EXCEPT}")
  endif()
  if(arg_SHARED)
    add_library(${name} SHARED ${files})
    target_link_libraries(${name} PRIVATE ${arg_LINKS})
    set(arg_LINKS "")
  else()
    add_library(${name} STATIC ${files})
  endif()
  string(REGEX REPLACE ^lib "" short ${name})
  set_target_properties(${name} PROPERTIES OUTPUT_NAME ${short} RELEASE_POSTFIX "")
  target_compile_options(${name} PRIVATE ${arg_INCLUDES} ${arg_PUBLIC} ${arg_PRIVATE})
  describe(${name} ${version} "${arg_INCLUDES};${arg_PUBLIC}" ${short} ${arg_LINKS})
endfunction()

# Sound and devices

library(opus 1.3.1 FROM opus FILES celt/*.c silk/*.c silk/float/*.c src/*.c EXCEPT "_(demo|compare)"
  INCLUDES include celt silk silk/float PRIVATE -DOPUS_BUILD -DVAR_ARRAYS -DHAVE_LRINTF)
file(COPY ${SOURCES}/opus/include/ DESTINATION ${prefix}/include/opus)
# libsndfile reads MP3 only if it can write it too.
library(mp3lame 3.100 FROM lame FILES libmp3lame/*.c INCLUDES include libmp3lame
  PRIVATE -DSTDC_HEADERS -DHAVE_STDINT_H -Dieee754_float32_t=float)
file(COPY ${SOURCES}/lame/include/lame.h DESTINATION ${prefix}/include/lame)

library(rtmidi 5.0.0 FROM rtmidi FILES RtMidi.cpp INCLUDES . PRIVATE -D__WINDOWS_MM__ -DUNICODE
  -DRTMIDI_DO_NOT_ENSURE_UNIQUE_PORTNAMES # by a number that changes as others are plugged in
  LINKS winmm)
library(libserialport 0.1.2 SHARED FROM libserialport FILES serialport.c timing.c windows.c INCLUDES .
  PRIVATE -DLIBSERIALPORT_MSBUILD LINKS setupapi cfgmgr32)

library(libuv 1.44.2 FROM libuv1 FILES src/*.c src/win/*.c INCLUDES include
  PRIVATE -I${SOURCES}/libuv1/src -DWIN32_LEAN_AND_MEAN -D_WIN32_WINNT=0x0602 -fno-strict-aliasing
  LINKS psapi iphlpapi userenv ws2_32)
target_precompile_headers(libuv PRIVATE <uv.h>)

# Fibers

library(boost_context 1.74.0 FROM boost1.74
  FILES libs/context/src/asm/*_x86_64_ms_pe_gas.asm libs/context/src/windows/stack_traits.cpp)
target_compile_options(boost_context PRIVATE "$<$<COMPILE_LANGUAGE:ASM>:-xassembler>")
file(CONFIGURE OUTPUT ${prefix}/lib/cmake/Boost/BoostConfig.cmake CONTENT [[
add_library(Boost::context STATIC IMPORTED)
set_target_properties(Boost::context PROPERTIES
  IMPORTED_LOCATION @prefix@/lib/libboost_context.a INTERFACE_INCLUDE_DIRECTORIES @prefix@/include)
]] @ONLY)

# Text

set(icu_options -DU_STATIC_IMPLEMENTATION)
foreach(part COLLATION FILE_IO FORMATTING IDNA REGULAR_EXPRESSIONS SERVICE)
  list(APPEND icu_options -DUCONFIG_NO_${part}=1)
endforeach()
library(icu-uc 72.1 FROM icu FILES source/common/*.cpp INCLUDES source/common
  PUBLIC ${icu_options} PRIVATE -DU_COMMON_IMPLEMENTATION)
library(icu-i18n 72.1 FROM icu FILES source/i18n/*.cpp INCLUDES source/i18n source/common
  PUBLIC ${icu_options} PRIVATE -DU_I18N_IMPLEMENTATION LINKS icu-uc)
# Its data, without locales and dictionaries.
set(all_data ${SOURCES}/icu/source/data/in/icudt72l.dat)
file(CONFIGURE OUTPUT icu_data.s CONTENT [[
  .section .rdata
  .balign 16
  .globl icudt72_dat
icudt72_dat:
  .incbin "icudt72l.dat"
]])
find_program(ICUPKG icupkg PATHS /usr/sbin REQUIRED)
add_custom_command(OUTPUT icudt72l.dat VERBATIM
  COMMAND ${ICUPKG} --list ${all_data} |
    grep -vE "\\.(cnv|icu|nrm)$|^translit/|^brkitr/(char.brk|root.res|res_index.res)$|^(root|pool|likelySubtags).res$"
    > unwanted.txt
  COMMAND ${ICUPKG} --ignore-deps --remove unwanted.txt ${all_data} icudt72l.dat)
target_sources(icu-uc PRIVATE ${PROJECT_BINARY_DIR}/icu_data.s)
set_source_files_properties(${PROJECT_BINARY_DIR}/icu_data.s PROPERTIES
  OBJECT_DEPENDS ${PROJECT_BINARY_DIR}/icudt72l.dat)

library(harfbuzz 6.0.0 FROM harfbuzz FILES src/harfbuzz.cc INCLUDES src
  PRIVATE -DHAVE_FREETYPE -DHB_NO_PAINT -DHB_NO_COLOR -DHB_NO_MATH -DHB_NO_OPEN -DHB_NO_BUFFER_SERIALIZE
    -fno-exceptions -fno-rtti -Wa,-mbig-obj -I${SOURCES}/freetype/include
  LINKS freetype)

# Models

set(assimp ${SOURCES}/assimp)
file(READ ${assimp}/code/Common/ImporterRegistry.cpp importers)
file(READ ${assimp}/code/Common/PostStepRegistry.cpp steps)
string(REGEX MATCHALL "ASSIMP_BUILD_NO_[A-Z0-9_]+" left_out "${importers} ${steps} ASSIMP_BUILD_NO_EXPORT")
list(FILTER left_out EXCLUDE REGEX "_NO_(FBX|GLTF2?|PLY|STL|ARMATUREPOPULATE|TRIANGULATE)_")
list(TRANSFORM left_out PREPEND -D)
configure_file(${assimp}/include/assimp/config.h.in ${prefix}/include/assimp/config.h)
library(assimp 5.2.5 FROM assimp INCLUDES include
  FILES code/Common/*.cpp code/Material/*.cpp code/PostProcessing/TriangulateProcess.cpp code/PostProcessing/ProcessHelper.cpp
    code/PostProcessing/ArmaturePopulate.cpp code/PostProcessing/ValidateDataStructure.cpp # it cannot lack these
    code/CApi/CInterfaceIOWrapper.cpp code/AssetLib/glTF/glTFCommon.cpp code/AssetLib/glTF2/*.cpp
    code/AssetLib/FBX/*.cpp code/AssetLib/Ply/*.cpp code/AssetLib/STL/*.cpp
  EXCEPT "/(.*Export.*|Bitmap|RemoveComments|SGSpatialSort|StandardShapes|Subdivision|Target.*|Zip.*)\\.cpp"
  PUBLIC -I${prefix}/include
  PRIVATE ${left_out} -DASSIMP_BUILD_NO_VALIDATEDS_PROCESS -DASSIMP_BUILD_NO_OWN_ZLIB
    -DRAPIDJSON_HAS_STDSTRING -DRAPIDJSON_NOMEMBERITERATORCLASS -fno-strict-aliasing -Wa,-mbig-obj
    -I${assimp} -I${assimp}/code -I${assimp}/contrib/rapidjson/include -I${PROJECT_BINARY_DIR}
    -I${prefix}/include/utf8cpp
  LINKS z)
set_source_files_properties(${assimp}/code/Common/Importer.cpp
  ${assimp}/code/PostProcessing/ValidateDataStructure.cpp
  PROPERTIES COMPILE_OPTIONS -UASSIMP_BUILD_NO_VALIDATEDS_PROCESS)
block()
  set(GIT_COMMIT_HASH 0)
  set(ASSIMP_VERSION_MAJOR 5)
  set(ASSIMP_VERSION_MINOR 2)
  set(ASSIMP_VERSION_PATCH 5)
  set(ASSIMP_PACKAGE_VERSION 0)
  configure_file(${assimp}/revision.h.in revision.h)
endblock()
target_precompile_headers(assimp PRIVATE <algorithm> <functional> <map> <memory> <sstream>
  <unordered_map> <assimp/scene.h> <assimp/DefaultLogger.hpp>)

library(simdjson 3.0.1 FROM simdjson FILES src/simdjson.cpp INCLUDES include
  PUBLIC -DSIMDJSON_IMPLEMENTATION_ICELAKE=0 PRIVATE -O2 -I${SOURCES}/simdjson/src)
library(tinyobjloader_double 2.0.0 FROM tinyobjloader FILES tiny_obj_loader.cc INCLUDES .
  PRIVATE -DTINYOBJLOADER_USE_DOUBLE)

# Pictures and the window

file(CONFIGURE OUTPUT stb.c CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
]])
add_library(stb STATIC ${PROJECT_BINARY_DIR}/stb.c)
target_compile_options(stb PRIVATE -O2)
describe(stb 0 -I${prefix}/include/stb stb)

library(imgui 1.86 FROM imgui FILES imgui*.cpp misc/cpp/*.cpp EXCEPT demo INCLUDES . misc/cpp
  PRIVATE -I${prefix}/include/stb LINKS imm32)

# Of those that build themselves, these describe themselves badly or not at all.

describe(sdl2 2.26.5 "-I${prefix}/include/SDL2;-DSDL_MAIN_HANDLED" SDL2
  gdi32 winmm imm32 ole32 oleaut32 version uuid setupapi shell32 dinput8)
describe(sndfile 1.2.0 -I${prefix}/include sndfile-animac)
describe(soxr 0.1.3 "-I${prefix}/include;-DSOXR_DLL" soxr-animac)
describe(liblo 0.32 -I${prefix}/include lo)
describe(zlib 1.2.13 -I${prefix}/include z)
file(CONFIGURE OUTPUT ${prefix}/lib/cmake/tomlplusplus/tomlplusplusConfig.cmake CONTENT [[
add_library(tomlplusplus::tomlplusplus INTERFACE IMPORTED)
target_include_directories(tomlplusplus::tomlplusplus INTERFACE @prefix@/include)
]] @ONLY)

install(CODE "") # so that it has the target, as the others do
