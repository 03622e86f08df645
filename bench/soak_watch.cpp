// Preloaded by the soak, to watch each JACK callback from outside. animac cannot do this itself,
// since reading a thread's own time is a system call.
// At the end it writes what it saw to the file that SOAK_WATCH names, for soak_stalls.py. A
// callback is a *stall* if it waits, meets a page fault, or lasts for SOAK_LONG_US by the clock.
// Meanwhile it lists the kilobytes of heap in use, ten times a second, in that name with ".heap".

#include <dlfcn.h>
#include <jack/jack.h>
#include <linux/perf_event.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <string>
#include <string_view>
#include <thread>

namespace {

constexpr long tick_us = 250;

// Text that is written between callbacks, so it must not allocate.
class Notes {
 public:
  void reserve() { text_.reserve(std::size_t{8} << 20U); }
  bool has_room() const { return text_.capacity() - text_.size() > std::size_t{1} << 20U; }
  const std::string& text() const { return text_; }

  void begin_line(std::string_view word) { (text_ += '\n') += word; }
  void add(auto... numbers) {
    std::array<char, 24> digits{' '};
    (text_.append(digits.data(), std::to_chars(&digits[1], &digits.back(), numbers).ptr), ...);
  }

 private:
  std::string text_;
};

// This thread's stack at every so many of one kind of event. The kernel grants it only to root, or
// if kernel.perf_event_paranoid is under 2.
class StackLog {
 public:
  void open(perf_sw_ids event, std::uint64_t period) {
    perf_event_attr wanted{};
    wanted.size = sizeof wanted;
    wanted.type = PERF_TYPE_SOFTWARE;
    wanted.config = event;
    wanted.sample_period = period;
    wanted.sample_type = PERF_SAMPLE_CALLCHAIN;
    wanted.sample_max_stack = 32;
    const auto file = static_cast<int>(syscall(SYS_perf_event_open, &wanted, 0, -1, -1, 0));
    if (file < 0) return;
    // Read-only, so that the kernel writes over the oldest.
    void* ring = mmap(nullptr, getpagesize() + ring_bytes, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    if (ring != MAP_FAILED) ring_ = static_cast<const perf_event_mmap_page*>(ring);
  }

  void begin() { begin_ = head(); }
  void end() { end_ = head(); }

  // Writes a line for each stack between the two, and returns false if any may be missing.
  bool write(std::string_view kind, Notes& notes) const {
    if (ring_ == nullptr || end_ - begin_ > ring_bytes / 2) return false;
    for (std::uint64_t at = begin_; at < end_; at += read<perf_event_header>(at).size) {
      if (read<perf_event_header>(at).type != PERF_RECORD_SAMPLE) return false;
      notes.begin_line(kind);
      for (std::uint64_t frame = 0; frame < read<std::uint64_t>(at + 8); ++frame)
        notes.add(read<std::uint64_t>(at + 16 + 8 * frame));
    }
    return true;
  }

 private:
  static constexpr std::size_t ring_bytes = std::size_t{128} << 10U;

  std::uint64_t head() const {
    return ring_ != nullptr ? __atomic_load_n(&ring_->data_head, __ATOMIC_ACQUIRE) : 0;
  }
  template <class Word>
  const Word& read(std::uint64_t at) const {
    const char* data = reinterpret_cast<const char*>(ring_) + ring_->data_offset;
    return *reinterpret_cast<const Word*>(data + at % ring_bytes);
  }

  const perf_event_mmap_page* ring_ = nullptr;
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
};

thread_local StackLog switches, faults, ticks;

void open_logs(void* /*data*/) {
  switches.open(PERF_COUNT_SW_CONTEXT_SWITCHES, 1);
  faults.open(PERF_COUNT_SW_PAGE_FAULTS, 1);
  ticks.open(PERF_COUNT_SW_TASK_CLOCK, 1000 * tick_us);
}

long microseconds(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000 + now.tv_nsec / 1000;
}

rusage thread_usage() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage;
}

struct Watched {
  JackProcessCallback callback = nullptr;
  void* data = nullptr;
  std::array<char, 64> name{};
  long long_us = 0;
  long calls = 0;
  long waited = 0;
  long faulted = 0;
  long longest_us = 0;
  std::array<int, 100'000> by_us{};  // of processor time
  Notes stalls;
};

int timed(jack_nframes_t frames, void* data) {
  Watched& client = *static_cast<Watched*>(data);
  for (StackLog* log : {&switches, &faults, &ticks}) log->begin();
  const rusage before = thread_usage();
  const long began_us = microseconds(CLOCK_MONOTONIC);
  const long used_us = microseconds(CLOCK_THREAD_CPUTIME_ID);
  const int result = client.callback(frames, client.data);
  const long cpu_us = microseconds(CLOCK_THREAD_CPUTIME_ID) - used_us;
  const long wall_us = microseconds(CLOCK_MONOTONIC) - began_us;
  const rusage after = thread_usage();
  for (StackLog* log : {&switches, &faults, &ticks}) log->end();

  const long waits = after.ru_nvcsw - before.ru_nvcsw;
  const long minor = after.ru_minflt - before.ru_minflt;
  const long major = after.ru_majflt - before.ru_majflt;
  ++client.by_us[std::min(cpu_us, std::ssize(client.by_us) - 1)];
  client.longest_us = std::max(client.longest_us, wall_us);
  client.waited += waits + major > 0 ? 1 : 0;
  client.faulted += minor > 0 ? 1 : 0;
  if ((waits + minor + major > 0 || wall_us >= client.long_us) && client.stalls.has_room()) {
    Notes& notes = client.stalls;
    const bool is_traced = switches.write("switch", notes) && faults.write("fault", notes) &&
                           ticks.write("tick", notes);
    notes.begin_line("stall");
    notes.add(client.calls, wall_us, cpu_us, waits, after.ru_nivcsw - before.ru_nivcsw, minor,
              major, is_traced ? tick_us : 0);
  }
  ++client.calls;
  return result;
}

[[noreturn]] void list_heap(const std::string& path) {
  for (std::ofstream file(path);; std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    const struct mallinfo2 heap = mallinfo2();
    file << (heap.uordblks + heap.hblkhd) / 1024 << '\n' << std::flush;
  }
}

struct Clients {
  ~Clients() {
    if (path == nullptr || count == 0) return;
    std::ofstream file(path);
    for (const Watched& client : watched) {
      if (client.calls == 0) continue;
      file << "client " << client.name.data() << ' ' << client.waited << ' ' << client.faulted
           << ' ' << client.longest_us;
      for (const int calls : client.by_us) file << ' ' << calls;
      file << client.stalls.text() << '\n';
    }
    std::ofstream(std::string(path) + ".maps") << std::ifstream("/proc/self/maps").rdbuf();
  }

  const char* path = std::getenv("SOAK_WATCH");
  std::array<Watched, 4> watched;  // the first to open
  std::atomic<std::size_t> count{0};
} clients;

}  // namespace

extern "C" [[gnu::visibility("default")]] int jack_set_process_callback(
    jack_client_t* client, JackProcessCallback process_callback, void* arg) {
  const auto real = reinterpret_cast<decltype(&jack_set_process_callback)>(
      dlsym(RTLD_NEXT, "jack_set_process_callback"));
  const char* long_us = std::getenv("SOAK_LONG_US");
  const std::size_t place = clients.count++;
  if (clients.path == nullptr || long_us == nullptr || place >= clients.watched.size())
    return real(client, process_callback, arg);
  if (place == 0) std::thread(list_heap, std::string(clients.path) + ".heap").detach();
  Watched& next = clients.watched[place];
  next.callback = process_callback;
  next.data = arg;
  next.long_us = std::strtol(long_us, nullptr, 10);
  next.stalls.reserve();
  std::string_view(jack_get_client_name(client)).copy(next.name.data(), next.name.size() - 1);
  jack_set_thread_init_callback(client, open_logs, nullptr);
  return real(client, timed, &next);
}
