animac_tests(
  SOURCES
    clip_test.cpp deform_test.cpp keys_test.cpp oscillator_test.cpp parts_test.cpp physics_test.cpp rig_player.cpp
    reach_test.cpp taping_test.cpp
  USES app support)
add_dependencies(test_core_motion animac)
