animac_folder(load/text USES core/base load/formats media
  PRIVATE FastFloat::fast_float PkgConfig::icu PkgConfig::icu_i18n tomlplusplus::tomlplusplus)
animac_folder(load/formats USES core/control core/motion core/scope load/text media)
animac_folder(load/adl USES core/motion load/text)
animac_folder(load/import USES core/motion load/text platform
  PRIVATE EXPAT::EXPAT PkgConfig::icu PkgConfig::icu_i18n PkgConfig::stb PkgConfig::tinyobjloader)
animac_folder(load/program USES core/engine load/formats load/adl load/import platform media tape/file app/video)

target_compile_definitions(animac_load_import PRIVATE TINYOBJLOADER_USE_DOUBLE)
target_include_directories(animac_load_import SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/fonts)

set_property(SOURCE program/shipped_files.cpp PROPERTY COMPILE_DEFINITIONS
  ANIMAC_SOURCE_RIGS="${PROJECT_SOURCE_DIR}/rigs" ANIMAC_RIGS_FROM_PROGRAM="${animac_rigs_from_program}")
