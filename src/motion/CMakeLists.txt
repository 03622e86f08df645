animac_folder(motion
  SOURCES oscillator.cpp
  USES rig)
