animac_tests(
  SOURCES instrument_test.cpp
  USES support
  LINKS animac::animac)
add_dependencies(test_hosts_library animac)
