animac_tests(tape
  SOURCES
    commands_test.cpp damage_test.cpp deck_test.cpp later_rows_test.cpp sound_test.cpp thin_test.cpp
  USES show support)
add_dependencies(test_tape animac)
