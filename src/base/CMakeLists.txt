animac_folder(base
  SOURCES bridge.cpp diagnostic.cpp text.cpp
  PUBLIC fmt::fmt Threads::Threads)
