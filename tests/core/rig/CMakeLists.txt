animac_tests(
  SOURCES rig_test.cpp
  USES core/rig)
