animac_tests(formats
  SOURCES midi_file_test.cpp reading_test.cpp toml_append_test.cpp writing_test.cpp
  USES formats support)
