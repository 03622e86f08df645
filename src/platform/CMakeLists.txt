animac_folder(platform USES core/base
  PUBLIC Threads::Threads PRIVATE PkgConfig::libuv ${CMAKE_DL_LIBS})
