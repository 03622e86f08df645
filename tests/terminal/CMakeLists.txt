animac_tests(terminal SOURCES terminal_test.cpp USES terminal)
