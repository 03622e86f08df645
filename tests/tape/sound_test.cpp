#include <cstring>
#include <numeric>

#include "media/wav_file.hpp"
#include "tape/deck_fixture.hpp"

namespace animac::test {
namespace {

// At 100 Hz and 0.8, a sample is at most 0.0105 from the last. A fade of 5 ms across the whole
// swing adds 0.01. It is a cosine, and so at its peak wherever a round time cuts it.
constexpr double smooth_step = 0.021;

std::string write_bass(const TempDir& folder, double seconds, double offset = 0) {
  std::vector<float> samples(static_cast<std::size_t>(48000 * seconds));
  for (int i = 0; float& sample : samples)
    sample = static_cast<float>(offset + 0.8 * std::cos(two_pi * static_cast<double>(i++) / 480));
  WavWriter wav(folder / "bass.wav", {48000, 1});
  wav.write(samples);
  wav.commit();
  return folder / "bass.wav";
}

// With silence before and after.
double largest_step(std::span<const float> sound) {
  double largest = std::abs(sound.back());
  for (float last = 0; const float sample : sound)
    largest = std::max<double>(largest, std::abs(sample - std::exchange(last, sample)));
  return largest;
}

double peak_of(std::span<const float> sound) {
  return std::max(std::ranges::max(sound), -std::ranges::min(sound));
}

std::vector<float> sound_of(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"render", "--rate=48000", "--channels=sound", "-o", "-"});
  const std::string bytes = run_ok(arguments);
  std::vector<float> sound(bytes.size() / sizeof(float));
  std::memcpy(sound.data(), bytes.data(), bytes.size());
  return sound;
}

TEST_CASE("A rendered song or tape has no step where it starts, loops or ends, and no DC") {
  const TempDir folder;
  const std::string song = write_bass(folder, 0.5, 0.1);
  const std::string tape = folder / "take.wav";
  run_ok({"render", "stick", "--sound", song, "--record", tape});
  using Words = std::vector<std::string>;
  for (const Words& words : {Words{"stick", "--sound", song, "--seconds=0.7"},
                             Words{"stick", "--sound", song, "--start=0.1", "--seconds=0.2"},
                             Words{"--tape", tape, "--seconds=0.7"},
                             Words{"--tape", tape, "--start=0.3", "--speed=-1", "--seconds=0.5"},
                             Words{"--tape", tape, "--loop=0.1:0.225", "--seconds=0.5"}}) {
    CAPTURE(words);
    const std::vector<float> sound = sound_of(words);
    CHECK(largest_step(sound) < smooth_step);
    CHECK(peak_of(sound) > 0.79);
  }
  const std::vector<float> sound = sound_of({"stick", "--sound", song});
  CHECK(std::abs(std::accumulate(&sound[14400], &sound[19200], 0.0) / 4800) < 0.001);
  CHECK(peak_of(std::span(sound).subspan(14400, 4800)) == Approx(0.8).epsilon(0.005));
  // The bass is then at 2 Hz.
  CHECK(peak_of(sound_of({"--tape", tape, "--speed=0.02", "--seconds=1"})) < 0.04);
}

TEST_CASE("Sound has no step as the transport is worked, the disk falls behind or the show ends") {
  const TempDir folder;
  const std::string tape = folder / "take.wav";
  run_ok({"render", "stick", "--sound", write_bass(folder, 6), "--record", tape});
  DeckFixture fixture([&](TapeRequest& request) { request = {.program = {.tape = {tape}}}; });
  fixture.play(3);
  for (const auto& [type, amount] :
       std::vector<std::pair<CommandType, float>>{{CommandType::seek, 0.5F},
                                                  {CommandType::stop, 0},
                                                  {CommandType::resume, 0},
                                                  {CommandType::speed, 0.05F},
                                                  {CommandType::speed, 1},
                                                  {CommandType::speed, -1},
                                                  {CommandType::speed, 1},
                                                  {CommandType::next_frame, 0},
                                                  {CommandType::resume, 0}}) {
    fixture.send(type, amount);
    fixture.play(5);
  }
  fixture.disk_works = false;
  fixture.send(CommandType::seek, 5);
  fixture.play(4);
  CHECK(std::abs(fixture.sound.back()) < 0.05);
  fixture.disk_works = true;
  fixture.play(4);
  CHECK(peak_of(std::span(fixture.sound).last(1000)) > 0.7);
  for (fixture.engine->fade_out(); !fixture.engine->is_dark();) fixture.play();
  CHECK(largest_step(fixture.sound) < smooth_step);
}

TEST_CASE("A drift resampler fades out when it runs dry, and in again") {
  DriftResampler resampler(48000, 48000);
  const std::vector<float> in(9600, 0.8F);
  std::vector<float> out(14400), left;
  for (int burst = 0; burst < 2; ++burst) {
    resampler.push(in);
    resampler.pull(out);
    CHECK(resampler.is_idle());
    for (std::size_t i = 0; i < out.size(); i += 2) left.push_back(out[i]);
  }
  CHECK(peak_of(left) > 0.79);
  CHECK(largest_step(left) < 0.01);
}

TEST_CASE("A control tape is refused as sound, even padded, filtered and without its label") {
  const TempDir folder;
  const std::string tape = folder / "take.wav";
  run_ok({"render", "stick", "--seconds=0.5", "--record", tape});
  const std::shared_ptr<AudioReader> tracks =
      resampled(open_audio_files(std::array{std::filesystem::path(tape)}), 44100);
  std::vector<float> samples(std::size_t{900000} * tracks->channels());
  tracks->read(-870000, samples);
  // Two poles of high-pass at 20 Hz, on the clock.
  for (int pole = 0; pole < 2; ++pole) {
    float mean = 0;
    for (std::size_t i = 0; i < samples.size(); i += tracks->channels())
      samples[i] -= mean += 0.00285F * (samples[i] - mean);
  }
  WavWriter wav(folder / "padded.wav", {44100, tracks->channels(), 16});
  wav.write(samples);
  wav.commit();
  const std::string show =
      folder.write("show.toml", "sound = 'take.wav'\n[[rig]]\nfile = 'stick'\n");
  using Words = std::vector<std::string>;
  for (const Words& words :
       {Words{"render", "stick", "--sound", tape, "-o", "-"},
        Words{"render", "stick", "--sound", folder / "padded.wav", "-o", "-"},
        Words{"tape", "new", "stick", "--sound", tape, "-o", folder / "new.wav"},
        Words{"check", show}}) {
    const ProcessResult outcome = run_animac(words);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Catch::Contains("control tape") && Catch::Contains("--tape"));
  }
}

}  // namespace
}  // namespace animac::test
