animac_folder(devices
  SOURCES
    card_feed.cpp
    card_stream.cpp
    clock_stream.cpp
    console.cpp
    driver_thread.cpp
    folders.cpp
    hush.cpp
    midi_input.cpp
    names.cpp
    sound_system.cpp
    standard_streams.cpp
    stop_signals.cpp
  USES base
  PUBLIC Threads::Threads
  PRIVATE PkgConfig::portaudio PkgConfig::rtmidi ${CMAKE_DL_LIBS})
