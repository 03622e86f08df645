animac_folder(adl
  SOURCES
    curve.cpp explain.cpp pov_scene.cpp properties.cpp references.cpp rig_scene.cpp script.cpp
    language/builtins.cpp language/expression.cpp language/lexer.cpp language/parser.cpp
    solve/deduce.cpp solve/faults.cpp solve/groups.cpp solve/laws.cpp solve/path_laws.cpp
    solve/solver.cpp
  USES motion)
