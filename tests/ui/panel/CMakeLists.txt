if(NOT TARGET animac_ui_panel OR NOT UNIX)
  return()
endif()

animac_tests(
  SOURCES desktop.cpp first_show_test.cpp joystick_test.cpp panel_test.cpp set_page_test.cpp
    sound_test.cpp tracker_page_test.cpp
  USES ui/panel support
  PROPERTIES RESOURCE_LOCK desktop COST 10) # one at a time, so they start first
add_dependencies(test_ui_panel animac)
set_target_properties(test_ui_panel PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
