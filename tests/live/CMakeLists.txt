pkg_check_modules(jack IMPORTED_TARGET jack)
if(NOT UNIX OR NOT jack_FOUND)
  message(STATUS "Leaving out the live tests, which need POSIX and the JACK library")
  return()
endif()

# It stands for the outside world, so it is built without the sanitizers.
add_executable(jack_probe jack_probe.cpp)
target_link_libraries(jack_probe PRIVATE PkgConfig::jack)

animac_tests(live
  SOURCES card_test.cpp devices_test.cpp jack_peer.cpp jack_server.cpp show_test.cpp
    tape_test.cpp terminal_test.cpp
  USES devices formats support
  LINKS PkgConfig::jack PkgConfig::rtmidi
  PROPERTIES RESOURCE_LOCK jack)
target_compile_definitions(test_live PRIVATE JACK_PROBE="$<TARGET_FILE:jack_probe>")
add_dependencies(test_live animac jack_probe)
