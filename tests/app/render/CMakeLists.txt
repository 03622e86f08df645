animac_tests(
  SOURCES taping_test.cpp ../../core/motion/rig_player.cpp
  USES app/render support)
add_dependencies(test_app_render animac)
