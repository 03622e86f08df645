# What the program needs, and the library does not.

find_package(CLI11 REQUIRED)

if(APPLE)
  # Homebrew keeps its ncurses off the search path, since macOS has an older one.
  list(APPEND CMAKE_PREFIX_PATH /opt/homebrew/opt/ncurses /usr/local/opt/ncurses)
endif()
pkg_check_modules(liblo REQUIRED IMPORTED_TARGET liblo)
pkg_check_modules(ncursesw REQUIRED IMPORTED_TARGET ncursesw)
pkg_check_modules(portaudio REQUIRED IMPORTED_TARGET portaudio-2.0)
pkg_check_modules(rtmidi REQUIRED IMPORTED_TARGET rtmidi)
pkg_check_modules(serialport REQUIRED IMPORTED_TARGET libserialport)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  pkg_check_modules(alsa REQUIRED IMPORTED_TARGET alsa)
  pkg_check_modules(pipewire REQUIRED IMPORTED_TARGET libpipewire-0.3)
  pkg_check_modules(pulse REQUIRED IMPORTED_TARGET libpulse) # which PipeWire answers too
endif()

# Without these there is no window, and without the first no joystick.
if(ANIMAC_PANEL)
  pkg_check_modules(sdl2 IMPORTED_TARGET sdl2>=2.0.22)
  pkg_check_modules(imgui IMPORTED_TARGET imgui>=1.86 imgui<1.90)
else()
  set(sdl2_FOUND OFF)
endif()
