#include "app/live/beam_recorder.hpp"

#include <fmt/format.h>

#include <utility>

namespace animac {
namespace {

std::filesystem::path recordable(std::filesystem::path path, bool overwrite) {
  check_recordable(path, overwrite);
  return path;
}

}  // namespace

BeamRecorder::BeamRecorder(AudioSource& source, std::filesystem::path path, RecordingFormat format,
                           bool overwrite, MessageQueue& messages)
    : source_(source),
      path_(recordable(std::move(path), overwrite)),
      format_(std::move(format)),
      overwrite_(overwrite),
      messages_(messages),
      queue_(std::min(std::size_t{3} * format_.rate_hz * format_.channels, std::size_t{1} << 23U)),
      block_(std::size_t{8192} * format_.channels),
      thread_([this] { write(false); }) {}

void BeamRecorder::process(std::span<float> out) noexcept ANIMAC_NONBLOCKING {
  source_.process(out);
  if (lost_ > 0 || !queue_.push(std::span<const float>(out))) lost_ += out.size();
}

void BeamRecorder::drain() {
  const bool has_gap = lost_ > 0;
  while (const std::size_t count = queue_.pop(block_))
    file_->append(std::span(block_).first(count));
  if (has_gap) {
    std::size_t lost = lost_.exchange(0);
    messages_.warn(fmt::format("the disk is too slow, so {} has {:.1f} s of silence",
                               path_.string(),
                               static_cast<double>(lost) / format_.channels / format_.rate_hz));
    std::ranges::fill(block_, 0.0F);
    for (; lost > 0; lost -= std::min(lost, block_.size()))
      file_->append(std::span(block_).first(std::min(lost, block_.size())));
  }
  file_->flush_header();
}

void BeamRecorder::write(bool closing) {
  const std::size_t worth_a_write =
      closing ? 1 : std::size_t{1} * format_.rate_hz / 20 * format_.channels;
  try {
    if (!ended_ && (queue_.waiting() >= worth_a_write || lost_ > 0)) {
      if (!file_) file_ = std::make_unique<RecordingFile>(path_, format_, overwrite_);
      drain();
    }
    if (ended_ || !closing || !file_) return;
    file_->close();
    messages_.report(
        fmt::format("recorded {:.1f} s of the beam in {}", file_->length_s(), path_.string()));
  } catch (const std::exception& error) {
    ended_ = true;
    messages_.warn(
        fmt::format("{}; recording has stopped, and what was written is whole", error.what()));
  }
}

void BeamRecorder::finish() {
  thread_.stop();
  write(true);
}

}  // namespace animac
