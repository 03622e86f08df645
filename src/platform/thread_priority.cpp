#include "platform/thread_priority.hpp"

#include <uv.h>

#ifdef __APPLE__
#include <pthread/qos.h>
#endif

namespace animac {

void lower_thread_priority() noexcept {
#if defined(_WIN32)
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST);
#elif defined(__APPLE__)
  pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0);
#elif defined(__linux__)
  uv_os_setpriority(0, UV_PRIORITY_BELOW_NORMAL);  // here each thread has its own nice value
#endif
}

}  // namespace animac
