animac_folder(media USES core/engine load/text
  PRIVATE PkgConfig::sndfile PkgConfig::soxr PkgConfig::stb ZLIB::ZLIB)
