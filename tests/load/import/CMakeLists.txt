animac_tests(
  SOURCES
    bvh_test.cpp corpus_test.cpp lettering_test.cpp lines_test.cpp obj_test.cpp picture_test.cpp
    svg_test.cpp
  USES app/files support
  LINKS ZLIB::ZLIB)
