#pragma once

#include <atomic>
#include <memory>

#include "core/base/audio_source.hpp"
#include "core/base/queue.hpp"
#include "platform/message_queue.hpp"
#include "platform/periodic_thread.hpp"
#include "tape/file/recording_file.hpp"

namespace animac {

// Passes a source through, and writes every sample to a file on its own thread. A write error is
// reported as a warning, and never affects the source.
class BeamRecorder final : public AudioSource {
 public:
  // [stopped] The file is created when the first samples arrive. Throws Error if it would not be
  // writable.
  BeamRecorder(AudioSource& source, std::filesystem::path path, RecordingFormat format,
               bool overwrite, MessageQueue& messages);

  // [any]
  int channels() const noexcept override { return format_.channels; }

  // [audio]
  void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING override;

  // [stopped]
  void finish();

 private:
  void write(bool closing);
  void drain();

  AudioSource& source_;
  const std::filesystem::path path_;
  const RecordingFormat format_;
  const bool overwrite_;
  MessageQueue& messages_;
  Queue<float> queue_;
  std::atomic<std::size_t> lost_{0};  // floats dropped after those in the queue

  std::unique_ptr<RecordingFile> file_;
  std::vector<float> block_;
  bool ended_ = false;
  PeriodicThread thread_;
};

}  // namespace animac
