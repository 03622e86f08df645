#include "platform/realtime.hpp"

#ifdef __linux__
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <bit>
#endif

namespace animac {

#ifdef __linux__

namespace {

// Raises the soft limit to the hard limit, and returns the result.
rlim_t raised_limit(decltype(RLIMIT_MEMLOCK) resource) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0) return 0;
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return setrlimit(resource, &raised) == 0 ? limit.rlim_max : limit.rlim_cur;
}

// With MCL_FUTURE, an allocation over the limit would fail in the middle of a show. Locking under a
// limit of 0 succeeds only for a process that no limit applies to.
bool lock_all_future_memory() {
  const rlim_t most = raised_limit(RLIMIT_MEMLOCK);
  const rlimit none{0, most};
  if (most != RLIM_INFINITY && setrlimit(RLIMIT_MEMLOCK, &none) != 0) return false;
  const bool is_locked = mlockall(MCL_CURRENT | MCL_FUTURE) == 0;
  raised_limit(RLIMIT_MEMLOCK);
#ifdef __GLIBC__
  // Holes in a locked heap are never released, so each reload's buffers are kept out of it. Nor can
  // a thread's own heap shrink, so each thread that loads would keep the most that it ever held.
  if (is_locked) {
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
    mallopt(M_ARENA_MAX, 1);
  }
#endif
  return is_locked;
}

bool make_realtime(pthread_t thread) {
  constexpr rlim_t wanted = 40;  // below the kernel's IRQ threads, which serve the device
  const rlim_t allowed = raised_limit(RLIMIT_RTPRIO);  // root may exceed a limit of 0
  sched_param level{};
  level.sched_priority = static_cast<int>(allowed > 0 ? std::min(allowed, wanted) : wanted);
  return pthread_setschedparam(thread, SCHED_FIFO, &level) == 0;
}

}  // namespace

// Not MCL_ONFAULT: the audio thread would be the first to touch some of a new program's pages, and
// a page fault can wait for any thread that is mapping memory.
bool lock_memory() {
  static const bool is_future_locked = lock_all_future_memory();
  return is_future_locked || mlockall(MCL_CURRENT) == 0;
}

void start_with_priority(const std::function<void()>& start) {
  int policy = SCHED_OTHER;
  sched_param level{};
  const bool is_raised =
      pthread_getschedparam(pthread_self(), &policy, &level) == 0 && make_realtime(pthread_self());
  start();
  if (is_raised) pthread_setschedparam(pthread_self(), policy, &level);
}

void CallbackThreadHandle::capture_current() noexcept {
  handle_.store(std::bit_cast<std::uintptr_t>(pthread_self()), std::memory_order_relaxed);
}

bool CallbackThreadHandle::raise_priority() const {
  if (handle_ == 0) return false;
  const auto thread = std::bit_cast<pthread_t>(handle_.load());
  int policy = SCHED_OTHER;
  sched_param level{};
  if (pthread_getschedparam(thread, &policy, &level) != 0) return false;
  return level.sched_priority > 0 || make_realtime(thread);
}

#else

// Core Audio and Windows's drivers raise their own threads' priority, and neither system can lock a
// whole process.
bool lock_memory() { return true; }
void start_with_priority(const std::function<void()>& start) { start(); }
void CallbackThreadHandle::capture_current() noexcept {
  handle_.store(1, std::memory_order_relaxed);
}
bool CallbackThreadHandle::raise_priority() const { return handle_ != 0; }

#endif

}  // namespace animac
