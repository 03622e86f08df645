if(WIN32)
  animac_folder(ui/terminal USES app/live EXCEPT terminal.cpp)
else()
  animac_folder(ui/terminal USES app/live EXCEPT windows_terminal.cpp PRIVATE PkgConfig::ncursesw)
  # ncurses sets _XOPEN_SOURCE, which the precompiled headers were parsed without.
  set_target_properties(animac_ui_terminal PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()

animac_folder(ui/cli USES app/harness ui/terminal
  EXCEPT main.cpp
  PRIVATE CLI11::CLI11)
if(NOT MSVC AND NOT ANIMAC_SANITIZE AND NOT ANIMAC_QUICK)
  set_source_files_properties(cli/parser.cpp PROPERTIES COMPILE_OPTIONS -O1) # CLI11 is slow to optimise
endif()

if(ANIMAC_PANEL)
  animac_folder(ui/controls USES app/edit screen
    PUBLIC PkgConfig::imgui)
  animac_folder(ui/panel USES app/session ui/controls
    PUBLIC PkgConfig::sdl2)
  target_link_libraries(animac_ui_cli PRIVATE animac_ui_panel)
  target_compile_definitions(animac_ui_cli PUBLIC ANIMAC_HAS_PANEL)
endif()

add_executable(animac cli/main.cpp)
target_link_libraries(animac PRIVATE animac_ui_cli)
target_compile_definitions(animac PRIVATE ANIMAC_VERSION="${PROJECT_VERSION}")
set_target_properties(animac PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
animac_options(animac)
animac_reuse_headers(animac animac_headers)
