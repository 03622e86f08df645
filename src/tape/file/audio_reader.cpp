#include "tape/file/audio_reader.hpp"

#include <fmt/format.h>

#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "core/base/audio_feed.hpp"
#include "core/base/declicker.hpp"
#include "core/base/diagnostic.hpp"
#include "core/base/flicks.hpp"
#include "media/resampler.hpp"
#include "media/wav_file.hpp"
#include "tape/codec/clock_search.hpp"

namespace animac {
namespace {

class FileAudioReader final : public AudioReader {
 public:
  explicit FileAudioReader(const std::filesystem::path& path) : reader_(path) {}

  int rate_hz() const noexcept override { return reader_.rate_hz(); }
  int channels() const noexcept override { return reader_.channels(); }
  std::int64_t frames() const noexcept override { return reader_.frames(); }
  bool has_8_bits() const noexcept override { return reader_.has_8_bits(); }

  void read(std::int64_t first, std::span<float> out) override {
    const std::int64_t count = std::ssize(out) / channels();
    const std::int64_t before = std::clamp<std::int64_t>(-first, 0, count);
    std::size_t done = before * channels();
    std::ranges::fill(out.first(done), 0.0F);
    if (before < count && first + before < frames())
      done += read_inside(first + before, out.subspan(done)) * channels();
    std::ranges::fill(out.subspan(done), 0.0F);
  }

 private:
  // A file that is damaged partway through reads as silence, so that playback continues.
  std::size_t read_inside(std::int64_t first, std::span<float> out) {
    try {
      if (std::exchange(next_, -1) != first) reader_.seek(first);
      const std::size_t count = reader_.read(out);
      next_ = first + static_cast<std::int64_t>(count);
      return count;
    } catch (const Error&) {
      return 0;
    }
  }

  WavReader reader_;
  std::int64_t next_ = 0;
};

class MultiFileReader final : public AudioReader {
 public:
  explicit MultiFileReader(std::span<const std::filesystem::path> files) {
    for (const std::filesystem::path& file : files) {
      const AudioReader& part = *parts_.emplace_back(std::make_unique<FileAudioReader>(file));
      channels_ += part.channels();
      frames_ = std::max(frames_, part.frames());
      if (part.rate_hz() == parts_.front()->rate_hz()) continue;
      throw Error({file.string()},
                  fmt::format("this is at {} Hz, and {} at {}", part.rate_hz(),
                              files.front().string(), parts_.front()->rate_hz()),
                  "save every track at one rate");
    }
  }

  int rate_hz() const noexcept override { return parts_.front()->rate_hz(); }
  int channels() const noexcept override { return channels_; }
  std::int64_t frames() const noexcept override { return frames_; }
  bool has_8_bits() const noexcept override {
    return std::ranges::any_of(parts_, [](const auto& part) { return part->has_8_bits(); });
  }

  void read(std::int64_t first, std::span<float> out) override {
    const std::size_t count = out.size() / channels_;
    std::size_t channel = 0;
    for (const auto& part : parts_) {
      const std::size_t width = part->channels();
      block_.resize(count * width);
      part->read(first, block_);
      for (std::size_t i = 0; i < count; ++i)
        std::copy_n(&block_[i * width], width, &out[i * channels_ + channel]);
      channel += width;
    }
  }

 private:
  std::vector<std::unique_ptr<AudioReader>> parts_;
  int channels_ = 0;
  std::int64_t frames_ = 0;
  std::vector<float> block_;
};

class ChannelSelector final : public AudioReader {
 public:
  ChannelSelector(std::shared_ptr<AudioReader> source, int first, int count)
      : source_(std::move(source)), first_(first), count_(count) {}

  int rate_hz() const noexcept override { return source_->rate_hz(); }
  int channels() const noexcept override { return static_cast<int>(count_); }
  std::int64_t frames() const noexcept override { return source_->frames(); }

