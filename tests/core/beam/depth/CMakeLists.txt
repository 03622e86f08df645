animac_tests(
  SOURCES depth_test.cpp
  USES core/engine)
