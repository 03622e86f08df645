animac_tests(
  SOURCES building_test.cpp
  USES app support)
