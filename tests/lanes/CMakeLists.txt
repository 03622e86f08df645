animac_tests(lanes
  SOURCES lanes_test.cpp
  USES formats support)
add_dependencies(test_lanes animac)
