animac_folder(show
  SOURCES
    accompaniment.cpp
    beam_recorder.cpp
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
    studio.cpp
    tape/dub.cpp
    tape/fitting.cpp
    tape/line_in.cpp
    tape/live_sound.cpp
    tape/pager.cpp
    tape/record_desk.cpp
    tape/recorder.cpp
    tape/request.cpp
    tape/tape_machine.cpp
    tape/undo_log.cpp
    venue.cpp
    view.cpp
    view_source.cpp
    virtual_scope.cpp
  USES devices engine formats screen)

set_source_files_properties(shipped.cpp PROPERTIES
  COMPILE_DEFINITIONS ANIMAC_SOURCE_RIGS="${PROJECT_SOURCE_DIR}/rigs")
