# `cpack` makes the Debian packages animac and libanimac-dev, of the components in Install.cmake.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The animac authors" CACHE STRING "The packages' maintainer, as NAME <ADDRESS>")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/debian_layout.cmake)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "instrument for drawing moving figures on an oscilloscope")
set(about [[
animac computes X, Y and Z for a figure of bones and skin, and sends them
through a sound card to a scope in XY mode. MIDI knobs bend the bones, and a
multitrack tape records the moves. With no scope, it draws in a window or the
terminal, and makes films. It is also a VST3, CLAP and LV2 plug-in.]])

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME animac)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "${about}")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
# What is run, loaded or read only when it is wanted: for films and video, SVG, staying awake and
# the panel.
set(recommends ffmpeg librsvg2-2 systemd)
if(ANIMAC_PANEL)
  list(APPEND recommends "fonts-inter | fonts-dejavu-core")
endif()
# The library is static, so its users link what it does. JACK comes first, or apt swaps JACK 2 for 1.
set(depends "animac (= ${PROJECT_VERSION})" "libjack-jackd2-dev | libjack-dev"
  pkg-config libassimp-dev libasound2-dev libexpat1-dev libfmt-dev libhwy-dev libicu-dev liblo-dev
  libfontconfig-dev libfreetype-dev libharfbuzz-dev libpipewire-0.3-dev libpulse-dev libuv1-dev
  librtmidi-dev libserialport-dev libsndfile1-dev libsoxr-dev libstb-dev libtinyobjloader-dev
  libtomlplusplus-dev portaudio19-dev zlib1g-dev libsimdjson-dev libmeshoptimizer-dev
  libboost-context-dev)
if(ANIMAC_PANEL)
  list(APPEND depends libsdl2-dev)
endif()
list(JOIN recommends ", " CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "jackd, povray")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libanimac-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "${about}\n\nThis package has its engine as a static library for C++.")
list(JOIN depends ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS)

include(CPack)
