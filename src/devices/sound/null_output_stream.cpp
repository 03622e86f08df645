#include "devices/sound/null_output_stream.hpp"

#include <vector>

namespace animac {

NullOutputStream::NullOutputStream(AudioSource& source, int rate_hz, int buffer_frames)
    : thread_([this, &source, rate_hz, buffer_frames] {
        run(source, rate_hz, buffer_frames > 0 ? buffer_frames : rate_hz / 200);
      }) {}

void NullOutputStream::stop() {
  stopping_ = true;
  if (thread_.joinable()) thread_.join();
}

void NullOutputStream::run(AudioSource& source, int rate_hz, int buffer_frames) {
  using Clock = std::chrono::steady_clock;
  // It catches up after a short delay, which is invisible. After a long one, racing ahead would
  // look worse.
  constexpr std::chrono::milliseconds longest_catch_up{100};
  const auto period = std::chrono::round<Clock::duration>(
      std::chrono::duration<double>(static_cast<double>(buffer_frames) / rate_hz));

  std::vector<float> buffer(static_cast<std::size_t>(buffer_frames) * source.channels());
  for (auto due = Clock::now(); !stopping_; std::this_thread::sleep_until(due)) {
    meter_.measure(buffer_frames, [&] { source.process(buffer); });
    due += period;
    if (Clock::now() - due > longest_catch_up) {
      meter_.count_dropout();
      due = Clock::now();
    }
  }
}

}  // namespace animac