  void read(std::int64_t first, std::span<float> out) override {
    const std::size_t width = source_->channels();
    block_.resize(out.size() / count_ * width);
    source_->read(first, block_);
    for (std::size_t i = 0; i < out.size() / count_; ++i) {
      for (std::size_t channel = 0; channel < count_; ++channel) {
        out[i * count_ + channel] =
            safe_sample(block_[i * width + std::min(first_ + channel, width - 1)]);
      }
    }
  }

 private:
  std::shared_ptr<AudioReader> source_;
  std::size_t first_;
  std::size_t count_;
  std::vector<float> block_;
};

class Faded final : public AudioReader {
 public:
  explicit Faded(std::shared_ptr<AudioReader> source) : source_(std::move(source)) {}

  int rate_hz() const noexcept override { return source_->rate_hz(); }
  int channels() const noexcept override { return source_->channels(); }
  std::int64_t frames() const noexcept override { return source_->frames(); }

  void read(std::int64_t first, std::span<float> out) override {
    source_->read(first, out);
    const std::size_t width = channels();
    const std::int64_t last = frames() - 1;
    const auto length = static_cast<float>(declick_s * rate_hz());
    for (std::size_t i = 0; i < out.size(); i += width, ++first) {
      const auto inside = static_cast<float>(std::min(first, last - first));
      if (inside >= length) continue;
      for (float& sample : out.subspan(i, width)) sample *= smoothstep(inside / length);
    }
  }

 private:
  std::shared_ptr<AudioReader> source_;
};

class ResamplingReader final : public AudioReader {
 public:
  ResamplingReader(std::shared_ptr<AudioReader> source, int rate_hz)
      : source_(std::move(source)), rate_hz_(rate_hz) {}

  int rate_hz() const noexcept override { return rate_hz_; }
  int channels() const noexcept override { return source_->channels(); }
  std::int64_t frames() const noexcept override {
    return ceil_div(source_->frames() * rate_hz_, source_->rate_hz());
  }

  void read(std::int64_t first, std::span<float> out) override {
    if (!resampler_ || first < next_ || first > next_ + rate_hz_) start_before(first);
    const std::int64_t skipped = (first - next_) * channels();
    std::vector<float> block(std::size_t{1024} * channels());
    while (std::ssize(ready_) < skipped + std::ssize(out)) {
      source_->read(source_next_, block);
      source_next_ += std::ssize(block) / channels();
      resampler_->process(block, ready_);
    }
    std::copy_n(ready_.begin() + skipped, out.size(), out.begin());
    ready_.erase(ready_.begin(), ready_.begin() + skipped + std::ssize(out));
    next_ = first + std::ssize(out) / channels();
  }

  // Restarts where both rates have a sample, and early enough for the filter to fill.
  void start_before(std::int64_t first) {
    const int common_hz = std::gcd(rate_hz_, source_->rate_hz());
    const std::int64_t lead = std::int64_t{256} * rate_hz_ / std::min(rate_hz_, source_->rate_hz());
    const std::int64_t step = floor_div(first - lead, rate_hz_ / common_hz);
    next_ = step * (rate_hz_ / common_hz);
    source_next_ = step * (source_->rate_hz() / common_hz);
    resampler_ = std::make_unique<Resampler>(source_->rate_hz(), rate_hz_, channels());
    ready_.clear();
  }

 private:
  std::shared_ptr<AudioReader> source_;
  int rate_hz_;
  std::unique_ptr<Resampler> resampler_;
  std::vector<float> ready_;
  std::int64_t next_ = 0;  // the first frame of `ready_`
  std::int64_t source_next_ = 0;
};

// A resampler's rounding depends on where it started, so this one restarts at fixed positions.
class DeterministicResamplingReader final : public AudioReader {
 public:
  DeterministicResamplingReader(std::shared_ptr<AudioReader> source, int rate_hz)
      : resampled_(std::move(source), rate_hz), segment_frames_(std::int64_t{4} * rate_hz) {}

  int rate_hz() const noexcept override { return resampled_.rate_hz(); }
  int channels() const noexcept override { return resampled_.channels(); }
  std::int64_t frames() const noexcept override { return resampled_.frames(); }

