animac_folder(app/common USES media)
animac_folder(app/video USES load/program platform media)
animac_folder(app/film USES screen platform media)
animac_folder(app/view USES load/program app/film)
animac_folder(app/edit USES app/video)
animac_folder(app/render USES tape/stream app/video app/view)
animac_folder(app/tape_tools USES app/edit app/render app/check
  PRIVATE PkgConfig::stb)
animac_folder(app/script USES load/program media app/check)
animac_folder(app/check USES app/tape_tools app/script)
animac_folder(app/playback USES tape/stream devices)
animac_folder(app/calibrate USES app/view app/playback)
animac_folder(app/harness USES app/playback)
animac_folder(app/live USES app/check app/calibrate)

# All of them, for the command line, the tests and the benchmarks.
add_library(animac_app INTERFACE)
target_link_libraries(animac_app INTERFACE animac_app_common animac_app_harness animac_app_live)
