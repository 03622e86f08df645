add_executable(animac
  calibrate.cpp
  check.cpp
  choices.cpp
  completion.cpp
  devices.cpp
  fit.cpp
  import.cpp
  main.cpp
  manual.cpp
  narration.cpp
  params.cpp
  parser.cpp
  play.cpp
  play_flags.cpp
  pose.cpp
  progress.cpp
  render.cpp
  script.cpp
  shared_options.cpp
  tape.cpp
  view.cpp
)
target_link_libraries(animac PRIVATE animac_show animac_terminal CLI11::CLI11)
set_target_properties(animac PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS ANIMAC_VERSION="${PROJECT_VERSION}")
if(TARGET animac_panel)
  target_link_libraries(animac PRIVATE animac_panel)
  target_compile_definitions(animac PRIVATE ANIMAC_HAS_PANEL)
endif()
animac_options(animac)
animac_reuse_headers(animac animac_headers)
if(NOT MSVC AND NOT ANIMAC_SANITIZE)
  set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O1) # CLI11 is slow to optimise
endif()
