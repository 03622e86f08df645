animac_tests(cli
  SOURCES commands_test.cpp replacing_test.cpp
  USES show support)
add_dependencies(test_cli animac)
