animac_tests(formats
  SOURCES reading_test.cpp writing_test.cpp
  USES formats support)
