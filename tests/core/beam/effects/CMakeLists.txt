animac_tests(
  SOURCES effects_test.cpp formula_test.cpp
  USES core/engine load/formats)
