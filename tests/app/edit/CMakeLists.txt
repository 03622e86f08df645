animac_tests(
  SOURCES capture_test.cpp character_test.cpp import_words_test.cpp keying_test.cpp knob_editing_test.cpp markers_test.cpp rig_editing_test.cpp ../../core/motion/rig_player.cpp
  USES app support)
add_dependencies(test_app_edit animac)
