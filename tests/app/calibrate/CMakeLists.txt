animac_tests(
  SOURCES calibration_test.cpp patterns_test.cpp view_test.cpp
  USES app support)
add_dependencies(test_app_calibrate animac)

if(TARGET jack_probe)
  target_sources(test_app_calibrate PRIVATE terminal_test.cpp ../live/jack/jack_server.cpp)
  target_compile_definitions(test_app_calibrate PRIVATE JACK_PROBE="$<TARGET_FILE:jack_probe>")
  add_dependencies(test_app_calibrate jack_probe)
endif()
