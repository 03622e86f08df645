animac_tests(
  SOURCES artwork_test.cpp controls_test.cpp music_test.cpp show_test.cpp resume_test.cpp
    note_clock_test.cpp set_test.cpp tracker_test.cpp
  USES app support)
add_dependencies(test_app_live animac)
