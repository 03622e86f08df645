animac_tests(
  SOURCES ear_test.cpp engine_test.cpp safety_test.cpp
  USES core/engine)
