animac_tests(rig
  SOURCES rig_test.cpp
  USES rig)
