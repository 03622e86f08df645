#include "platform/self_limit.hpp"

#include <uv.h>

#include <chrono>
#include <cstdlib>
#include <thread>

namespace animac {

// It polls, since macOS ignores setrlimit's limits on memory and Windows has none.
void limit_this_process(std::size_t most_bytes, double most_cpu_s) {
  uv_os_setpriority(uv_os_getpid(), UV_PRIORITY_BELOW_NORMAL);
  std::thread([=] {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
      std::size_t bytes = 0;
      uv_rusage_t usage{};
      uv_resident_set_memory(&bytes);
      uv_getrusage(&usage);
      if (bytes > most_bytes) std::_Exit(out_of_memory_status);
      if (static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) >= most_cpu_s)
        std::_Exit(out_of_time_status);
    }
  }).detach();
}

}  // namespace animac
