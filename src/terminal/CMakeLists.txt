animac_folder(terminal
  SOURCES
    braille.cpp
    calibration_view.cpp
    file_view.cpp
    learn_prompt.cpp
    play_view.cpp
    scope_pane.cpp
    tape_line.cpp
    terminal.cpp
  USES show
  PRIVATE PkgConfig::ncursesw)

# ncurses sets _XOPEN_SOURCE, which the precompiled headers were parsed without.
set_target_properties(animac_terminal PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
