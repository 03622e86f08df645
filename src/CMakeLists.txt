animac_precompile(animac_headers)

foreach(folder base rig control motion beam scope screen engine formats devices show terminal cli api)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
