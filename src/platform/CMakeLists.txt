animac_folder(platform USES core/base
  PUBLIC Threads::Threads PRIVATE PkgConfig::libuv ${CMAKE_DL_LIBS})
if(APPLE)
  target_link_libraries(animac_platform PRIVATE -lobjc)
endif()
