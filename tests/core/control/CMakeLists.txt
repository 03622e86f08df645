animac_tests(
  SOURCES control_engine_test.cpp
  USES core/control)
