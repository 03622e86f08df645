animac_tests(motion
  SOURCES oscillator_test.cpp
  USES motion)
