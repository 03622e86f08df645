animac_tests(film
  SOURCES film_test.cpp
  USES show support)
add_dependencies(test_film animac)
