#include "app/view/view.hpp"

#include <catch2/catch.hpp>
#include <functional>
#include <iostream>

#include "core/base/maths.hpp"
#include "support/process.hpp"

using namespace animac;
using Catch::Contains;

namespace {

constexpr int file_rate_hz = 48000;
constexpr int size = 128;

using Signals = std::function<std::vector<float>(float angle, float time_s)>;

// The angle turns 50 times a second.
std::string write_wav(const test::TempDir& folder, double seconds, const Signals& signals) {
  std::vector<float> samples;
  for (int i = 0; i < seconds * file_rate_hz; ++i) {
    const auto frame =
        signals(two_pi * static_cast<float>(i % 960) / 960, static_cast<float>(i) / file_rate_hz);
    samples.insert(samples.end(), frame.begin(), frame.end());
  }
  WavWriter wav(folder / "in.wav", {file_rate_hz, static_cast<int>(signals(0, 0).size())});
  wav.write(samples);
  wav.commit();
  return folder / "in.wav";
}

std::vector<float> ring(float angle, float) {
  return {0.5F * std::cos(angle), 0.5F * std::sin(angle)};
}

// Its radius is a tenth of the time.
std::vector<float> growing_ring(float angle, float time_s) {
  return {time_s / 10 * std::cos(angle), time_s / 10 * std::sin(angle)};
}

// The sum of `value` over the screen, weighted by the light.
double weighed(Screen& screen, const std::function<double(double x, double y)>& value) {
  double sum = 0;
  for (int i = 0; const float light : screen.glow()) {
    const auto [row, column] = std::div(i++, size);
    sum += light * value((2.0 * column + 1) / size - 1, 1 - (2.0 * row + 1) / size);
  }
  return sum;
}

double weighed(const ViewRequest& request, const std::function<double(double, double)>& value) {
  ViewSource source(request);
  Screen screen = render_still(source, request, size);
  return weighed(screen, value);
}

double radius(double x, double y) { return std::hypot(x, y); }
double above(double, double y) { return y > 0 ? 1 : 0; }
double below(double, double y) { return y < 0 ? 1 : 0; }

}  // namespace

TEST_CASE("Two channels are X and Y, and a picture holds whole frames", "[view]") {
  const test::TempDir folder;
  const ViewRequest request{write_wav(folder, 0.5, ring)};
  CHECK(weighed(request, radius) == Approx(0.5).margin(0.002));
  CHECK(weighed(request, above) == Approx(0.5).margin(0.002));  // 1/12 s would give 0.52 or so
}

TEST_CASE("A third channel is light, unless it swings negative or the user says", "[view]") {
  const test::TempDir folder;
  const auto with_z = [&](float low) {
    return write_wav(folder, 0.5, [=](float angle, float) -> std::vector<float> {
      return {0.5F * std::cos(angle), 0.5F * std::sin(angle), angle < pi ? 1 : low};
    });
  };
  const std::string file = with_z(0);
  CHECK(weighed({file}, above) == Approx(0.5).margin(0.005));
  CHECK(weighed({file}, below) < 0.005);
  CHECK(weighed({.file = file, .channels = "x,y"}, below) > 0.49);
  CHECK(weighed({.file = file, .imitate = "no-z"}, below) > 0.49);
  CHECK(weighed({.file = file, .scope = "tektronix-2245a"}, above) < 0.005);

  CHECK(weighed({with_z(-1)}, below) > 0.49);
  CHECK_THAT(ViewSource({file}).note(), Contains("depth"));
}

TEST_CASE("Silent channels at the start are skipped", "[view]") {
  const test::TempDir folder;
  const std::string file = write_wav(folder, 0.2, [](float angle, float) {
    return std::vector<float>{0, 0, 0, 0, std::cos(angle), std::sin(angle), 1};
  });
  const ChannelMap channel_map = ViewSource({.file = file}).setup().channel_map;
  CHECK(std::tuple(channel_map.x, channel_map.y, channel_map.z) == std::tuple(4, 5, 6));
}

TEST_CASE("One channel is shown against time", "[view]") {
  const test::TempDir folder;
  const ViewRequest request{write_wav(folder, 1, [](float, float) { return std::vector{0.25F}; })};
  const double light = weighed(request, above);
  CHECK(weighed(request, [](double, double y) { return y; }) / light == Approx(0.25).margin(0.002));
  CHECK(weighed(request, [](double x, double) { return std::abs(x); }) / light ==
        Approx(0.5).margin(0.05));
}

TEST_CASE("A picture comes from the middle, or from --start", "[view]") {
  const test::TempDir folder;
  const std::string file = write_wav(folder, 4, growing_ring);
  CHECK(weighed({file}, radius) == Approx(0.2).margin(0.01));
  CHECK(weighed({.file = file, .start_s = 3}, radius) == Approx(0.3).margin(0.01));
  CHECK(weighed({.file = file, .start_s = 3, .seconds = 99}, radius) == Approx(0.35).margin(0.01));
}

