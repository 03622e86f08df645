#include "tape/stream/backing_tracks.hpp"

#include "core/engine/sidechain_feed.hpp"
#include "media/midi_file.hpp"
#include "tape/file/audio_reader.hpp"

namespace animac {

// Reads sound ahead into a queue, and then silence for ever.
class BackingTracks::Prefetcher {
 public:
  Prefetcher(std::shared_ptr<AudioReader> sound, std::int64_t first)
      : sound_(std::move(sound)), next_(first), block_(std::size_t{1024} * sound_->channels()) {}

  void prefetch(Queue<float>& queue) {
    for (; queue.room() >= block_.size(); next_ += std::ssize(block_) / sound_->channels()) {
      sound_->read(next_, block_);
      queue.push(block_);
    }
  }

 private:
  std::shared_ptr<AudioReader> sound_;
  std::int64_t next_;
  std::vector<float> block_;
};

BackingTracks::BackingTracks(const BackingRequest& request) : sound_path_(request.sound) {
  if (request.midi_file) length_s_ = score_.emplace(read_midi_file(*request.midi_file)).length_s;
  if (!request.sound) return;
  const std::shared_ptr<AudioReader> sound = open_sound(*request.sound);
  length_s_ = std::max(length_s_.value_or(0), sound->length_s());
  analysis_reader_ = std::make_unique<Prefetcher>(sound, 0);
  analysis_feed_ = std::make_unique<AudioFeed>(AudioFeed::Pace::file, sound->rate_hz(),
                                               sound->channels(), [this] { prefetch(); });
  sidechain_feed_ = std::make_unique<SidechainFeed>(sound->channels(), [this] { prefetch(); });
}

BackingTracks::~BackingTracks() = default;

EnginePorts BackingTracks::engine_ports(std::optional<int> playback_rate_hz, double start_s) {
  if (sound_path_ && playback_rate_hz) {
    monitor_reader_ =
        std::make_unique<Prefetcher>(for_loudspeakers(open_sound(*sound_path_), *playback_rate_hz),
                                     std::llround(start_s * *playback_rate_hz));
    stereo_ = std::make_unique<Queue<float>>(std::size_t{3} * *playback_rate_hz);
  }
  prefetch();
  return {.sequence = score_ ? &*score_ : nullptr,
          .sound = analysis_feed_.get(),
          .backing_track = stereo_.get(),
          .sidechain_file = sidechain_feed_.get()};
}

void BackingTracks::prefetch() {
  if (analysis_reader_) analysis_reader_->prefetch(analysis_feed_->queue());
  if (monitor_reader_) monitor_reader_->prefetch(*stereo_);
  if (const auto first =
          sidechain_feed_ && !sidechain_reader_ ? sidechain_feed_->first() : std::nullopt;
      first && sound_path_)
    sidechain_reader_ = std::make_unique<Prefetcher>(
        deterministically_resampled(open_sound(*sound_path_), tape_rate_hz), *first);
  if (sidechain_reader_) sidechain_reader_->prefetch(sidechain_feed_->queue());
}

}  // namespace animac
