animac_tests(
  SOURCES language_test.cpp scene_test.cpp solver_test.cpp
  USES app support)
add_dependencies(test_load_adl animac)
