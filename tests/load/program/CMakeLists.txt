animac_tests(
  SOURCES memory_test.cpp
  USES load/program)
