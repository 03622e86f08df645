animac_folder(load/resources USES core/rig)
animac_folder(load/text USES load/resources
  PRIVATE FastFloat::fast_float PkgConfig::icu PkgConfig::icu_i18n tomlplusplus::tomlplusplus)
animac_folder(load/adl USES core/motion load/text)
animac_folder(load/formats USES core/control core/scope load/adl)
animac_folder(load/import USES core/motion load/text
  PRIVATE EXPAT::EXPAT PkgConfig::icu PkgConfig::icu_i18n PkgConfig::stb PkgConfig::tinyobjloader
    ZLIB::ZLIB)
animac_folder(load/training USES load/import)
animac_folder(load/program USES core/engine load/formats load/adl load/import)

target_link_libraries(animac_load_import PRIVATE PkgConfig::freetype PkgConfig::harfbuzz
  PkgConfig::assimp meshoptimizer::meshoptimizer)
target_link_libraries(animac_load_import PRIVATE PkgConfig::simdjson)
target_compile_definitions(animac_load_import PRIVATE TINYOBJLOADER_USE_DOUBLE)
target_include_directories(animac_load_import SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/fonts)
