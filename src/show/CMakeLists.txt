animac_folder(show
  SOURCES
    calibration.cpp
    calibration_cabling.cpp
    calibration_patterns.cpp
    calibration_save.cpp
    calibration_signal.cpp
    calibration_steps.cpp
    check.cpp
    hands.cpp
    inventory.cpp
    load.cpp
    performance.cpp
    play_plan.cpp
    playback.cpp
    render.cpp
    report.cpp
    saved_setup.cpp
    shipped.cpp
    silhouette.cpp
    view.cpp
    view_source.cpp
    virtual_scope.cpp
  USES devices engine formats screen)

set_source_files_properties(shipped.cpp PROPERTIES
  COMPILE_DEFINITIONS ANIMAC_SOURCE_RIGS="${PROJECT_SOURCE_DIR}/rigs")
