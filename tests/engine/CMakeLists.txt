animac_tests(engine
  SOURCES ear_test.cpp engine_test.cpp safety_test.cpp
  USES engine)
