animac_folder(tape
  SOURCES
    clock_track.cpp deck.cpp directory.cpp equalizer.cpp frame.cpp lanes.cpp layout.cpp levels.cpp
    record_feed.cpp sound_head.cpp spool.cpp time_code.cpp transport.cpp
  USES rig)
