animac_folder(load/resources USES core/rig)
animac_folder(load/text USES load/resources
  PRIVATE tomlplusplus::tomlplusplus)
animac_folder(load/formats USES core/control core/motion core/scope load/text)
animac_folder(load/adl USES core/motion)
animac_folder(load/import USES core/motion load/text
  PRIVATE EXPAT::EXPAT PkgConfig::stb PkgConfig::tinyobjloader)
animac_folder(load/program USES core/engine load/formats load/adl load/import)

target_compile_definitions(animac_load_import PRIVATE TINYOBJLOADER_USE_DOUBLE)

if(ANIMAC_HERSHEY AND ANIMAC_HERSHEY_LIBRARY)
  target_link_libraries(animac_load_import PRIVATE ${ANIMAC_HERSHEY_LIBRARY})
  target_compile_definitions(animac_load_import PRIVATE ANIMAC_HAS_HERSHEY)
endif()
