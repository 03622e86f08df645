#include <catch2/catch.hpp>
#include <random>

#include "core/base/maths.hpp"
#include "tape/codec/levels.hpp"
#include "tape/file/reel_reader.hpp"

namespace animac::test {
namespace {

class MemoryTracks final : public AudioReader {
 public:
  int rate_hz() const noexcept override { return rate; }
  int channels() const noexcept override { return static_cast<int>(width); }
  std::int64_t frames() const noexcept override {
    return static_cast<std::int64_t>(samples.size() / width);
  }
  void read(std::int64_t first, std::span<float> out) override {
    for (std::int64_t i = first * channels(); float& sample : out) {
      sample = i >= 0 && i < std::ssize(samples) ? samples[i] : 0;
      ++i;
    }
  }

  int rate = tape_rate_hz;
  std::size_t width = 0;
  std::vector<float> samples;
};

LaneList lanes_for(std::size_t bones) {
  MemberNames member_names;
  member_names[spec::Family::bone] = numbered_names(bones);
  return LaneList(std::move(member_names));
}

// A tape of random poses, and random ways to spoil it.
class RandomTape {
 public:
  static constexpr int frames = 10;
  static constexpr std::size_t period = 1000;

  explicit RandomTape(unsigned seed)
      : random_(seed), layout_(TapeLayout::planned(lanes_for(seed % 4 == 0 ? 50 : 5), 48)) {
    tracks_->width = layout_.tracks();
    tracks_->samples.resize(frames * period * tracks_->width);
    for (int frame = 0; frame < frames; ++frame) {
      Values& pose = poses_.emplace_back();
      for (std::size_t lane = 0; lane < layout_.lanes().size(); ++lane) {
        const ParamSpec& row = layout_.lanes().spec(lane);
        pose.push_back(chance(0.3) ? row.default_value
                                   : row.constrain(evenly(row.travel.min, row.travel.max)));
      }
      pose[param_id("clock.refresh")] = 48;
      const auto samples = std::span(tracks_->samples).subspan(frame * period * tracks_->width);
      write_clock({.version = 1,
                   .count = frame,
                   .gates = layout_.gates(),
                   .bones = static_cast<int>(layout_.bones())},
                  samples, tracks_->width);
      write_levels(layout_, pose, samples, tracks_->width);
    }
  }

  double evenly(double least, double most) {
    return std::lerp(least, most, static_cast<double>(random_()) / std::mt19937::max());
  }
  double by_ratio(double least, double most) {
    return least * std::pow(most / least, evenly(0, 1));
  }
  bool chance(double share) { return evenly(0, 1) < share; }

  // On every track, or else on one. Their strengths run from harmless to ruinous.
  void add_effect() {
    const auto only =
        static_cast<std::size_t>(evenly(0, 1.99 * static_cast<double>(tracks_->width)));
    const double depth = by_ratio(0.0005, 0.1) * (chance(0.5) ? 1 : -1);
    const auto each = [&](const auto& effect) {
      for (std::size_t track = 0; track < tracks_->width; ++track) {
        if (only < tracks_->width && track != only) continue;
        auto own = effect;
        for (std::size_t i = track; i < tracks_->samples.size(); i += tracks_->width)
          tracks_->samples[i] = static_cast<float>(own(tracks_->samples[i]));
      }
    };
    const auto step = [&](double least_hz, double most_hz) {
      return two_pi * by_ratio(least_hz, most_hz) / tracks_->rate;
    };
    const auto low_pass = [](double angle) {
      return [share = 1 - std::exp(-angle), y = 0.0](double x) mutable {
        return y += share * (x - y);
      };
    };
    const auto echo = [&](double delay) {
      return [line = std::vector<double>(static_cast<std::size_t>(delay)), i = std::size_t{0},
              depth](double x) mutable {
        double& old = line[i++ % line.size()];
        return old = x + depth * old;
      };
    };
    // clang-format off
    switch (random_() % 10) {
      case 0: return each(low_pass(step(4000, 40000)));
      case 1: return each([low = low_pass(step(0.02, 15))](double x) mutable { return x - low(x); });
      case 2: return each([low = low_pass(step(10, 8000)), depth](double x) mutable { return x + depth * low(x); });
      case 3: return each([angle = step(20, 6000), band = 0.0, low = 0.0, depth](double x) mutable {
          low += angle * band;
          band += angle * (x - low - band / 2);
          return x + depth * band;
        });
      case 4: return each(echo(evenly(1, 900)));
      case 5: return each(echo(gate_samples * std::floor(evenly(1, 120))));
      case 6: return each([angle = step(0.3, 60), i = 0, depth](double x) mutable { return x * (1 + depth * std::sin(angle * i++)); });
      case 7: return each([angle = step(20, 6000), i = 0, depth](double x) mutable { return x + depth / 10 * std::sin(angle * i++); });
      case 8: return each([depth](double x) { return x + depth * x * x * x; });
      default: return each([this, gain = by_ratio(0.005, 1), dither = chance(0.5) ? 1 : 0](double x) {
          return std::round(32768 * gain * x + dither * (evenly(0, 1) - evenly(0, 1))) / 32768;
        });
    }
    // clang-format on
  }

