animac_folder(control
  SOURCES control.cpp desk.cpp
  USES rig)
