animac_tests(engine
  SOURCES engine_test.cpp safety_test.cpp
  USES engine)
