# The program, with its manual, completions and desktop entry.

add_dependencies(animac_product animac)
set_target_properties(animac PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # for libraries in odd places
install(TARGETS animac)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(data ${CMAKE_INSTALL_DATAROOTDIR})
install(FILES packaging/animac.bash DESTINATION ${data}/bash-completion/completions RENAME animac)
install(FILES packaging/animac.zsh DESTINATION ${data}/zsh/site-functions RENAME _animac)
install(FILES packaging/animac.fish DESTINATION ${data}/fish/vendor_completions.d)

if(ANIMAC_PANEL AND UNIX AND NOT APPLE)
  install(FILES packaging/linux/animac.desktop DESTINATION ${data}/applications)
  install(FILES packaging/linux/org.animac.animac.metainfo.xml DESTINATION ${data}/metainfo)
  install(FILES packaging/icon/animac.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
  install(FILES packaging/icon/animac.png DESTINATION ${data}/icons/hicolor/256x256/apps)
endif()

# The program writes its own manual page, so a cross build needs an emulator or a native animac.
set(ANIMAC_HOST_PROGRAM "" CACHE FILEPATH "An animac that runs here, to write a cross build's manual page")
if(ANIMAC_HOST_PROGRAM)
  set(writer ${ANIMAC_HOST_PROGRAM})
elseif(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  set(writer animac)
else()
  message(WARNING "Leaving out the manual page: set CMAKE_CROSSCOMPILING_EMULATOR or ANIMAC_HOST_PROGRAM")
  set(writer "")
endif()
if(writer)
  add_custom_command(OUTPUT animac.1
    COMMAND ${writer} --manual > animac.1.part
    COMMAND ${CMAKE_COMMAND} -E rename animac.1.part animac.1
    DEPENDS ${writer} VERBATIM)
  target_sources(animac_product PRIVATE ${PROJECT_BINARY_DIR}/animac.1)
  install(FILES ${PROJECT_BINARY_DIR}/animac.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
