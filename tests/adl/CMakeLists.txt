animac_tests(adl
  SOURCES language_test.cpp scene_test.cpp solver_test.cpp
  USES show support)
add_dependencies(test_adl animac)
