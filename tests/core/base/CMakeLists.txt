animac_tests(
  SOURCES base_test.cpp
  USES core/base)

# A clean run means something only if the sanitizer would have spoken.
if(ANIMAC_SANITIZE)
  add_executable(canary canary.cpp)
  target_link_libraries(canary PRIVATE animac_core_base)
  animac_options(canary)

  function(animac_canary sanitizer complaint)
    if(ANIMAC_SANITIZE MATCHES ${sanitizer})
      add_test(NAME "The ${sanitizer} sanitizer catches the canary" COMMAND canary ${sanitizer})
      set_tests_properties("The ${sanitizer} sanitizer catches the canary" PROPERTIES
        LABELS core/base PASS_REGULAR_EXPRESSION ${complaint})
    endif()
  endfunction()
  animac_canary(realtime "real-time unsafe function `malloc`")
  animac_canary(thread "ThreadSanitizer: data race")
  animac_canary(address "AddressSanitizer: heap-buffer-overflow")
  animac_canary(undefined "signed integer overflow")
endif()
