# What the program needs, and the library does not.

find_package(CLI11 REQUIRED)
animac_require_version(CLI11 "${CLI11_VERSION}" 2.1)

if(APPLE)
  # Homebrew keeps its ncurses off the search path, since macOS has an older one.
  list(APPEND CMAKE_PREFIX_PATH /opt/homebrew/opt/ncurses /usr/local/opt/ncurses)
endif()
pkg_check_modules(liblo REQUIRED IMPORTED_TARGET liblo)
if(NOT WIN32)
  pkg_check_modules(ncursesw REQUIRED IMPORTED_TARGET ncursesw)
  pkg_check_modules(portaudio REQUIRED IMPORTED_TARGET portaudio-2.0)
endif()
pkg_check_modules(rtmidi REQUIRED IMPORTED_TARGET rtmidi>=5)
pkg_check_modules(serialport REQUIRED IMPORTED_TARGET libserialport)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  pkg_check_modules(alsa REQUIRED IMPORTED_TARGET alsa)
  pkg_check_modules(pipewire REQUIRED IMPORTED_TARGET libpipewire-0.3)
  pkg_check_modules(pulse REQUIRED IMPORTED_TARGET libpulse) # which PipeWire answers too
endif()

if(NOT ANIMAC_PANEL)
  return()
endif()

pkg_check_modules(sdl2 IMPORTED_TARGET sdl2>=2.0.22)
if(NOT sdl2_FOUND)
  message(FATAL_ERROR "The window needs SDL2 2.0.22 or later. Install it, or build with no window "
    "and no joysticks: scripts/build -DANIMAC_PANEL=OFF")
endif()

pkg_check_modules(imgui IMPORTED_TARGET imgui>=1.86)
if(NOT imgui_FOUND)
  # Few systems package Dear ImGui.
  FetchContent_Declare(imgui
    GIT_REPOSITORY https://github.com/ocornut/imgui.git GIT_TAG v1.92.8 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(imgui)
  set(sources imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp misc/cpp/imgui_stdlib.cpp)
  list(TRANSFORM sources PREPEND ${imgui_SOURCE_DIR}/)
  add_library(animac_imgui STATIC ${sources})
  target_include_directories(animac_imgui SYSTEM PUBLIC ${imgui_SOURCE_DIR} ${imgui_SOURCE_DIR}/misc/cpp)
  add_library(PkgConfig::imgui ALIAS animac_imgui)
endif()
