animac_folder(show
  SOURCES
    accompaniment.cpp
    calibration.cpp
    calibration_cabling.cpp
    calibration_patterns.cpp
    calibration_save.cpp
    calibration_signal.cpp
    calibration_steps.cpp
    check.cpp
    controllers.cpp
    file_watch.cpp
    hands.cpp
    inventory.cpp
    knob_guess.cpp
    learner.cpp
    load.cpp
    osc_desk.cpp
    performance.cpp
    play_plan.cpp
    playback.cpp
    render.cpp
    repertoire.cpp
    report.cpp
    saved_setup.cpp
    shipped.cpp
    silhouette.cpp
    venue.cpp
    view.cpp
    view_source.cpp
    virtual_scope.cpp
  USES devices engine formats screen
  PRIVATE PkgConfig::soxr)

set_source_files_properties(shipped.cpp PROPERTIES
  COMPILE_DEFINITIONS ANIMAC_SOURCE_RIGS="${PROJECT_SOURCE_DIR}/rigs")

target_sources(animac_show PRIVATE
  tape/blank.cpp
  tape/export.cpp
  tape/export_csv.cpp
  tape/export_midi.cpp
  tape/export_wav.cpp
  tape/import.cpp
  tape/import_csv.cpp
  tape/import_forms.cpp
  tape/import_keys.cpp
  tape/import_lay.cpp
  tape/import_midi.cpp
  tape/import_played.cpp
  tape/import_wav.cpp
  tape/info.cpp
  tape/lanes_legend.cpp
  tape/lanes_output.cpp
  tape/lanes_survey.cpp
  tape/lanes_tape.cpp
  tape/plot.cpp
  tape/plot_canvas.cpp)
target_link_libraries(animac_show PRIVATE PkgConfig::stb)
