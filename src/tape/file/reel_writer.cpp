#include "tape/file/reel_writer.hpp"

#include "tape/codec/levels.hpp"

namespace animac {

ReelWriter::ReelWriter(const std::filesystem::path& path, const TapeLabel& label,
                       const Format& shape, bool overwrite)
    : layout_(TapeLayout::planned(shape.lanes, shape.refresh_hz)),
      word_{.version = layout_.version(),
            .gates = layout_.gates(),
            .bones = static_cast<int>(shape.lanes.bones().size()),
            .sound_tracks = shape.sound_tracks,
            .names = hash_of_names(shape.lanes.bones())},
      origin_(label.origin),
      end_(origin_) {
  check_recordable(path, overwrite);  // before any sidecar is written
  RecordingFormat format{tape_rate_hz, layout_.tracks() + shape.sound_tracks};
  attach_label(label, path, format);
  file_ = std::make_shared<RecordingFile>(path, format, overwrite);
}

// Fills `block_` with the next `count` samples, containing only the sound.
void ReelWriter::prepare_block(std::int64_t count, const SoundCallback& sound) {
  const std::int64_t width = file_->channels();
  const std::int64_t tracks = word_.sound_tracks;
  block_.assign(count * width, 0.0F);
  if (tracks == 0 || !sound) return;
  sound_.resize(count * tracks);
  sound(origin_ / tape_sample + file_->frames(), sound_);
  for (std::int64_t i = 0; i < count; ++i)
    std::copy_n(&sound_[i * tracks], tracks, &block_[i * width + layout_.tracks()]);
}

void ReelWriter::append(const TapeFrame& frame, Flicks end, const SoundCallback& sound) {
  const std::int64_t pulse = sample_from(frame.start);
  while (file_->frames() < pulse) {
    prepare_block(std::min<std::int64_t>(pulse - file_->frames(), 4096), sound);
    file_->append(block_);
  }
  prepare_block(sample_from(end) - pulse, sound);
  word_.early = static_cast<int>(origin_ + pulse * tape_sample - frame.start);
  word_.count = static_cast<int>(frame.count % (1 << 20U));
  write_clock(word_, block_, file_->channels());
  write_levels(layout_, frame.lanes, block_, file_->channels());
  file_->append(block_);
  end_ = end;

  if (file_->frames() - flushed_frames_ < tape_rate_hz / 8) return;
  file_->flush_header();
  flushed_frames_ = file_->frames();
}

void ReelWriter::rewrite(const TapeFrame& frame) {
  const std::int64_t pulse = sample_from(frame.start);
  block_.resize(static_cast<std::size_t>(layout_.samples()) * file_->channels());
  file_->read(pulse, block_);
  write_levels(layout_, frame.lanes, block_, file_->channels());
  file_->rewrite(pulse, block_);
}

}  // namespace animac
