if(NOT TARGET animac_clap)
  return()
endif()

animac_tests(
  SOURCES clap_host.cpp plugin_test.cpp
  USES hosts/plugin/core support
  LINKS animac::animac)
target_include_directories(test_hosts_plugin SYSTEM PRIVATE ${ANIMAC_CLAP_HEADERS})
target_compile_definitions(test_hosts_plugin PRIVATE ANIMAC_CLAP="$<TARGET_FILE:animac_clap>")
add_dependencies(test_hosts_plugin animac_clap)
add_custom_command(TARGET test_hosts_plugin POST_BUILD # as beside a plug-in
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:animac_decode> $<TARGET_FILE_DIR:test_hosts_plugin> VERBATIM)
if(ANIMAC_PANEL AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT ANIMAC_SANITIZE) # Mesa would be checked too
  target_sources(test_hosts_plugin PRIVATE window_test.cpp)
endif()
