animac_precompile(animac_headers O0)
animac_precompile(animac_headers usual)

foreach(folder core load screen platform media tape devices app ui hosts)
  add_subdirectory(${folder})
endforeach()
