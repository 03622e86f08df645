animac_tests(
  SOURCES show_document_test.cpp session_test.cpp
  USES app support)
add_dependencies(test_app_session animac)
