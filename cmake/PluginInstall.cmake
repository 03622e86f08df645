# Installs the plug-ins where hosts look, if animac_plugins has been built. On a Mac the prefix for
# that is / or the home folder.

if(APPLE)
  set(folders Library/Audio/Plug-Ins/VST3 Library/Audio/Plug-Ins/CLAP Library/Audio/Plug-Ins/LV2)
else()
  set(folders lib/vst3 lib/clap lib/lv2) # never lib64, or a folder for each processor
endif()

set(formats vst3 clap lv2)
foreach(format folder IN ZIP_LISTS formats folders)
  if(NOT TARGET animac_${format})
    continue()
  endif()
  set(files ${PROJECT_BINARY_DIR}/plugins/animac.${format})
  if(format STREQUAL clap AND NOT APPLE) # which is one file
    list(APPEND files ${PROJECT_BINARY_DIR}/plugins/animac-decode${CMAKE_EXECUTABLE_SUFFIX})
  endif()
  install(CODE "
    set(files [[${files}]])
    if(EXISTS [[$<TARGET_FILE:animac_${format}>]])
      file(INSTALL \${files} DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${folder}\" USE_SOURCE_PERMISSIONS)
    endif()")
endforeach()
