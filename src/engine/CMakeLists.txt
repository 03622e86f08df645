animac_folder(engine
  SOURCES animator.cpp engine.cpp spot_killer.cpp
  USES beam control motion scope)
