animac_folder(import
  SOURCES
    bvh_file.cpp
    foreign_file.cpp
    lettering.cpp
    levels.cpp
    line_file.cpp
    mesh.cpp
    morph.cpp
    obj_file.cpp
    picture_file.cpp
    point_tree.cpp
    polyline.cpp
    route.cpp
    skinning.cpp
    svg/crossings.cpp
    svg/file.cpp
    svg/librsvg.cpp
    svg/marks.cpp
    svg/mask.cpp
    svg/region.cpp
    svg/screening.cpp
    svg/visible.cpp
    svg/workload.cpp
    svg/xml.cpp
    trails.cpp
  USES devices motion
  PRIVATE EXPAT::EXPAT PkgConfig::stb PkgConfig::tinyobjloader)
target_compile_definitions(animac_import PRIVATE TINYOBJLOADER_USE_DOUBLE)

if(ANIMAC_HERSHEY AND ANIMAC_HERSHEY_LIBRARY)
  target_link_libraries(animac_import PRIVATE ${ANIMAC_HERSHEY_LIBRARY})
  target_compile_definitions(animac_import PRIVATE ANIMAC_HAS_HERSHEY)
endif()
