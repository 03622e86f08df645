animac_precompile(animac_headers)

foreach(folder
    base rig control motion adl beam scope screen tape engine formats devices import
    show terminal panel cli api)
  add_subdirectory(${folder})
endforeach()
