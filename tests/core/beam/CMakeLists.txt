animac_tests(
  SOURCES drawing_test.cpp artwork_fixture.cpp beam_fixture.cpp kernel_test.cpp route_test.cpp shade_test.cpp shape_test.cpp
    scalar_reference.cpp sheet_test.cpp steadiness_test.cpp tone_test.cpp tour_test.cpp
  USES core/engine load/formats screen support
  LINKS hwy::hwy)
