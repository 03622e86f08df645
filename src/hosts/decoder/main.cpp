// animac-decode reads files for the library and the plug-in, so that no file can crash their host.

#include <cstdio>
#include <exception>

#include "app/files/model_process.hpp"
#include "platform/launch.hpp"

int main(int argc, char** argv) {
  try {
    animac::set_up_process(argc, argv);
    if (argc == 3 && argv[1] == animac::model_process_flag)
      return animac::model_process_main(argv[2]);
  } catch (const std::exception&) {
    return 1;
  }
  std::fputs("this reads files for animac's library and plug-in, and is of no use alone\n", stderr);
  return 2;
}
