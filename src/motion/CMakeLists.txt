animac_folder(motion
  SOURCES follower.cpp oscillator.cpp tempo.cpp wave.cpp
  USES rig)
