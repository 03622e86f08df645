animac_folder(control
  SOURCES control.cpp desk.cpp jacks.cpp lamp.cpp midi_decoder.cpp mirror.cpp patch.cpp scenes.cpp strips.cpp wire.cpp
  USES rig)
