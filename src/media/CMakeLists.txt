animac_folder(media USES core/engine load/text platform
  PRIVATE PkgConfig::sndfile PkgConfig::soxr PkgConfig::stb ZLIB::ZLIB)
