animac_folder(media USES load/text
  PRIVATE PkgConfig::sndfile PkgConfig::soxr PkgConfig::stb ZLIB::ZLIB)
