#include "show/accompaniment.hpp"

#include <fmt/core.h>
#include <soxr.h>

#include "base/diagnostic.hpp"
#include "engine/animator.hpp"
#include "formats/midi_file.hpp"
#include "formats/wav_file.hpp"

namespace animac {
namespace {

constexpr std::size_t block_frames = 1024;

// A sound file, and then silence for ever.
class EndlessSound {
 public:
  explicit EndlessSound(const std::string& path) : reader(path) {
    if (reader.channels() > max_inputs || reader.rate_hz() < 1000 || reader.rate_hz() > 384000) {
      throw Error(Place{path},
                  fmt::format("this has {} channels at {} Hz", reader.channels(), reader.rate_hz()),
                  fmt::format("keep to {} channels, and from 1000 to 384000 Hz", max_inputs));
    }
    block_.resize(block_frames * reader.channels());
  }

  // A file that is damaged part of the way through ends there, and the show goes on.
  std::span<const float> next_block() {
    std::size_t frames = 0;
    try {
      if (!ended) frames = reader.read(block_);
    } catch (const Error&) {
      frames = 0;
    }
    ended = frames < block_frames;
    std::ranges::fill(std::span(block_).subspan(frames * reader.channels()), 0.0F);
    return block_;
  }

  WavReader reader;
  bool ended = false;

 private:
  std::vector<float> block_;
};

}  // namespace

// The sound as it is, for followers and jacks.
class Accompaniment::Listener {
 public:
  explicit Listener(const std::string& path)
      : sound(path),
        feed(SoundFeed::Pace::file, sound.reader.rate_hz(), sound.reader.channels(),
             [this] { top_up(); }) {}

  void top_up() {
    while (feed.queue().room() >= block_frames * sound.reader.channels())
      feed.queue().push(sound.next_block());
  }

  EndlessSound sound;
  SoundFeed feed;
};

// The mean of its first two channels, at the card's rate, for the audience.
class Accompaniment::Monitor {
 public:
  Monitor(const std::string& path, double rate_hz, double start_s)
      : queue(static_cast<std::size_t>(2 * rate_hz)),
        sound_(path),
        resampler_(
            soxr_create(sound_.reader.rate_hz(), rate_hz, 1, nullptr, nullptr, nullptr, nullptr),
            soxr_delete) {
    const std::int64_t first = std::llround(start_s * sound_.reader.rate_hz());
    sound_.ended = first >= sound_.reader.frames();
    if (first > 0 && !sound_.ended) sound_.reader.seek(first);
    soxr_set_input_fn(resampler_.get(), supply, this, block_frames);
  }

  void top_up() {
    std::array<float, block_frames> block{};
    while (queue.room() >= block.size()) {
      soxr_output(resampler_.get(), block.data(), block.size());
      queue.push(block);
    }
  }

  Queue<float> queue;

 private:
  static std::size_t supply(void* monitor, soxr_in_t* samples, std::size_t /*wanted*/) {
    auto& self = *static_cast<Monitor*>(monitor);
    const std::span<const float> block = self.sound_.next_block();
    const std::size_t channels = block.size() / block_frames;
    for (std::size_t i = 0; i < block_frames; ++i) {
      self.mono_[i] = (safe_sample(block[i * channels]) +
                       safe_sample(block[i * channels + (channels > 1 ? 1 : 0)])) /
                      2;
    }
    *samples = self.mono_.data();
    return block_frames;
  }

  EndlessSound sound_;
  std::unique_ptr<soxr, void (*)(soxr_t)> resampler_;
  std::array<float, block_frames> mono_{};
};

Accompaniment::Accompaniment(const AccompanimentRequest& request) : sound_path_(request.sound) {
  if (request.midi_file) score_ = read_midi_file(*request.midi_file);
  if (request.sound) listener_ = std::make_unique<Listener>(*request.sound);
}

Accompaniment::~Accompaniment() = default;

Feeds Accompaniment::feeds(const OutputSetup& output, double start_s) {
  if (sound_path_ && output.routing.carries(Signal::sound))
    monitor_ = std::make_unique<Monitor>(*sound_path_, output.rate_hz, start_s);
  top_up();
  return {.score = score_ ? &*score_ : nullptr,
          .sound = listener_ ? &listener_->feed : nullptr,
          .monitor = monitor_ ? &monitor_->queue : nullptr};
}

std::optional<double> Accompaniment::length_s() const {
  std::optional<double> length_s = score_ ? std::optional(score_->length_s) : std::nullopt;
  if (!listener_) return length_s;
  const WavReader& reader = listener_->sound.reader;
  return std::max(length_s.value_or(0), static_cast<double>(reader.frames()) / reader.rate_hz());
}

void Accompaniment::top_up() {
  if (listener_) listener_->top_up();
  if (monitor_) monitor_->top_up();
}

Values values_at(const Act& act, const AccompanimentRequest& request, double time_s) {
  Accompaniment accompaniment(request);
  return frame_at(act, time_s, accompaniment.feeds()).values;
}

}  // namespace animac
