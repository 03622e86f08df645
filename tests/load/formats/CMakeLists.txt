animac_tests(
  SOURCES reading_test.cpp
  USES tape/file support)
