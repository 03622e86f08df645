animac_tests(beam
  SOURCES drawing_test.cpp easel.cpp kernel_test.cpp steadiness_test.cpp
  USES engine formats screen
  LINKS hwy::hwy)
