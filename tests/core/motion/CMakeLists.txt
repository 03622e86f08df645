animac_tests(
  SOURCES
    deform_test.cpp keys_test.cpp oscillator_test.cpp parts_test.cpp physics_test.cpp reach_test.cpp
    rig_player.cpp locomotion_test.cpp
  USES load/program support)
