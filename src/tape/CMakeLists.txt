animac_folder(tape
  SOURCES clock_track.cpp frame.cpp layout.cpp levels.cpp
  USES rig)
