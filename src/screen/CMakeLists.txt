animac_folder(screen
  SOURCES bloom.cpp colour_table.cpp film.cpp graticule.cpp gun.cpp meter.cpp period_finder.cpp phosphor.cpp
    plate.cpp reconstruction.cpp screen.cpp viewpoint.cpp
  USES base)

# Lets GCC turn a choice between floats into vector code, as Clang does unasked.
target_compile_options(animac_screen PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-trapping-math>)
