animac_tests(
  SOURCES reading_test.cpp
  USES load/formats media support)
