animac_tests(depth
  SOURCES depth_test.cpp
  USES engine)
