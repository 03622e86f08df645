animac_folder(devices
  SOURCES
    cameras.cpp
    joysticks.cpp
    names.cpp
    midi/hub.cpp
    midi/names.cpp
    midi/ports.cpp
    midi/reception.cpp
    midi/rt_midi.cpp
    midi/serial_midi.cpp
    midi/serial_port.cpp
    midi/slots.cpp
    midi/switchboard.cpp
    midi/system.cpp
    osc/input.cpp
    osc/packet.cpp
    osc/pattern.cpp
    osc/udp_port.cpp
    sound/card_feed.cpp
    sound/card_input.cpp
    sound/card_stream.cpp
    sound/clock_stream.cpp
    sound/driver_stream.cpp
    sound/driver_thread.cpp
    sound/port_audio.cpp
    sound/sound_card.cpp
    sound/sound_system.cpp
    system/child_process.cpp
    system/console.cpp
    system/cores.cpp
    system/desktop.cpp
    system/folders.cpp
    system/hush.cpp
    system/privileges.cpp
    system/programs.cpp
    system/restart.cpp
    system/shared_library.cpp
    system/standard_streams.cpp
    system/stop_signals.cpp
    system/wake_lock.cpp
  USES base
  PUBLIC Threads::Threads
  PRIVATE PkgConfig::liblo PkgConfig::portaudio PkgConfig::rtmidi PkgConfig::serialport ${CMAKE_DL_LIBS}
    $<$<PLATFORM_ID:Windows>:ws2_32>)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_sources(animac_devices PRIVATE
    sound/alsa_devices.cpp sound/pipewire_settings.cpp sound/server_connection.cpp
    sound/server_stream.cpp sound/sound_server.cpp)
  target_link_libraries(animac_devices PRIVATE PkgConfig::alsa PkgConfig::pipewire PkgConfig::pulse)
elseif(APPLE)
  target_link_libraries(animac_devices PRIVATE "-framework CoreAudio")
endif()

# Without it, MIDI goes through the machine's native system alone.
pkg_check_modules(jack IMPORTED_TARGET jack)
if(jack_FOUND)
  target_sources(animac_devices PRIVATE midi/jack_midi.cpp)
  target_link_libraries(animac_devices PRIVATE PkgConfig::jack)
  set_source_files_properties(midi/system.cpp PROPERTIES COMPILE_DEFINITIONS ANIMAC_HAS_JACK)
endif()

if(sdl2_FOUND)
  target_link_libraries(animac_devices PRIVATE PkgConfig::sdl2)
  set_source_files_properties(joysticks.cpp PROPERTIES COMPILE_DEFINITIONS ANIMAC_HAS_SDL SKIP_PRECOMPILE_HEADERS ON)
endif()
