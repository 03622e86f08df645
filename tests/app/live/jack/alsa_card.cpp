// An ALSA plug-in that stands for a card of 44.1, 48 and 96 kHz:
//   pcm.NAME { type test_card  channels N  file PATH }
// What it plays goes to PATH.RATE as floats. Input N holds N / 8. PATH.in and PATH.out name the
// thread that serves each direction, and its priority. It is unplugged while PATH.pulled exists.
// PATH.opened has the status of the process that last opened it, as it was then.
// With `odd_inputs true`, its inputs have no period size in common with its outputs.

#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>
#include <sched.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <string>
#include <utility>

namespace {

using Clock = std::chrono::steady_clock;

struct TestCard {
  snd_pcm_ioplug_t io{};
  std::string path;
  std::ofstream file;
  Clock::time_point start;
  bool has_noted_thread = false;
};

bool is_pulled(const std::string& path) { return access((path + ".pulled").c_str(), F_OK) == 0; }

TestCard& card_of(snd_pcm_ioplug_t* io) { return *static_cast<TestCard*>(io->private_data); }

// It waits for a client that is late, so a busy machine causes no underrun here.
snd_pcm_sframes_t position(snd_pcm_ioplug_t* io) {
  if (io->state != SND_PCM_STATE_RUNNING && io->state != SND_PCM_STATE_DRAINING) return 0;
  const std::chrono::duration<double> elapsed = Clock::now() - card_of(io).start;
  const auto due = static_cast<snd_pcm_uframes_t>(elapsed.count() * io->rate);
  const auto limit =
      io->appl_ptr + (io->stream == SND_PCM_STREAM_CAPTURE ? io->buffer_size / 2 : 0);
  return static_cast<snd_pcm_sframes_t>(
      std::max(snd_pcm_uframes_t{io->hw_ptr}, std::min(due, limit)));
}

void note_thread(snd_pcm_ioplug_t* io) {
  if (std::exchange(card_of(io).has_noted_thread, true)) return;
  sched_param level{};
  sched_getparam(0, &level);
  std::ofstream(card_of(io).path + (io->stream == SND_PCM_STREAM_CAPTURE ? ".in" : ".out"))
      << "thread " << gettid() << ", priority " << level.sched_priority << '\n';
}

snd_pcm_sframes_t transfer(snd_pcm_ioplug_t* io, const snd_pcm_channel_area_t* areas,
                           snd_pcm_uframes_t offset, snd_pcm_uframes_t frames) {
  note_thread(io);
  float* samples = static_cast<float*>(areas->addr) + offset * io->channels;
  const std::size_t count = frames * io->channels;
  if (io->stream == SND_PCM_STREAM_CAPTURE) {
    for (std::size_t i = 0; i < count; ++i)
      samples[i] = static_cast<float>(i % io->channels + 1) / 8;
  } else {
    card_of(io)
        .file
        .write(reinterpret_cast<const char*>(samples),
               static_cast<std::streamsize>(count * sizeof(float)))
        .flush();
  }
  return static_cast<snd_pcm_sframes_t>(frames);
}

int start(snd_pcm_ioplug_t* io) {
  card_of(io).start = Clock::now();
  return 0;
}

int prepare(snd_pcm_ioplug_t* io) {
  TestCard& device = card_of(io);
  if (io->stream == SND_PCM_STREAM_PLAYBACK)
    device.file = std::ofstream(device.path + "." + std::to_string(io->rate),
                                std::ios::binary | std::ios::app);
  return 0;
}

int poll_events(snd_pcm_ioplug_t* io, pollfd* /*files*/, unsigned /*count*/,
                unsigned short* events) {
  std::uint64_t ticks = 0;
  const bool has_ticked = read(io->poll_fd, &ticks, sizeof ticks) > 0;
  *events = !has_ticked ? 0 : io->stream == SND_PCM_STREAM_CAPTURE ? POLLIN : POLLOUT;
  if (is_pulled(card_of(io).path)) *events = POLLERR;  // as the kernel does
  return 0;
}

int close_card(snd_pcm_ioplug_t* io) {
  close(io->poll_fd);
  delete &card_of(io);
  return 0;
}

const snd_pcm_ioplug_callback_t callbacks{.start = start,
                                          .stop = [](snd_pcm_ioplug_t*) { return 0; },
                                          .pointer = position,
                                          .transfer = transfer,
                                          .close = close_card,
                                          .prepare = prepare,
                                          .poll_revents = poll_events};

}  // namespace

extern "C" {

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): ALSA's names
SND_PCM_PLUGIN_DEFINE_FUNC(test_card) {
  static_cast<void>(root);
  snd_config_t* entry = nullptr;
  long channels = 0;
  const char* path = nullptr;
  if (snd_config_search(conf, "channels", &entry) < 0 ||
      snd_config_get_integer(entry, &channels) < 0 || snd_config_search(conf, "file", &entry) < 0 ||
      snd_config_get_string(entry, &path) < 0) {
    return -EINVAL;
  }
  if (is_pulled(path)) return -ENODEV;
  std::ofstream(std::string(path) + ".opened") << std::ifstream("/proc/self/status").rdbuf();
  const bool is_odd =
      stream == SND_PCM_STREAM_CAPTURE && snd_config_search(conf, "odd_inputs", &entry) == 0;
  auto* device = new TestCard{.path = path};
  snd_pcm_ioplug_t* io = &device->io;
  *io = {.version = SND_PCM_IOPLUG_VERSION,
         .name = "Test card",
         .flags = SND_PCM_IOPLUG_FLAG_BOUNDARY_WA | SND_PCM_IOPLUG_FLAG_MONOTONIC,
         .poll_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC),
         .poll_events = POLLIN,
         .callback = &callbacks,
         .private_data = device};
  const itimerspec tick{{0, 5'000'000}, {0, 5'000'000}};
  timerfd_settime(io->poll_fd, 0, &tick, nullptr);
  if (const int error = snd_pcm_ioplug_create(io, name, stream, mode); error < 0) {
    close_card(io);
    return error;
  }

  const auto allow = [&](int parameter, std::initializer_list<unsigned> values) {
    snd_pcm_ioplug_set_param_list(io, parameter, values.size(), values.begin());
  };
  allow(SND_PCM_IOPLUG_HW_ACCESS, {SND_PCM_ACCESS_RW_INTERLEAVED, SND_PCM_ACCESS_MMAP_INTERLEAVED});
  allow(SND_PCM_IOPLUG_HW_FORMAT, {SND_PCM_FORMAT_FLOAT});
  allow(SND_PCM_IOPLUG_HW_RATE, {44100, 48000, 96000});
  allow(SND_PCM_IOPLUG_HW_CHANNELS, {static_cast<unsigned>(channels)});
  snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_PERIOD_BYTES, is_odd ? 64 : 256,
                                  is_odd ? 128 : 1 << 16);
  snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_PERIODS, 2, 64);
  *pcmp = io->pcm;
  return 0;
}

SND_PCM_PLUGIN_SYMBOL(test_card)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
}
