animac_folder(terminal
  SOURCES
    braille.cpp
    play_view.cpp
    scope_pane.cpp
    terminal.cpp
  USES show
  PRIVATE PkgConfig::ncursesw)
