animac_folder(engine
  SOURCES animator.cpp engine.cpp
  USES beam control motion scope)
