animac_folder(engine
  SOURCES
    animator.cpp cast.cpp engine.cpp legacy.cpp sound_outputs.cpp spot_killer.cpp tape_head.cpp
    tape_player.cpp value_outputs.cpp
  USES beam control motion scope tape)
