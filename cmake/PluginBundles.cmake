# The target animac_plugins, which makes plugins/animac.vst3, .clap and .lv2 in the build folder.
# Only DPF's wrapper is compiled for each.

set(plugins ${PROJECT_BINARY_DIR}/plugins)
add_custom_target(animac_plugins)

# `folder` is where its binary goes, with a decoder beside it.
function(animac_plugin format folder suffix)
  set(target animac_${format})
  add_library(${target} MODULE ${mended}/DistrhoPluginMain.cpp)
  if(ANIMAC_PANEL)
    target_sources(${target} PRIVATE ${dpf}/distrho/DistrhoUIMain.cpp)
  endif()
  string(TOUPPER ${format} capitals)
  target_compile_definitions(${target} PRIVATE DISTRHO_PLUGIN_TARGET_${capitals})
  target_include_directories(${target} PRIVATE ${dpf}/distrho/src)
  target_link_libraries(${target} PRIVATE $<LINK_ONLY:animac_hosts_plugin_dpf> animac_dpf)
  animac_not_ours(${target} O0)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME animac PREFIX "" SUFFIX "${suffix}" LIBRARY_OUTPUT_DIRECTORY $<1:${plugins}/${folder}>)

  # Only the format's entry points are seen, so nothing of ours can stand in for the host's own.
  set(symbols ${dpf}/utils/symbols/${format})
  if(format STREQUAL lv2 AND NOT ANIMAC_PANEL)
    string(APPEND symbols -dsp)
  endif()
  if(WIN32)
    target_sources(${target} PRIVATE ${symbols}.def)
    target_link_options(${target} PRIVATE $<$<BOOL:${MINGW}>:-static>)
  elseif(APPLE)
    target_link_options(${target} PRIVATE LINKER:-exported_symbols_list,${symbols}.exp LINKER:-dead_strip)
  else()
    # It stays loaded, as the libraries behind it expect to.
    target_link_options(${target} PRIVATE LINKER:--version-script=${symbols}.version
      LINKER:--as-needed,--gc-sections,-z,nodelete)
    if(NOT ANIMAC_SANITIZE)
      target_link_options(${target} PRIVATE LINKER:-z,defs)
    endif()
  endif()

  add_dependencies(${target} animac_decode)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS $<TARGET_FILE:animac_decode>)
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:animac_decode> ${plugins}/${folder} VERBATIM)
  if(APPLE AND NOT format STREQUAL lv2)
    configure_file(${PROJECT_SOURCE_DIR}/packaging/plugin.plist.in ${format}.plist @ONLY)
    add_custom_command(TARGET ${target} POST_BUILD
      COMMAND ${CMAKE_COMMAND} -E copy ${format}.plist ${plugins}/${folder}/../Info.plist VERBATIM)
  endif()
  add_dependencies(animac_plugins ${target})
endfunction()

string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}" processor)
string(REPLACE amd64 x86_64 processor "${processor}")
if(APPLE)
  animac_plugin(vst3 animac.vst3/Contents/MacOS "")
  animac_plugin(clap animac.clap/Contents/MacOS "")
  set(lv2_suffix .dylib)
elseif(WIN32)
  animac_plugin(vst3 animac.vst3/Contents/${processor}-win .vst3)
  animac_plugin(clap . .clap)
  set(lv2_suffix .dll)
else()
  animac_plugin(vst3 animac.vst3/Contents/${processor}-linux .so)
  animac_plugin(clap . .clap)
  set(lv2_suffix .so)
endif()

# An LV2 describes itself in files, which it must be run to write.
if(CMAKE_CROSSCOMPILING AND (WIN32 OR NOT CMAKE_CROSSCOMPILING_EMULATOR))
  return()
endif()
animac_plugin(lv2 animac.lv2 ${lv2_suffix})
file(CONFIGURE OUTPUT lv2_describer.cpp CONTENT [[
#include "platform/shared_library.hpp"
int main(int, char** argv) {
  void* const describe = animac::SharedLibrary({argv + 1, 1}).find("lv2_generate_ttl");
  if (describe == nullptr) return 1;
  reinterpret_cast<void (*)(const char*)>(describe)("animac");
}
]])
add_executable(animac_lv2_describer ${CMAKE_CURRENT_BINARY_DIR}/lv2_describer.cpp)
target_link_libraries(animac_lv2_describer PRIVATE animac_platform)
animac_not_ours(animac_lv2_describer O0)
add_dependencies(animac_lv2 animac_lv2_describer)
add_custom_command(TARGET animac_lv2 POST_BUILD
  COMMAND animac_lv2_describer $<TARGET_FILE:animac_lv2> > ${CMAKE_CURRENT_BINARY_DIR}/lv2.log
  WORKING_DIRECTORY ${plugins}/animac.lv2 VERBATIM)
