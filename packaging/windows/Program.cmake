# What the program and the plug-ins have on Windows alone.

enable_language(RC)
set(here ${CMAKE_CURRENT_LIST_DIR})

# Gives targets a version, and packaging/windows/`name`.manifest. Its id is 1 in a program, and 2 in a DLL.
function(animac_resources name manifest_id file_type)
  if(file_type STREQUAL APP)
    set(icon_line "1 ICON \"${PROJECT_SOURCE_DIR}/packaging/icon/animac.ico\"") # SDL gives it to the window too
  endif()
  configure_file(${here}/animac.rc.in ${name}.rc @ONLY)
  # Apart from those targets, since windres takes none of the compiler's options.
  add_library(${name}_resources OBJECT ${PROJECT_BINARY_DIR}/${name}.rc)
  set_target_properties(${name}_resources PROPERTIES COMPILE_OPTIONS "" LINKER_LANGUAGE CXX)
  set_source_files_properties(${PROJECT_BINARY_DIR}/${name}.rc PROPERTIES OBJECT_DEPENDS ${here}/${name}.manifest)
  foreach(target ${ARGN})
    target_link_libraries(${target} PRIVATE ${name}_resources)
  endforeach()
endfunction()

animac_resources(animac 1 APP animac animac_decode)
foreach(program animac animac_decode)
  target_link_options(${program} PRIVATE LINKER:--stack,8388608) # as platform/large_stack.hpp says
endforeach()

if(TARGET animac_plugins)
  animac_resources(plugin 2 DLL animac_vst3 animac_clap)

  # It has a DAW's stack, and none of our libraries.
  add_executable(plugin-host EXCLUDE_FROM_ALL ${here}/plugin_host.cpp)
  target_include_directories(plugin-host SYSTEM PRIVATE ${ANIMAC_CLAP_HEADERS})
  target_link_options(plugin-host PRIVATE -municode LINKER:--stack,1048576)
  animac_options(plugin-host)
endif()
