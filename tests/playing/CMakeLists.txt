animac_tests(playing
  SOURCES artwork_test.cpp controls_test.cpp music_test.cpp show_test.cpp stage_test.cpp
  USES show support)
add_dependencies(test_playing animac)
