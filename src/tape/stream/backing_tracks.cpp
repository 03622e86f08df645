#include "tape/stream/backing_tracks.hpp"

#include "core/engine/sidechain_feed.hpp"
#include "media/midi_file.hpp"
#include "tape/file/audio_reader.hpp"

namespace animac {

// Reads sound ahead into a queue, and then silence for ever.
class Accompaniment::Pump {
 public:
  Pump(std::shared_ptr<Tracks> sound, std::int64_t first)
      : sound_(std::move(sound)), next_(first), block_(std::size_t{1024} * sound_->channels()) {}

  void top_up(Queue<float>& queue) {
    for (; queue.room() >= block_.size(); next_ += std::ssize(block_) / sound_->channels()) {
      sound_->read(next_, block_);
      queue.push(block_);
    }
  }

 private:
  std::shared_ptr<Tracks> sound_;
  std::int64_t next_;
  std::vector<float> block_;
};

Accompaniment::Accompaniment(const AccompanimentRequest& request) : sound_path_(request.sound) {
  if (request.midi_file) length_s_ = score_.emplace(read_midi_file(*request.midi_file)).length_s;
  if (!request.sound) return;
  const std::shared_ptr<Tracks> sound = open_sound(*request.sound);
  length_s_ = std::max(length_s_.value_or(0), sound->length_s());
  listener_ = std::make_unique<Pump>(sound, 0);
  heard_ = std::make_unique<SoundFeed>(SoundFeed::Pace::file, sound->rate_hz(), sound->channels(),
                                       [this] { top_up(); });
  taped_ = std::make_unique<EarFeed>(sound->channels(), [this] { top_up(); });
}

Accompaniment::~Accompaniment() = default;

Feeds Accompaniment::feeds(std::optional<int> heard_at_hz, double start_s) {
  if (sound_path_ && heard_at_hz) {
    monitor_ = std::make_unique<Pump>(for_loudspeakers(open_sound(*sound_path_), *heard_at_hz),
                                      std::llround(start_s * *heard_at_hz));
    stereo_ = std::make_unique<Queue<float>>(std::size_t{3} * *heard_at_hz);
  }
  top_up();
  return {.score = score_ ? &*score_ : nullptr,
          .sound = heard_.get(),
          .monitor = stereo_.get(),
          .taped_sound = taped_.get()};
}

void Accompaniment::top_up() {
  if (listener_) listener_->top_up(heard_->queue());
  if (monitor_) monitor_->top_up(*stereo_);
  if (const auto first = taped_ && !taper_ ? taped_->first() : std::nullopt; first && sound_path_)
    taper_ = std::make_unique<Pump>(repeatably_resampled(open_sound(*sound_path_), tape_rate_hz),
                                    *first);
  if (taper_) taper_->top_up(taped_->queue());
}

}  // namespace animac
