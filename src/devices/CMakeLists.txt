animac_folder(devices
  SOURCES
    cameras.cpp
    card_feed.cpp
    card_input.cpp
    card_stream.cpp
    child_process.cpp
    clock_stream.cpp
    console.cpp
    desktop.cpp
    driver_thread.cpp
    folders.cpp
    hush.cpp
    joysticks.cpp
    midi_hub.cpp
    midi_names.cpp
    midi_ports.cpp
    midi_reception.cpp
    midi_slots.cpp
    midi_switchboard.cpp
    midi_system.cpp
    names.cpp
    osc_input.cpp
    osc_packet.cpp
    osc_pattern.cpp
    port_audio.cpp
    rt_midi.cpp
    serial_midi.cpp
    serial_port.cpp
    shared_library.cpp
    sound_system.cpp
    standard_streams.cpp
    stop_signals.cpp
    udp_port.cpp
  USES base
  PUBLIC Threads::Threads
  PRIVATE PkgConfig::liblo PkgConfig::portaudio PkgConfig::rtmidi PkgConfig::serialport ${CMAKE_DL_LIBS}
    $<$<PLATFORM_ID:Windows>:ws2_32>)

# Without it, MIDI goes through the machine's native system alone.
pkg_check_modules(jack IMPORTED_TARGET jack)
if(jack_FOUND)
  target_sources(animac_devices PRIVATE jack_midi.cpp)
  target_link_libraries(animac_devices PRIVATE PkgConfig::jack)
  set_source_files_properties(midi_system.cpp PROPERTIES COMPILE_DEFINITIONS ANIMAC_HAS_JACK)
endif()

if(sdl2_FOUND)
  target_link_libraries(animac_devices PRIVATE PkgConfig::sdl2)
  set_source_files_properties(joysticks.cpp PROPERTIES COMPILE_DEFINITIONS ANIMAC_HAS_SDL SKIP_PRECOMPILE_HEADERS ON)
endif()
