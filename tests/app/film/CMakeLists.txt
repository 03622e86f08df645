animac_tests(
  SOURCES film_test.cpp
  USES app support)
add_dependencies(test_app_film animac)
