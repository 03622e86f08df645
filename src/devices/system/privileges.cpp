#include "devices/system/privileges.hpp"

#ifdef __linux__
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <bit>
#endif

namespace animac {

#ifdef __linux__

namespace {

// As far as the user may raise it without asking anyone.
rlim_t raised_limit(decltype(RLIMIT_MEMLOCK) resource) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0) return 0;
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return setrlimit(resource, &raised) == 0 ? limit.rlim_max : limit.rlim_cur;
}

}  // namespace

// With MCL_FUTURE, an allocation that passed the limit would fail in the middle of the show.
// MCL_ONFAULT leaves out what is never touched, like most of each thread's stack.
bool lock_memory() {
  const int future = raised_limit(RLIMIT_MEMLOCK) == RLIM_INFINITY ? MCL_FUTURE : 0;
  return mlockall(MCL_CURRENT | MCL_ONFAULT | future) == 0;
}

void DriversThread::note_caller() noexcept {
  handle_.store(std::bit_cast<std::uintptr_t>(pthread_self()), std::memory_order_relaxed);
}

bool DriversThread::raise_priority() const {
  constexpr rlim_t wanted = 40;  // below the kernel's threads for interrupts, which serve the card
  if (handle_ == 0) return false;
  const auto thread = std::bit_cast<pthread_t>(handle_.load());
  int policy = SCHED_OTHER;
  sched_param level{};
  if (pthread_getschedparam(thread, &policy, &level) != 0) return false;
  if (level.sched_priority > 0) return true;
  const rlim_t allowed = raised_limit(RLIMIT_RTPRIO);  // 0 may still be root's
  level.sched_priority = static_cast<int>(allowed > 0 ? std::min(allowed, wanted) : wanted);
  return pthread_setschedparam(thread, SCHED_FIFO, &level) == 0;
}

#else

// Core Audio and Windows's drivers raise their own threads, and neither system can lock a whole
// program.
bool lock_memory() { return true; }
void DriversThread::note_caller() noexcept { handle_.store(1, std::memory_order_relaxed); }
bool DriversThread::raise_priority() const { return handle_ != 0; }

#endif

}  // namespace animac