TEST_CASE("The player keeps time, pauses, skips and ends", "[view]") {
  const test::TempDir folder;
  const ViewRequest request{write_wav(folder, 4, growing_ring)};
  ViewSource source(request);
  ViewPlayer player(source, request);
  player.resize(size);
  player.advance(3);
  CHECK(weighed(player.screen(), radius) == Approx(0.3).margin(0.01));
  player.toggle_pause();
  player.advance(5);
  player.skip(-1);
  CHECK(weighed(player.screen(), radius) == Approx(0.2).margin(0.01));
  CHECK_FALSE(player.ended());
  player.toggle_pause();
  player.advance(2);
  CHECK(player.ended());
}

TEST_CASE("A file too short to watch repeats", "[view]") {
  const test::TempDir folder;
  const ViewRequest request{write_wav(folder, 0.02, ring)};
  ViewSource source(request);
  ViewPlayer player(source, request);
  player.resize(size);
  player.advance(60);
  CHECK_FALSE(player.ended());
  CHECK(weighed(player.screen(), radius) == Approx(0.5).margin(0.002));
}

TEST_CASE("By default the virtual scope undoes the profile, but not with --imitate", "[view]") {
  const test::TempDir folder;
  const std::string file = write_wav(folder, 0.5, ring);
  const std::string scope =
      folder.write("p.toml", "x.gain = -2\ny.gain = 2\ndeflection.rotation = 30");
  CHECK(weighed({.file = file, .scope = scope}, radius) == Approx(0.25).margin(0.002));
  CHECK(weighed({.file = file, .scope = scope, .imitate = "none"}, radius) ==
        Approx(0.5).margin(0.002));
}

TEST_CASE("Imitated filters are 3 dB down at their corners", "[view]") {
  const test::TempDir folder;
  const ViewRequest request{
      .file = write_wav(folder, 0.5, [](float angle, float) { return ring(4 * angle, 0); }),
      .imitate = GENERATE("ac=200", " Bandwidth = 200,none")};
  CHECK(weighed(request, radius) == Approx(0.5 / std::numbers::sqrt2).margin(0.004));
}

TEST_CASE("An unknown scope fault is a usage error", "[view]") {
  const auto [text, words] = GENERATE(table<std::string, std::string>({
      {"z-dealy=3", "did you mean \"z-delay\""},
      {"ac,", "choose from"},
      {"ac=nan", "from 0 to 1000"},
      {"ac=5Hz", "as in ac=5"},
      {"no-z=1", "takes no amount"},
  }));
  CHECK_THROWS_AS(parse_scope_faults(text), UsageError);
  CHECK_THROWS_WITH(parse_scope_faults(text), Contains(words));
}

TEST_CASE("What view cannot show gets a clear error, and leaves no picture", "[view]") {
  const test::TempDir folder;
  const std::string good = write_wav(folder, 0.1, ring);
  const std::string bytes = test::read_file(good);
  const std::string out = folder / "out.png";
  const auto refused = [&](std::vector<std::string> words, int status, const std::string& why) {
    words.insert(words.begin(), "view");
    const test::ProcessResult outcome = test::run_animac(words);
    CHECK(outcome.status == status);
    CHECK_THAT(outcome.err, Contains(why));
    CHECK_FALSE(std::filesystem::exists(out));
  };
  refused({folder / "missing.wav", "-o", out}, 1, "missing.wav: ");
  refused({folder.write("empty.wav", ""), "-o", out}, 1, "empty.wav: ");
  refused({folder.write("text.wav", "not a sound at all"), "-o", out}, 1, "text.wav: ");
  refused({folder.write("head.wav", bytes.substr(0, bytes.find("data") + 8)), "-o", out}, 1,
          "no samples");
  refused({good, "-o", folder / "no/out.png"}, 1, "no/out.png: ");
  refused({good, "-o", good}, 2, ".png");
  refused({good, "-o", out, "--start", "1"}, 2, "lasts 0.1 s");
  refused({good, "-o", out, "--channels", "x,y,z"}, 2, "this file has 2");
  refused({good}, 2, "no terminal");
}

TEST_CASE("Every sound file of the corpus makes a picture", "[view]") {
  const std::filesystem::path corpus = ANIMAC_SOURCE_DIR "/../shared/corpus/wav";
  if (!exists(corpus)) {
    std::cout << "SKIPPED: there is no corpus\n";
    return;
  }
  const test::TempDir folder;
  for (const auto& entry : std::filesystem::directory_iterator(corpus)) {
    CAPTURE(entry.path());
    CHECK(test::run_animac({"view", entry.path(), "-o", folder / "v.png", "--size", "64"}).status ==
          0);
    CHECK(test::read_file(folder / "v.png").starts_with("\x89PNG"));
    std::filesystem::remove(folder / "v.png");
  }
  // Its third channel is depth. As light, it would leave most of the shape dark.
  CHECK(weighed({corpus / "xyz_icosahedron.wav"}, [](double, double) { return 1; }) > 0.99);
}
