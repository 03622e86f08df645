# These put tapes through sox, ffmpeg and crashes, and judge them by bench/tape_reader.py, which
# shares no code with the program. They run it hundreds of times, which is too slow for a sanitizer.
if(ANIMAC_SANITIZE)
  return()
endif()

# Debian's numpy belongs to Debian's Python, which may not be the first on the PATH.
find_program(ANIMAC_PYTHON python3 HINTS /usr/bin)

# `play` saves its place among the user's settings, and asks the system to stay awake.
set(apart XDG_CONFIG_HOME=${CMAKE_CURRENT_BINARY_DIR}/settings
  DBUS_SYSTEM_BUS_ADDRESS=unix:path=${CMAKE_CURRENT_BINARY_DIR}/no-bus)

foreach(suite Format Version1 Version2 Sox Ffmpeg Damage Effects Messages Crashes Notes)
  set(file survival_test.py)
  if(suite STREQUAL Notes)
    set(file notes_test.py)
  endif()
  add_test(NAME survival.${suite}
    COMMAND ${ANIMAC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${suite})
  set_tests_properties(survival.${suite} PROPERTIES
    LABELS survival TIMEOUT 600 SKIP_REGULAR_EXPRESSION "SKIPPED:"
    ENVIRONMENT "ANIMAC_BUILD_DIR=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/bench;${apart}")
endforeach()
