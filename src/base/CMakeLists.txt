animac_folder(base
  SOURCES bridge.cpp diagnostic.cpp numeral.cpp text.cpp utf16.cpp wording.cpp
  PUBLIC fmt::fmt Threads::Threads)
