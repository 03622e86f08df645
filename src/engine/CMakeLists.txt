animac_folder(engine
  SOURCES
    act_lanes.cpp animator.cpp card_sound.cpp cast.cpp ear.cpp engine.cpp guarded_beam.cpp
    legacy.cpp modulator_inputs.cpp sinc_kernel.cpp sound_outputs.cpp tape_head.cpp
    tape_player.cpp value_outputs.cpp
  USES beam control motion scope tape)
