animac_folder(terminal
  SOURCES
    braille.cpp
    calibration_view.cpp
    file_view.cpp
    play_view.cpp
    scope_pane.cpp
    terminal.cpp
  USES show
  PRIVATE PkgConfig::ncursesw)
