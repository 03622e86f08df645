# These install what is built already, and compile only the example.
if(ANIMAC_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT TARGET animac_product)
  return()
endif()

find_program(ANIMAC_PYTHON python3 HINTS /usr/bin)

foreach(suite Program Library LibraryAlone Manual Desktop Bash Zsh Fish)
  add_test(NAME install.${suite}
    COMMAND ${ANIMAC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/install_test.py ${suite})
  set_tests_properties(install.${suite} PROPERTIES
    LABELS install TIMEOUT 300 SKIP_REGULAR_EXPRESSION "SKIPPED:"
    ENVIRONMENT "ANIMAC_BUILD_DIR=${PROJECT_BINARY_DIR};CMAKE=${CMAKE_COMMAND}")
endforeach()
