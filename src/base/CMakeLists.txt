animac_folder(base
  SOURCES diagnostic.cpp text.cpp
  PUBLIC fmt::fmt Threads::Threads)
