animac_tests(
  SOURCES encodings_test.cpp parse_number_test.cpp
  USES load/text load/adl load/import support)
