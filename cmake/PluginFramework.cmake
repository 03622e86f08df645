# DPF, as the target animac_dpf: its headers, and with a window its library DGL.
#
# PluginPatches.cmake fits one version, Debian 12's. Where that is not installed, its package is
# fetched, which holds only sources. ANIMAC_DPF names a folder that has it.

set(ANIMAC_DPF /usr/share/dpf CACHE PATH "DPF, as in Debian's dpf-source 1.6")
set(dpf ${ANIMAC_DPF})
set(wrapper ${dpf}/distrho/src/DistrhoPluginVST3.cpp)
if(EXISTS ${wrapper})
  file(SHA256 ${wrapper} wrapper_hash)
endif()
if(NOT wrapper_hash STREQUAL 9332870ea09bb019a965b9e8abfa5d0ee533b3479e213083f429eebd097d4c29)
  set(package pool/main/d/dpf-plugins/dpf-source_1.6+ds-2_all.deb)
  set(ANIMAC_DPF_URLS https://deb.debian.org/debian/${package} https://archive.debian.org/debian/${package}
    CACHE STRING "Where to fetch DPF from")
  set(folder ${PROJECT_BINARY_DIR}/_deps/dpf)
  set(dpf ${folder}/usr/share/dpf)
  foreach(url ${ANIMAC_DPF_URLS})
    if(NOT EXISTS ${dpf})
      file(DOWNLOAD ${url} ${folder}/dpf.deb INACTIVITY_TIMEOUT 30)
      file(SHA256 ${folder}/dpf.deb hash)
      if(hash STREQUAL 8a7c02ffa823d2d008843c543291b8cc8911a440f413c34048d2ac49594d4738)
        file(ARCHIVE_EXTRACT INPUT ${folder}/dpf.deb DESTINATION ${folder})
        file(ARCHIVE_EXTRACT INPUT ${folder}/data.tar.xz DESTINATION ${folder}
          PATTERNS *.c *.cpp *.h *.hpp *.m */symbols/*) # and none of its links
      endif()
    endif()
  endforeach()
  if(NOT EXISTS ${dpf})
    message(FATAL_ERROR "DPF could not be fetched from ${ANIMAC_DPF_URLS}. Try again, or build with no "
      "plug-ins: scripts/build -DANIMAC_PLUGIN=OFF")
  endif()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/PluginPatches.cmake)
set(ANIMAC_CLAP_HEADERS ${dpf}/distrho/src CACHE INTERNAL "For the tests")

# For code that we compile, but do not lint or warn of. C++17 is quicker, and is what DPF was for.
function(animac_not_ours target level)
  set_target_properties(${target} PROPERTIES
    EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF CXX_STANDARD 17 OBJCXX_STANDARD 17 CXX_EXTENSIONS ON)
  target_compile_options(${target} PRIVATE -w)
  animac_optimise(${target} ${level})
endfunction()

add_library(animac_dpf INTERFACE)
target_include_directories(animac_dpf SYSTEM INTERFACE ${dpf}/distrho ${dpf}/dgl)
target_include_directories(animac_dpf INTERFACE ${PROJECT_SOURCE_DIR}/src/hosts/plugin/dpf)
# Objective-C has one name space for all of a host's plug-ins.
target_compile_definitions(animac_dpf INTERFACE
  DISTRHO_NAMESPACE=animac_distrho DGL_NAMESPACE=animac_dgl
  $<$<BOOL:${WIN32}>:NOMINMAX>)
target_link_libraries(animac_dpf INTERFACE ${CMAKE_DL_LIBS})
if(MINGW)
  target_compile_options(animac_dpf INTERFACE -mstackrealign)
endif()
if(NOT ANIMAC_PANEL)
  return()
endif()

set(OpenGL_GL_PREFERENCE LEGACY)
find_package(OpenGL REQUIRED)
set(definitions HAVE_DGL DGL_OPENGL HAVE_OPENGL)
set(pugl pugl.cpp)
if(APPLE)
  enable_language(OBJCXX)
  set(pugl pugl.mm)
  list(APPEND definitions GL_SILENCE_DEPRECATION)
  set(system_libraries "-framework Cocoa" "-framework CoreVideo")
elseif(WIN32)
  set(system_libraries gdi32 comdlg32)
else()
  find_package(X11 REQUIRED)
  list(APPEND definitions HAVE_X11)
  set(system_libraries X11::X11)
endif()

# Three files, in place of its twenty. Those for NanoVG and its font are left out.
set(includes Application ApplicationPrivateData Color Geometry ImageBase
  SubWidget SubWidgetPrivateData TopLevelWidget TopLevelWidgetPrivateData Widget WidgetPrivateData
  Window WindowPrivateData EventHandlers)
list(TRANSFORM includes REPLACE ".+" "#include <src/\\0.cpp>\n")
string(JOIN "" includes ${includes})
file(CONFIGURE OUTPUT dgl.cpp CONTENT "${includes}")
file(CONFIGURE OUTPUT ${pugl} CONTENT "#include <src/pugl.cpp>\n")
add_library(animac_dgl STATIC ${CMAKE_CURRENT_BINARY_DIR}/dgl.cpp ${CMAKE_CURRENT_BINARY_DIR}/${pugl}
  ${dpf}/dgl/src/OpenGL.cpp)
target_include_directories(animac_dgl SYSTEM PUBLIC ${dpf}/dgl ${dpf}/dgl/src/pugl-upstream/include)
target_compile_definitions(animac_dgl PUBLIC ${definitions}
  PRIVATE $<TARGET_PROPERTY:animac_dpf,INTERFACE_COMPILE_DEFINITIONS>)
target_link_libraries(animac_dgl PUBLIC OpenGL::GL PRIVATE ${system_libraries})
animac_not_ours(animac_dgl O0)
target_link_libraries(animac_dpf INTERFACE animac_dgl)
