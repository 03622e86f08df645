#pragma once

#include <thread>

#include "devices/sound/output_stream.hpp"

namespace animac {

// A stream with no device: a thread pulls samples in real time and discards them.
class NullOutputStream final : public OutputStream {
 public:
  // With `buffer_frames` 0 it takes 5 ms at a time.
  NullOutputStream(AudioSource& source, int rate_hz, int buffer_frames = 0);
  ~NullOutputStream() override { stop(); }

  StreamStats counts() const noexcept override { return meter_.counts(); }
  bool alive() override { return !stopping_; }
  void stop() override;

 private:
  void run(AudioSource& source, int rate_hz, int buffer_frames);

  StreamMeter meter_;
  std::atomic<bool> stopping_{false};
  std::thread thread_;
};

}  // namespace animac
