animac_precompile(animac_headers O0)
animac_precompile(animac_headers usual)

foreach(folder
    base rig control motion adl beam scope screen tape engine formats devices import
    show terminal panel cli api)
  add_subdirectory(${folder})
endforeach()
