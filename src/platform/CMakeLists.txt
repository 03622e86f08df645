animac_folder(platform USES core/base
  PUBLIC Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
