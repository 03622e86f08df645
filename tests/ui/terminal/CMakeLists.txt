animac_tests(
  SOURCES terminal_test.cpp USES ui/terminal)
