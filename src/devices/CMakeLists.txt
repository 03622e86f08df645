set(linux_only sound/alsa_devices.cpp sound/pipewire_settings.cpp sound/server_connection.cpp
  sound/server_stream.cpp sound/sound_server.cpp)
set(windows_only sound/wasapi/endpoints.cpp sound/wasapi/stream.cpp)
animac_folder(devices USES core/base platform
  EXCEPT midi/jack_midi.cpp sound/port_audio.cpp ${linux_only} ${windows_only}
  PRIVATE PkgConfig::liblo PkgConfig::libuv PkgConfig::rtmidi PkgConfig::serialport)

if(WIN32)
  target_sources(animac_devices PRIVATE ${windows_only})
  target_link_libraries(animac_devices PRIVATE avrt)
else()
  target_sources(animac_devices PRIVATE sound/port_audio.cpp)
  target_link_libraries(animac_devices PRIVATE PkgConfig::portaudio)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_sources(animac_devices PRIVATE ${linux_only})
  target_link_libraries(animac_devices PRIVATE PkgConfig::alsa PkgConfig::pipewire PkgConfig::pulse)
elseif(APPLE)
  target_link_libraries(animac_devices PRIVATE "-framework CoreAudio")
endif()

# Without it, MIDI goes through the machine's native system alone.
pkg_check_modules(jack IMPORTED_TARGET jack)
if(jack_FOUND)
  target_sources(animac_devices PRIVATE midi/jack_midi.cpp)
  target_link_libraries(animac_devices PRIVATE PkgConfig::jack)
  set_source_files_properties(midi/backend.cpp PROPERTIES COMPILE_DEFINITIONS ANIMAC_HAS_JACK)
endif()

if(ANIMAC_PANEL)
  target_link_libraries(animac_devices PRIVATE PkgConfig::sdl2)
  set_source_files_properties(joysticks.cpp PROPERTIES COMPILE_DEFINITIONS ANIMAC_HAS_SDL SKIP_PRECOMPILE_HEADERS ON)
endif()
