set(sources host_test.cpp)
find_program(AVR_COMPILER avr-g++)
pkg_check_modules(simavr IMPORTED_TARGET simavr libelf)

# The image is the same whatever the sanitizer, and simavr frees nothing.
if(AVR_COMPILER AND simavr_FOUND AND NOT ANIMAC_SANITIZE)
  include(ExternalProject)
  ExternalProject_Add(firmware
    SOURCE_DIR ${PROJECT_SOURCE_DIR}/firmware BINARY_DIR ${PROJECT_BINARY_DIR}/firmware
    CMAKE_ARGS -DHARNESS_WERROR=${ANIMAC_WERROR} INSTALL_COMMAND "" BUILD_ALWAYS ON)
  add_library(fake_uart MODULE fake_uart.cpp)
  target_compile_options(fake_uart PRIVATE -fvisibility=default)
  target_link_libraries(fake_uart PRIVATE ${CMAKE_DL_LIBS})
  animac_options(fake_uart)

  add_library(simulator STATIC simulator.cpp)
  target_include_directories(simulator PUBLIC ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(simulator PRIVATE FIRMWARE_IMAGE="${PROJECT_BINARY_DIR}/firmware/harness.elf")
  target_link_libraries(simulator PRIVATE PkgConfig::simavr)
  add_dependencies(simulator firmware)
  animac_options(simulator)

  animac_tests(
  SOURCES ${sources} firmware_test.cpp USES app support LINKS simulator)
  target_compile_definitions(test_app_harness PRIVATE FAKE_UART="$<TARGET_FILE:fake_uart>")
  add_dependencies(test_app_harness fake_uart)
else()
  animac_tests(
  SOURCES ${sources} USES app support)
  add_test(NAME "The firmware runs in simavr" COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: no AVR tools, or a sanitizer")
  set_tests_properties("The firmware runs in simavr" PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" LABELS app/harness)
endif()
add_dependencies(test_app_harness animac)
