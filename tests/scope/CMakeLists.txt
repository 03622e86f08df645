animac_tests(scope
  SOURCES output_test.cpp routing_test.cpp
  USES scope
  LINKS hwy::hwy)
