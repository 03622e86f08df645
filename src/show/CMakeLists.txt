animac_folder(show
  SOURCES
    check.cpp
    load.cpp
    render.cpp
    report.cpp
    shipped.cpp
    virtual_scope.cpp
  USES devices engine formats screen)

set_source_files_properties(shipped.cpp PROPERTIES
  COMPILE_DEFINITIONS ANIMAC_SOURCE_RIGS="${PROJECT_SOURCE_DIR}/rigs")