  void read(std::int64_t first, std::span<float> out) override {
    while (!out.empty()) {
      const std::int64_t begin = floor_div(first, segment_frames_) * segment_frames_;
      if (next_ <= begin || next_ > first) resampled_.start_before(next_ = begin);
      // Frames before `first` are read too, and then overwritten.
      const std::int64_t until = next_ < first ? first : begin + segment_frames_;
      const std::int64_t count =
          std::min<std::int64_t>(std::ssize(out) / channels(), until - next_);
      resampled_.read(next_, out.first(count * channels()));
      next_ += count;
      if (next_ <= first) continue;
      out = out.subspan(count * channels());
      first = next_;
    }
  }

 private:
  ResamplingReader resampled_;
  std::int64_t segment_frames_;
  std::int64_t next_ = std::numeric_limits<std::int64_t>::min();
};

// A tape may be padded, damaged or joined to a song, and its tracks may be in another order. So
// this looks at the first sound after each of many places, however long the silence before it.
bool is_control_tape(const std::filesystem::path& file) {
  constexpr int places = 16;
  constexpr int blocks_per_place = 2;  // the first may hold only the start of a sound
  constexpr float silence = 0.004F;
  FileAudioReader tracks(file);
  if (tracks.rate_hz() < tape_rate_hz / 3) return false;  // a gate would have too few samples
  const std::size_t width = tracks.channels();
  const std::int64_t length = tracks.rate_hz() / 5;
  std::vector<float> block(length * width);
  std::int64_t next = 0;
  for (int place = 0; place < places; ++place) {
    next = std::max(next, tracks.frames() * place / places);
    for (int heard = 0; heard < blocks_per_place && next < tracks.frames(); next += length) {
      tracks.read(next, block);
      if (std::ranges::none_of(block, [](float sample) { return std::abs(sample) > silence; }))
        continue;
      ++heard;
      for (std::size_t track = 0; track < width; ++track) {
        if (has_clock({std::span(block).subspan(track), width, 1.0 * tracks.rate_hz()}))
          return true;
      }
    }
  }
  return false;
}

}  // namespace

std::shared_ptr<AudioReader> open_audio_files(std::span<const std::filesystem::path> files) {
  if (files.size() == 1) return std::make_shared<FileAudioReader>(files.front());
  return std::make_shared<MultiFileReader>(files);
}

std::shared_ptr<AudioReader> open_sound(const std::filesystem::path& file) {
  auto sound = std::make_shared<FileAudioReader>(file);
  if (sound->channels() > max_inputs || sound->rate_hz() < 1000 || sound->rate_hz() > 384000) {
    throw Error({file.string()},
                fmt::format("this has {} channels at {} Hz", sound->channels(), sound->rate_hz()),
                fmt::format("keep to {} channels, and from 1000 to 384000 Hz", max_inputs));
  }
  if (is_control_tape(file)) {
    throw Error({file.string()},
                "this is a control tape, whose signals could harm ears and loudspeakers",
                "play it with --tape, which also plays its sound, or name the song itself");
  }
  return select_channels(sound, 0, sound->channels());
}

std::shared_ptr<AudioReader> select_channels(std::shared_ptr<AudioReader> source, int first,
                                             int count) {
  return std::make_shared<ChannelSelector>(std::move(source), first, count);
}

std::shared_ptr<AudioReader> for_loudspeakers(std::shared_ptr<AudioReader> source, int rate_hz) {
  return resampled(std::make_shared<Faded>(select_channels(std::move(source), 0, 2)), rate_hz);
}

std::shared_ptr<AudioReader> deterministically_resampled(std::shared_ptr<AudioReader> source,
                                                         int rate_hz) {
  if (source->rate_hz() == rate_hz) return source;
  return std::make_shared<DeterministicResamplingReader>(std::move(source), rate_hz);
}

std::shared_ptr<AudioReader> resampled(std::shared_ptr<AudioReader> source, int rate_hz) {
  if (source->rate_hz() == rate_hz) return source;
  return std::make_shared<ResamplingReader>(std::move(source), rate_hz);
}

}  // namespace animac
