# On Windows, a file in windows/ takes the place of any that has its name.
file(GLOB left_out RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS windows/*.cpp)
if(WIN32)
  list(TRANSFORM left_out REPLACE ^windows/ "")
endif()

animac_folder(platform USES core/base
  EXCEPT ${left_out}
  PUBLIC Threads::Threads PRIVATE PkgConfig::libuv ${CMAKE_DL_LIBS})
if(WIN32)
  target_link_libraries(animac_platform PRIVATE dwrite winmm)
  target_link_options(animac_platform INTERFACE # for windows/utf8_paths.cpp
    LINKER:--wrap=_ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
elseif(APPLE)
  target_link_libraries(animac_platform PRIVATE -lobjc)
endif()
