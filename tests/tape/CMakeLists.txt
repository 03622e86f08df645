animac_tests(
  SOURCES
    commands_test.cpp damage_test.cpp deck_test.cpp version2_test.cpp sound_test.cpp thin_test.cpp
  USES app support)
add_dependencies(test_tape animac)
