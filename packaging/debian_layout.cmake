# CPack runs this on the installed files before it packs them, to lay them out as Debian does.

if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
set(program ${CPACK_TEMPORARY_DIRECTORY}/program${CPACK_PACKAGING_INSTALL_PREFIX})
set(library ${CPACK_TEMPORARY_DIRECTORY}/library${CPACK_PACKAGING_INSTALL_PREFIX})

if(EXISTS ${program}/share/man/man1/animac.1)
  execute_process(COMMAND gzip -9n ${program}/share/man/man1/animac.1 COMMAND_ERROR_IS_FATAL ANY)
endif()

# Debian's zsh looks in site-functions only below /usr/local.
file(RENAME ${program}/share/zsh/site-functions ${program}/share/zsh/vendor-completions)

# CPack strips only what is installed as a target.
file(GLOB_RECURSE plugins ${program}/lib/*.so ${program}/lib/*.clap ${program}/lib/animac-decode)
if(plugins)
  execute_process(COMMAND strip --strip-unneeded ${plugins} COMMAND_ERROR_IS_FATAL ANY)
endif()

# Every package has a copyright file.
file(COPY ${program}/share/doc/animac/copyright DESTINATION ${library}/share/doc/libanimac-dev)

# These are compiled into the program, so their notices go with it.
foreach(name cli11 fast-float glm imgui)
  if(EXISTS /usr/share/doc/lib${name}-dev/copyright)
    configure_file(/usr/share/doc/lib${name}-dev/copyright
      ${program}/share/doc/animac/licences/${name} COPYONLY)
  endif()
endforeach()
