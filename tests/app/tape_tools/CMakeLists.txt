animac_tests(
  SOURCES lanes_test.cpp
  USES tape/file support)
add_dependencies(test_app_tape_tools animac)
