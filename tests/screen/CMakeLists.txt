animac_tests(
  SOURCES correction_test.cpp screen_test.cpp
  USES core/scope screen)
