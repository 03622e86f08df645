animac_folder(screen USES core/base)

# Lets GCC turn a choice between floats into vector code, as Clang does unasked.
target_compile_options(animac_screen PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-trapping-math>)
