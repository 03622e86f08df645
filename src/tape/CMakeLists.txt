animac_folder(tape/codec USES core/deck)
animac_folder(tape/file USES load/program media tape/codec
  PRIVATE PkgConfig::sndfile ZLIB::ZLIB)
if(ANIMAC_PROGRAM)
  animac_folder(tape/stream USES platform tape/file)
endif()