  void resample(int rate_hz) {
    const std::shared_ptr<AudioReader> source = resampled(tracks_, rate_hz);
    const auto result = std::make_shared<MemoryTracks>();
    result->rate = rate_hz;
    result->width = tracks_->width;
    result->samples.resize(source->frames() * source->channels());
    source->read(0, result->samples);
    tracks_ = result;
  }

  // Takes out a frame's length from somewhere among the gates of frame 3, so that 4 ends it.
  void splice() {
    const double scale = static_cast<double>(tracks_->rate) / tape_rate_hz;
    const auto at = [&](double sample) {
      return tracks_->samples.begin() + std::lround(sample * scale) * tracks_->channels();
    };
    const double place =
        3 * period + gate_samples * evenly(3, chance(0.5) ? 11 : layout_.gates() - 3);
    tracks_->samples.erase(at(place), at(place + period));
  }

  // How many frames it gives. Each must be within 1% of a knob's travel.
  int read_back() {
    std::vector<TapeFrame> read;
    try {
      ReelReader reader(tracks_, 0, 0, {});
      reader.scan(-tape_sample, reader.end(), read);
    } catch (const Error&) {
      return 0;
    }
    double worst = 0;
    for (const TapeFrame& frame : read) {
      for (std::size_t lane = 0; lane < frame.lanes.size(); ++lane) {
        const ParamSpec& row = layout_.lanes().spec(lane);
        const double error = frame.lanes[lane] - poses_.at(frame.count)[lane];
        worst = std::max(worst, std::abs(row.wrap == Wrap::none ? error : centred_deg(error)) /
                                    (row.travel.max - row.travel.min));
      }
    }
    CHECK(worst <= 0.01);
    return static_cast<int>(read.size());
  }

 private:
  std::mt19937 random_;
  TapeLayout layout_;
  std::vector<Values> poses_;
  std::shared_ptr<MemoryTracks> tracks_ = std::make_shared<MemoryTracks>();
};

constexpr std::array edited_rates{32000, 37800, 44100, 88200};

TEST_CASE("After any effects, on any tracks, a frame is read right or not at all") {
  constexpr int tapes = 400;
  int read = 0;
  for (int seed = 0; seed < tapes; ++seed) {
    CAPTURE(seed);
    RandomTape tape(seed);
    if (tape.chance(0.2)) tape.resample(edited_rates[seed / 4 % edited_rates.size()]);
    tape.add_effect();
    if (tape.chance(0.3)) tape.add_effect();
    read += tape.read_back();
  }
  // So both outcomes have been tried.
  CHECK(read > tapes * RandomTape::frames / 5);
  CHECK(read < tapes * RandomTape::frames * 4 / 5);
}

TEST_CASE("A splice after resampling loses the frame that it cuts, and no other") {
  for (int seed = 0; seed < 32; ++seed) {
    CAPTURE(seed);
    RandomTape tape(seed);
    tape.resample(edited_rates[seed / 4 % edited_rates.size()]);
    tape.splice();
    CHECK(tape.read_back() == RandomTape::frames - 2);
  }
}

}  // namespace
}  // namespace animac::test
