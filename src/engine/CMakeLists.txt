animac_folder(engine
  SOURCES animator.cpp cast.cpp engine.cpp legacy.cpp spare_outputs.cpp spot_killer.cpp
  USES beam control motion scope)
