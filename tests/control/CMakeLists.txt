animac_tests(control
  SOURCES desk_test.cpp
  USES control)
