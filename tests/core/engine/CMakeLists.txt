animac_tests(
  SOURCES sidechain_test.cpp engine_test.cpp processor_test.cpp safety_test.cpp voice_test.cpp
    transition_test.cpp lead_test.cpp
  USES core/engine load/formats)
