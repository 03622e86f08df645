#include "app/playback/playback.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/diagnostic.hpp"
#include "devices/sound/device_output_stream.hpp"
#include "devices/sound/null_output_stream.hpp"
#include "platform/stop_signals.hpp"

namespace animac {
namespace {

constexpr std::chrono::milliseconds poll_period{10};
constexpr double load_window_s = 0.5;

// A quarter of a second, but no more than 8 MB however many channels there are.
std::size_t tap_frames(const AudioSource& source, int rate_hz) {
  return std::min(rate_hz / 4, (1 << 21) / source.channels());
}

std::unique_ptr<OutputStream> open(AudioSource& source, const OutputTarget& output_target,
                                   const DuplexInputs& inputs) {
  if (!output_target.device) {
    return std::make_unique<NullOutputStream>(source, output_target.rate_hz,
                                              output_target.buffer_frames);
  }
  return std::make_unique<DeviceOutputStream>(source, *output_target.device, output_target.rate_hz,
                                              output_target.buffer_frames, inputs);
}

// A card may be slow to start, and a buffer slow to compute: neither is a pulled cable.
std::chrono::milliseconds longest_stall(const AudioDevice& device, const StreamStats& counts) {
  return counts.frames == 0 || counts.is_computing ? longest_server_stall : device.longest_stall();
}

}  // namespace

Playback::Playback(AudioSource& source, OutputTarget output_target, Hooks hooks,
                   std::optional<double> seconds, const DuplexInputs& inputs)
    : output_target_(std::move(output_target)),
      hooks_(std::move(hooks)),
      seconds_(seconds),
      tap_(std::make_shared<Tap>(source, tap_frames(source, output_target_.rate_hz))),
      stream_(open(*tap_, output_target_, inputs)),
      latency_s_(stream_->latency_s()),
      supervisor_([this] { supervise(); }) {}

Playback::~Playback() {
  request_stop();
  wait();
}

void Playback::wait() {
  if (supervisor_.joinable()) supervisor_.join();
}

void Playback::finish() {
  request_stop();
  wait();
  if (!error_.empty()) throw Error(error_, "");
}

bool Playback::was_stopped() const noexcept { return stopping_ || stop_requested(); }

PlaybackStatus Playback::status() const noexcept {
  const double played_s = played_s_;
  return {played_s, load_, played_s > 0 ? busy_s_ / played_s : 0, dropouts_, slowest_s_};
}

void Playback::supervise() {
  try {
    const auto is_over = [this] { return was_stopped() || (seconds_ && played_s_ >= *seconds_); };
    watch_until([&] { return played_s_ > 0 || is_over(); });
    if (played_s_ > 0) has_priority_ = stream_->raise_priority();
    watch_until(is_over);
    if (hooks_.darken) watch_until(hooks_.darken);
    stream_->stop();
  } catch (const std::exception& error) {
    error_ = error.what();
  }
  stream_.reset();
  if (hooks_.ended) hooks_.ended(error_);
  playing_ = false;
}

void Playback::watch_until(const std::function<bool()>& done) {
  // Counted in polls, so that system sleep is not mistaken for a stall.
  std::chrono::milliseconds stalled{0};
  for (std::int64_t frames = -1; !done();) {
    std::this_thread::sleep_for(poll_period);
    const StreamStats counts = stream_->counts();
    publish(counts);
    stalled += poll_period;
    if (std::exchange(frames, counts.frames) != counts.frames) {
      stalled = {};
    } else if (output_target_.device &&
               (stalled > longest_stall(*output_target_.device, counts) || !stream_->alive())) {
      throw Error(fmt::format("the sound card \"{}\" has stopped or gone", output_target_.name()),
                  "turn the scope's intensity down, then check the card's cable and its server");
    }
  }
}

void Playback::publish(const StreamStats& counts) {
  const double rate_hz = output_target_.rate_hz;
  played_s_ = static_cast<double>(counts.frames) / rate_hz;
  busy_s_ = counts.busy_s;
  dropouts_ = counts.dropouts;
  slowest_s_ = counts.slowest_s;

  const double window_s = static_cast<double>(counts.frames - load_since_.frames) / rate_hz;
  if (window_s >= load_window_s) {
    load_ = (counts.busy_s - load_since_.busy_s) / window_s;
    load_since_ = counts;
  }
}

}  // namespace animac
