animac_folder(formats
  SOURCES
    artwork_reader.cpp control_reader.cpp
    csv.cpp
    csv_reader.cpp
    knob_reader.cpp
    map_file.cpp
    midi_file.cpp
    midi_writer.cpp
    output_file.cpp
    param_reader.cpp
    png_file.cpp
    profile_file.cpp
    recording_file.cpp
    reel_reader.cpp
    reel_writer.cpp
    resampler.cpp
    rig_file.cpp
    rig_text.cpp
    scene_file.cpp
    scratch_streams.cpp
    setting.cpp
    setup_file.cpp
    show_file.cpp
    tape_files.cpp
    tape_label.cpp
    tape_reader.cpp
    text_file.cpp
    toml_append.cpp
    toml_file.cpp
    toml_text.cpp
    toml_tree.cpp
    tracks.cpp
    wav_file.cpp
    wording.cpp
  USES control motion scope tape
  PRIVATE PkgConfig::sndfile PkgConfig::soxr PkgConfig::stb tomlplusplus::tomlplusplus ZLIB::ZLIB)
