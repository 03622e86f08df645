animac_folder(app/video USES load/program platform media)
if(WIN32)
  animac_folder(app/files USES tape/file app/video EXCEPT fontconfig.cpp)
else()
  animac_folder(app/files USES tape/file app/video EXCEPT directwrite.cpp PRIVATE PkgConfig::fontconfig)
endif()
set_property(SOURCE files/shipped_files.cpp PROPERTY COMPILE_DEFINITIONS
  ANIMAC_SOURCE_RIGS="${PROJECT_SOURCE_DIR}/rigs" ANIMAC_RIGS_FROM_PROGRAM="${animac_rigs_from_program}"
  ANIMAC_DECODER_FROM_RIGS="${animac_decoder_from_rigs}")

if(NOT ANIMAC_PROGRAM)
  return() # the library needs no more
endif()

animac_folder(app/film USES screen platform media)
animac_folder(app/view USES app/files app/film)
animac_folder(app/edit USES app/files load/training)
animac_folder(app/render USES tape/stream app/view)
animac_folder(app/tape_tools USES app/edit app/render
  PRIVATE PkgConfig::stb)
animac_folder(app/inspect USES app/tape_tools)
animac_folder(app/playback USES tape/stream devices app/files)
animac_folder(app/calibrate USES app/view app/playback)
animac_folder(app/harness USES app/playback)
animac_folder(app/live USES app/inspect app/calibrate)
animac_folder(app/session USES app/live)

# All of them, for the tests and the benchmarks.
add_library(animac_app INTERFACE)
target_link_libraries(animac_app INTERFACE animac_app_harness animac_app_session)
