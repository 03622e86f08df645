animac_folder(screen
  SOURCES film.cpp gun.cpp phosphor.cpp reconstruction.cpp screen.cpp
  USES base)
