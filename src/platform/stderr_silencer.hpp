#pragma once

#include <cstdio>
#include <streambuf>

namespace animac {

// Stops ALSA and JACK printing a line for every failed probe. Setting ANIMAC_DRIVER_LOG in the
// environment leaves every library's output on.
void silence_audio_libraries();

// PortAudio and RtMidi have no such hook, so this points `stderr` and `std::cerr` at nothing while
// they probe. The descriptor beneath stays open for crash and sanitizer reports. Use it only while
// no other thread prints.
class StderrSilencer {
 public:
  StderrSilencer();
  ~StderrSilencer();
  StderrSilencer(const StderrSilencer&) = delete;
  StderrSilencer& operator=(const StderrSilencer&) = delete;

 private:
  std::streambuf* cerr_;
  [[maybe_unused]] std::FILE* stderr_;
};

}  // namespace animac
