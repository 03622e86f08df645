# These judge the program's output by bench/figure.py, which shares no code with it. They add
# nothing to what a sanitizer sees, and are slow.
if(ANIMAC_SANITIZE)
  return()
endif()

# Debian's numpy belongs to Debian's Python, which may not be the first on the PATH.
find_program(ANIMAC_PYTHON python3 HINTS /usr/bin)

foreach(suite Boxer Pose Posed Safety)
  add_test(NAME picture.${suite}
    COMMAND ${ANIMAC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/picture_test.py ${suite})
  set_tests_properties(picture.${suite} PROPERTIES
    LABELS picture TIMEOUT 600 SKIP_REGULAR_EXPRESSION "SKIPPED:"
    ENVIRONMENT "ANIMAC_BUILD_DIR=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/bench")
endforeach()
