animac_tests(
  SOURCES devices_test.cpp midi_test.cpp osc_test.cpp USES devices support)
