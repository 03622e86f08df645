animac_tests(calibrate
  SOURCES calibration_test.cpp patterns_test.cpp view_test.cpp
  USES show support)
add_dependencies(test_calibrate animac)

if(TARGET jack_probe)
  target_sources(test_calibrate PRIVATE terminal_test.cpp ../live/jack_server.cpp)
  target_compile_definitions(test_calibrate PRIVATE JACK_PROBE="$<TARGET_FILE:jack_probe>")
  add_dependencies(test_calibrate jack_probe)
endif()
