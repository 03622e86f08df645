animac_tests(
  SOURCES output_test.cpp routing_test.cpp
  USES core/scope
  LINKS hwy::hwy)
