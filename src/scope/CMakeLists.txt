animac_folder(scope
  SOURCES output.cpp
  USES base)
