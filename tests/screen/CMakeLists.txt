animac_tests(screen
  SOURCES correction_test.cpp screen_test.cpp
  USES scope screen)
