pkg_check_modules(jack IMPORTED_TARGET jack)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT jack_FOUND)
  set(name "animac plays through JACK, ALSA, PipeWire and PulseAudio")
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: these need Linux and the JACK library")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" LABELS app/live/jack)
  return()
endif()

# For what stands for the outside world, or is loaded by a server.
function(animac_without_sanitizers target)
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all)
endfunction()

add_executable(jack_probe jack_probe.cpp)
animac_without_sanitizers(jack_probe)
target_link_libraries(jack_probe PRIVATE PkgConfig::jack)

animac_tests(
  SOURCES audio_device_test.cpp devices_test.cpp jack_peer.cpp jack_server.cpp reopen_test.cpp
    show_test.cpp tape_test.cpp terminal_test.cpp
  USES app/live support
  LINKS PkgConfig::jack PkgConfig::rtmidi
  PROPERTIES RESOURCE_LOCK jack)
target_compile_definitions(test_app_live_jack PRIVATE JACK_PROBE="$<TARGET_FILE:jack_probe>")
add_dependencies(test_app_live_jack animac jack_probe)

if(TARGET PkgConfig::alsa)
  add_library(alsa_card MODULE alsa_card.cpp)
  animac_without_sanitizers(alsa_card)
  target_compile_options(alsa_card PRIVATE -fvisibility=default)
  target_link_libraries(alsa_card PRIVATE PkgConfig::alsa)
  target_compile_definitions(alsa_card PRIVATE PIC) # or ALSA's macros make a static plug-in
  target_sources(test_app_live_jack PRIVATE alsa_test.cpp sound_server.cpp sound_server_test.cpp)
  target_compile_definitions(test_app_live_jack PRIVATE ALSA_CARD="$<TARGET_FILE:alsa_card>"
    LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")
  add_dependencies(test_app_live_jack alsa_card)
endif()
