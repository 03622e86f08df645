animac_tests(
  SOURCES rig_editing_test.cpp
  USES app support)
