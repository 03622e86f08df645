animac_tests(
  SOURCES commands_test.cpp replacing_test.cpp train_test.cpp
  USES app support)
add_dependencies(test_ui_cli animac)
