include(${PROJECT_SOURCE_DIR}/cmake/PluginFramework.cmake)

# The shipped files, as a source. They are all the rigs' texts and artwork, and no music or script.
set(rigs ${PROJECT_SOURCE_DIR}/rigs)
file(GLOB_RECURSE shipped CONFIGURE_DEPENDS RELATIVE ${rigs} ${rigs}/*)
list(FILTER shipped EXCLUDE REGEX "\\.(py|pyc|mid|adl)$")
list(TRANSFORM shipped PREPEND ${rigs}/ OUTPUT_VARIABLE shipped_paths)
add_custom_command(OUTPUT built_in_files.cpp
  COMMAND ${CMAKE_COMMAND} -Dfolder=${rigs} "-Dfiles=${shipped}" -P ${PROJECT_SOURCE_DIR}/cmake/PluginEmbed.cmake
  DEPENDS ${shipped_paths} ${PROJECT_SOURCE_DIR}/cmake/PluginEmbed.cmake VERBATIM)
add_library(animac_built_in_files STATIC ${CMAKE_CURRENT_BINARY_DIR}/built_in_files.cpp)
target_include_directories(animac_built_in_files PRIVATE ${PROJECT_SOURCE_DIR}/src)
animac_not_ours(animac_built_in_files O0)

animac_folder(hosts/plugin/core USES app/edit
  PRIVATE animac_built_in_files)
if(ANIMAC_PANEL)
  animac_folder(hosts/plugin/editor USES hosts/plugin/core app/view ui/controls)
else()
  set(window_sources dpf_window.cpp gl_gui.cpp)
endif()
animac_folder(hosts/plugin/dpf USES hosts/plugin/core
  EXCEPT ${window_sources}
  PRIVATE animac_dpf)
if(ANIMAC_PANEL)
  target_link_libraries(animac_hosts_plugin_dpf PRIVATE animac_hosts_plugin_editor)
endif()
target_compile_definitions(animac_hosts_plugin_dpf PRIVATE
  ANIMAC_VERSION_NUMBERS=${PROJECT_VERSION_MAJOR},${PROJECT_VERSION_MINOR},${PROJECT_VERSION_PATCH})

include(${PROJECT_SOURCE_DIR}/cmake/PluginBundles.cmake)
