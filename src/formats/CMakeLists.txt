animac_folder(formats
  SOURCES
    control_reader.cpp
    csv.cpp
    knob_reader.cpp
    map_file.cpp
    midi_file.cpp
    output_file.cpp
    param_reader.cpp
    png_file.cpp
    profile_file.cpp
    rig_file.cpp
    scene_file.cpp
    setting.cpp
    setup_file.cpp
    show_file.cpp
    text_file.cpp
    toml_append.cpp
    toml_file.cpp
    toml_tree.cpp
    wav_file.cpp
    wording.cpp
  USES control motion scope
  PRIVATE PkgConfig::sndfile PkgConfig::stb tomlplusplus::tomlplusplus)
