animac_tests(api
  SOURCES instrument_test.cpp
  USES support
  LINKS animac::animac)
add_dependencies(test_api animac)
