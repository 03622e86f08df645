if(NOT sdl2_FOUND OR NOT imgui_FOUND)
  message(STATUS "Leaving out the panel, which needs SDL2 and Dear ImGui")
  return()
endif()

animac_folder(panel
  SOURCES
    board.cpp bone_tree.cpp calibration_pane.cpp deck_pane.cpp file_dialogs.cpp gui.cpp inspector.cpp
    panel.cpp patch_pane.cpp picture_pane.cpp setup_pane.cpp status_line.cpp theme.cpp
    timeline.cpp top_bar.cpp tube.cpp widgets.cpp window.cpp
  USES show
  PUBLIC PkgConfig::imgui PkgConfig::sdl2)

# SDL sets _REENTRANT, which the precompiled headers were parsed without.
set_target_properties(animac_panel PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
