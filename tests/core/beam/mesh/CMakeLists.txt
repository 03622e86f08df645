animac_tests(
  SOURCES mesh_test.cpp ../artwork_fixture.cpp ../beam_fixture.cpp
  USES load/program screen support
  LINKS hwy::hwy)
