#include <catch2/catch.hpp>

#include "core/engine/modulator_inputs.hpp"
#include "core/engine/sidechain_feed.hpp"

namespace animac::test {
namespace {

double test_tone(double hz, double time_s) {
  return 0.5 * std::sin(2 * std::numbers::pi * hz * time_s);
}

Rig listening_to(const std::vector<int>& inputs) {
  MemberNames member_names;
  for (std::size_t i = 0; i < inputs.size(); ++i)
    member_names[spec::Family::modulator].push_back("m" + std::to_string(i));
  Rig rig(member_names, {{"arm"}});
  for (std::size_t i = 0; i < inputs.size(); ++i) rig.set_modulator(i, {inputs[i], {}});
  return rig;
}

// Cuts frames as an engine would, and records each modulator's input.
struct Listener {
  Listener(const EnginePorts& engine_ports, const std::vector<int>& numbers, double rate)
      : rig(listening_to(numbers)), sidechain(engine_ports), inputs(rig, rate), rate_hz(rate) {
    sidechain.open_for(rig);
    heard.resize(numbers.size());
  }

  void frame(double refresh_hz) {
    const Flicks end = start + to_flicks(1 / refresh_hz);
    const double first = std::ceil(in_samples(start, rate_hz));
    const FrameTiming timing{
        .first_sample = static_cast<float>(first - in_samples(start, rate_hz)),
        .samples = static_cast<std::size_t>(std::ceil(in_samples(end, rate_hz)) - first)};
    const std::span<const float* const> sounds =
        inputs.at_samples(sidechain.read_frame(start, end), timing);
    for (std::size_t i = 0; i < sounds.size(); ++i)
      heard[i].insert(heard[i].end(), sounds[i], sounds[i] + timing.samples);
    start = end;
  }

  Rig rig;
  Sidechain sidechain;
  ModulatorInputs inputs;
  double rate_hz;
  Flicks start = 0;
  std::vector<std::vector<float>> heard;
};

// An input device with a 500 Hz tone on it, whose clock runs `pace` times as fast as the engine's.
struct DriftingDevice {
  DriftingDevice(double device_hz, double device_pace)
      : feed(AudioFeed::Pace::device, device_hz, 1),
        listener({.sound = &feed}, {1}, 48000),
        pace(device_pace) {}

  void play(double seconds, double refresh_hz, bool stalls = false) {
    for (int n = 0; n < seconds * refresh_hz; ++n) {
      const double now_s = to_seconds(listener.start);
      for (; sent + 256 <= now_s * pace * feed.rate_hz(); sent += 256) {
        for (int i = 0; i < 256 && !stalls; ++i)
          feed.queue().push(static_cast<float>(test_tone(500, (sent + i) / feed.rate_hz())));
      }
      feed.consume_until(
          now_s, [this](const AudioBlock& block) { listener.sidechain.process_audio(block); });
      listener.frame(refresh_hz);
    }
  }

  // The greatest error in predicting a sample of the tone from the two before it.
  double roughness(double from_s) const {
    const std::vector<float>& heard = listener.heard[0];
    const double twice_cos = 2 * std::cos(2 * std::numbers::pi * 500 / 48000);
    double worst = 0;
    for (auto i = static_cast<std::size_t>(from_s * 48000); i < heard.size(); ++i)
      worst = std::max(worst, std::abs(heard[i] - twice_cos * heard[i - 1] + heard[i - 2]));
    return worst;
  }
  float last_peak() const { return std::ranges::max(std::span(listener.heard[0]).last(960)); }

  AudioFeed feed;
  Listener listener;
  double pace;
  double sent = 0;
};

}  // namespace

TEST_CASE("Modulators get a file's own wave at every sample, across uneven frames", "[sidechain]") {
  const double rate_hz = GENERATE(44100, 48000, 192000, 7 * 96000);
  SidechainFeed feed(2, [] {});
  for (int i = 0; i < tape_rate_hz; ++i) {
    for (const double hz : {440, 9000})
      feed.queue().push(static_cast<float>(test_tone(hz, static_cast<double>(i) / tape_rate_hz)));
  }
  Listener listener({.sidechain_file = &feed}, {1, 2, 0, 3, 1}, rate_hz);
  for (const double refresh_hz : {47.3, 12.0, 120.0, 59.94, 48.0, 31.7}) listener.frame(refresh_hz);

  REQUIRE(listener.heard[0].size() > 0.18 * rate_hz);
  double worst = 0;
  for (auto i = static_cast<std::size_t>(rate_hz / 1000); i < listener.heard[0].size(); ++i) {
    const double time_s = static_cast<double>(i) / rate_hz - ModulatorInputs::delay_s;
    const double low = test_tone(440, time_s);
    const double high = test_tone(9000, time_s);
    const std::array wanted{low, high, (low + high) / 2, 0.0, low};
    for (std::size_t m = 0; m < wanted.size(); ++m)
      worst = std::max(worst, std::abs(listener.heard[m][i] - wanted[m]));
  }
  CHECK(worst < 5e-4);
}

TEST_CASE("Input from a device whose clock drifts has no click", "[sidechain]") {
  const auto [device_hz, pace] =
      GENERATE(table<double, double>({{44100, 1.001}, {48000, 0.999}, {96000, 0.9995}}));
  DriftingDevice device(device_hz, pace);
  device.play(25, 47.3);  // long enough for uncorrected drift to use up the reserve
  CHECK(device.roughness(0.2) < 1e-4);
  CHECK(device.last_peak() == Approx(0.5).margin(0.002));
}

TEST_CASE("Input from a device that stalls fades out and comes back, with no step", "[sidechain]") {
  DriftingDevice device(48000, 1);
  device.play(0.5, 47.3);
  device.play(0.3, 47.3, true);
  CHECK(device.last_peak() == 0);
  device.play(0.5, 47.3);
  device.play(1, 12);  // each frame now takes more than was in reserve
  CHECK(device.last_peak() == Approx(0.5).margin(0.002));
  CHECK(device.roughness(0.2) > 1e-3);  // the measure does see a break
  CHECK(device.roughness(0.2) < 0.05);  // but only as a change of slope
}

}  // namespace animac::test
