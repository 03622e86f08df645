// Preloaded into animac by the soak test, to time each of its JACK callbacks from outside. animac
// cannot do this itself, since reading a thread's own time is a system call.
// At the end it writes a line for each client to the file that SOAK_WATCH names: its name, its
// callbacks, how many of them slept or waited for the disk, how many met a page fault, the longest
// by the clock in microseconds, and then how many took each number of microseconds of processor
// time.

#include <dlfcn.h>
#include <jack/jack.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace {

long microseconds(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000 + now.tv_nsec / 1000;
}

// A wait is a voluntary context switch, as opposed to being preempted.
struct StallCounts {
  long waits, faults;
};

StallCounts stall_counts() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return {usage.ru_nvcsw + usage.ru_majflt, usage.ru_minflt};
}

struct Watched {
  JackProcessCallback callback;
  void* data;
  std::array<char, 64> name;
  long calls, waited, faulted, longest_us;
  std::array<int, 100'000> by_us;
};

std::array<Watched, 4> watched;
std::atomic<std::size_t> clients{0};

int timed(jack_nframes_t frames, void* data) {
  Watched& client = *static_cast<Watched*>(data);
  const StallCounts before = stall_counts();
  const long began_us = microseconds(CLOCK_MONOTONIC);
  const long used_us = microseconds(CLOCK_THREAD_CPUTIME_ID);
  const int result = client.callback(frames, client.data);
  ++client.by_us[std::min(microseconds(CLOCK_THREAD_CPUTIME_ID) - used_us,
                          std::ssize(client.by_us) - 1)];
  client.longest_us = std::max(client.longest_us, microseconds(CLOCK_MONOTONIC) - began_us);
  const StallCounts after = stall_counts();
  client.waited += after.waits != before.waits ? 1 : 0;
  client.faulted += after.faults != before.faults ? 1 : 0;
  ++client.calls;
  return result;
}

[[gnu::destructor]] void report() {
  const char* path = std::getenv("SOAK_WATCH");
  std::FILE* file = path != nullptr && clients > 0 ? std::fopen(path, "w") : nullptr;
  if (file == nullptr) return;
  for (const Watched& client : watched) {
    if (client.calls == 0) continue;
    std::fprintf(file, "%s %ld %ld %ld %ld", client.name.data(), client.calls, client.waited,
                 client.faulted, client.longest_us);
    for (const int count : client.by_us) std::fprintf(file, " %d", count);
    std::fputc('\n', file);
  }
  std::fclose(file);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] int jack_set_process_callback(
    jack_client_t* client, JackProcessCallback process_callback, void* arg) {
  const auto real = reinterpret_cast<decltype(&jack_set_process_callback)>(
      dlsym(RTLD_NEXT, "jack_set_process_callback"));
  Watched& next = watched.at(clients++);
  next.callback = process_callback;
  next.data = arg;
  next.by_us.fill(0);  // so that counting touches no new page
  std::snprintf(next.name.data(), next.name.size(), "%s", jack_get_client_name(client));
  return real(client, timed, &next);
}
