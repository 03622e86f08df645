animac_tests(
  SOURCES training_test.cpp
  USES load/training load/formats support)
