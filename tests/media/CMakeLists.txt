animac_tests(
  SOURCES midi_file_test.cpp toml_append_test.cpp writing_test.cpp
  USES tape/file support)
