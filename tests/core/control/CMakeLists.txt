animac_tests(
  SOURCES desk_test.cpp
  USES core/control)
