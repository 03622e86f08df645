if(NOT TARGET animac_panel OR NOT UNIX)
  return()
endif()

animac_tests(panel
  SOURCES desktop.cpp joystick_test.cpp panel_test.cpp
  USES panel support
  PROPERTIES RESOURCE_LOCK desktop)
add_dependencies(test_panel animac)
set_target_properties(test_panel PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
