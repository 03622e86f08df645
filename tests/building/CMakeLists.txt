animac_tests(building
  SOURCES building_test.cpp
  USES show support)
