#include <catch2/catch.hpp>
#include <csignal>
#include <cstring>
#include <iostream>
#include <numeric>

#include "app/film/film_camera.hpp"
#include "core/base/maths.hpp"
#include "media/wav_file.hpp"
#include "support/process.hpp"

using namespace animac;
using namespace animac::test;
using Catch::Contains;

namespace {

using Words = std::vector<std::string>;

constexpr int rate_hz = 48000;
constexpr double turn = 2 * std::numbers::pi;

// Gives every channel at a time.
using Voltages = std::function<std::vector<double>(double time_s)>;

std::vector<float> sampled(double seconds, const Voltages& voltages) {
  std::vector<float> samples;
  for (int i = 0; i < std::lround(seconds * rate_hz); ++i) {
    for (const double level : voltages(static_cast<double>(i) / rate_hz)) {
      samples.push_back(static_cast<float>(level));
    }
  }
  return samples;
}

std::string wav_of(const std::string& path, double seconds, const Voltages& voltages) {
  WavWriter wav(path, {.rate_hz = rate_hz, .channels = static_cast<int>(voltages(0).size())});
  wav.write(sampled(seconds, voltages));
  wav.commit();
  return path;
}

std::vector<Picture> filmed(const PictureRequest& request, double period_s, double seconds,
                            const Voltages& voltages) {
  const std::vector<float> samples = sampled(seconds, voltages);
  std::vector<Picture> pictures;
  FilmCamera camera({rate_hz}, plan_pictures("a.mp4", request).value_or(PicturePlan{}),
                    std::ssize(samples) / 3,
                    [&](Screen& screen) { pictures.push_back(screen.picture()); });
  camera.set_period(period_s);
  camera.set_preroll(period_s);
  camera.feed(samples);
  return pictures;
}

// The most that any byte of any picture differs from the last picture's.
int unsteadiness(const std::vector<Picture>& pictures) {
  int most = 0;
  for (const Picture& picture : pictures) {
    for (std::size_t i = 0; i < picture.rgb.size(); ++i) {
      most = std::max(most, std::abs(picture.rgb[i] - pictures.back().rgb[i]));
    }
  }
  return most;
}

bool lacks_ffmpeg() {
  const bool lacks =
      Process({"sh", "-c", "command -v ffmpeg && command -v ffprobe"}).wait().status != 0;
  if (lacks) std::cout << "SKIPPED: there is no ffmpeg\n";
  return lacks;
}

void succeed(const Words& words, const Words& environment = {}) {
  const ProcessResult outcome = run_animac(words, environment);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
}

std::string probed(const std::string& file) {
  return Process({"ffprobe", "-v", "error", "-count_frames", "-show_streams", "-show_format",
                  "file:" + file})
      .wait()
      .out;
}

double number_in(const std::string& probe, const std::string& key) {
  return std::stod(probe.substr(probe.rfind('\n' + key + '=') + key.size() + 2));
}

std::string decoded(const std::string& file, const Words& form) {
  Words words{"ffmpeg", "-v", "error", "-i", "file:" + file};
  words.insert(words.end(), form.begin(), form.end());
  words.emplace_back("-");
  return Process(words).wait().out;
}

std::vector<Picture> pictures_of(const std::string& file, int width, int height) {
  const std::string bytes =
      decoded(file, {"-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgb24"});
  const std::ptrdiff_t size = std::ptrdiff_t{3} * width * height;
  std::vector<Picture> pictures(bytes.size() / size);
  for (std::ptrdiff_t i = 0; i < std::ssize(pictures); ++i) {
    pictures[i].rgb.assign(bytes.begin() + i * size, bytes.begin() + (i + 1) * size);
  }
  return pictures;
}

struct Loudest {
  double time_s = 0;
  float level = 0;
};

Loudest loudest_in(const std::string& file, std::size_t channel) {
  const std::string bytes = decoded(file, {"-f", "f32le"});
  std::vector<float> stereo(bytes.size() / sizeof(float));
  REQUIRE_FALSE(stereo.empty());
  std::memcpy(stereo.data(), bytes.data(), stereo.size() * sizeof(float));
  Loudest loudest;
  for (std::size_t i = channel; i < stereo.size(); i += 2) {
    if (stereo[i] > loudest.level) loudest = {static_cast<double>(i) / 2 / rate_hz, stereo[i]};
  }
  return loudest;
}

double click(double from_its_time_s) {
  return 0.8 * std::exp(-std::pow(from_its_time_s / 2e-4, 2));
}

// An environment in which this script is ffmpeg.
Words fake_ffmpeg(const TempDir& folder, const std::string& script) {
  std::filesystem::permissions(folder.write("ffmpeg", "#!/bin/sh\n" + script),
                               std::filesystem::perms::owner_all);
  return {"PATH=" + folder.path().string() + ":/usr/bin:/bin"};
}

// An environment whose ffmpeg is the real one, less some encoders.
Words ffmpeg_without(const TempDir& folder, const std::string& encoders) {
  const std::string real = Process({"sh", "-c", "command -v ffmpeg"}).wait().out;
  return fake_ffmpeg(folder, "for word; do case $word in " + encoders +
                                 ") echo \"Unknown encoder $word\" >&2; exit 1;; esac; done\n"
                                 "exec '" +
                                 real.substr(0, real.find('\n')) + "' \"$@\"\n");
}

}  // namespace

TEST_CASE("A still figure is the same in every picture, at any rate against any refresh",
          "[film]") {
  const double fps = GENERATE(24.0, 29.97, 30.0, 100.0);
  const double refresh_hz = GENERATE(12.0, 48.0, 53.0);
  const PictureRequest request{
      .size = "48", .fps = fps, .shutter_deg = GENERATE(0.0, 180.0, 360.0)};
  const Voltages ring = [&](double t) {
    return std::vector{0.6 * std::cos(turn * refresh_hz * t), 0.6 * std::sin(turn * refresh_hz * t),
                       1.0};
  };
  CAPTURE(fps, refresh_hz, request.shutter_deg.value_or(0));
  CHECK(unsteadiness(filmed(request, 1 / refresh_hz, 0.3, ring)) <= 4);
}

TEST_CASE("A plain shutter of 180 degrees would show a rolling band", "[film]") {
  const Voltages ring = [](double t) {
    return std::vector{0.6 * std::cos(turn * 48 * t), 0.6 * std::sin(turn * 48 * t), 1.0};
  };
  CHECK(unsteadiness(filmed({.size = "48"}, 0.001, 0.3, ring)) > 40);
}

TEST_CASE("Blur is as long as the shutter is open, and centred on the picture's time", "[film]") {
  constexpr double period_s = 0.002;
  constexpr double speed = 3;  // screen units a second
  const Voltages moving_line = [](double t) {
    return std::vector{speed * (t - 0.25), 0.5 * std::sin(turn * t / period_s), 1.0};
  };
  const double shutter_deg = GENERATE(90.0, 180.0, 360.0);
  const Picture picture =
      filmed({.size = "400", .afterglow = 0, .bloom = 0, .fps = 10, .shutter_deg = shutter_deg},
             period_s, 0.5, moving_line)
          .at(2);
  std::vector<double> lit;
  for (std::size_t x = 0; x < 400; ++x) {
    if (picture.rgb[3 * (std::size_t{200} * 400 + x) + 1] > 40)
      lit.push_back((static_cast<double>(x) + 0.5) / 200 - 1);
  }
  REQUIRE_FALSE(lit.empty());
  CHECK(lit.back() - lit.front() == Approx(speed * 0.1 * shutter_deg / 360).margin(0.02));
  CHECK((lit.back() + lit.front()) / 2 == Approx(0).margin(0.01));
}

TEST_CASE("A film has the size, length and colours that players expect", "[film]") {
  if (lacks_ffmpeg()) return;
  const TempDir folder;
  const std::string ending = GENERATE("mp4", "webm", "gif");
  const std::string file = folder / ("a." + ending);
  const int width = ending == "mp4" ? 160 : 161;
  succeed({"render", "dancer", "-o", file, "--seconds", "0.5", "--fps", "29.97", "--size",
           std::to_string(width) + "x90"});
  const std::string probe = probed(file);
  CHECK(number_in(probe.substr(0, probe.find("[/STREAM]")), "nb_read_frames") == 15);
  CHECK(number_in(probe, "width") == width);
  CHECK(number_in(probe, "height") == 90);
  CHECK(number_in(probe, "duration") == Approx(0.5).margin(0.02));
  CHECK(number_in(probe, "nb_streams") == (ending == "gif" ? 1 : 2));  // with the beam's sound
  if (ending != "gif") {
    CHECK_THAT(probe, Contains("pix_fmt=yuv420p") && Contains("color_space=bt709") &&
                          Contains("color_primaries=bt709") && Contains("color_transfer=bt709") &&
                          Contains("color_range=tv") && Contains("r_frame_rate=30000/1001"));
  }
  if (ending == "mp4") CHECK(read_file(file).find("moov") < read_file(file).find("mdat"));

  const Picture first = pictures_of(file, width, 90).at(0);
  const std::uint8_t* middle = &first.rgb[std::size_t{3} * (40 * width + width / 2)];
  CHECK(middle[1] > std::max(middle[0], middle[2]) + 30);
  CHECK(first.rgb[std::size_t{3} * (40 * width + 20) + 1] < 5);

  succeed({"render", "dancer", "-o", file, "--seconds", "0.1", "--size", "16"});
  CHECK(Process({"ffmpeg", "-v", "warning", "-i", file, "-f", "null", "-"}).wait().err.empty());
  CHECK(folder.names() == Words{"a." + ending});
}

TEST_CASE("A click and a flash come at the same time in the decoded film", "[film]") {
  if (lacks_ffmpeg()) return;
  const TempDir folder;
  const std::string file = folder / GENERATE("a.mp4", "a.webm");
  const std::string wav = wav_of(folder / "in.wav", 1, [](double t) {
    return std::vector{0.6 * std::cos(turn * 500 * t), 0.6 * std::sin(turn * 500 * t),
                       std::abs(t - 0.71) < 0.002 ? 1.0 : 0.0, click(t - 0.71)};
  });
  succeed({"view", wav, "-o", file, "--channels", "x,y,z,sound", "--size", "64", "--fps", "50",
           "--afterglow", "0"});
  std::vector<int> lights;
  for (const Picture& picture : pictures_of(file, 64, 64)) {
    lights.push_back(std::accumulate(picture.rgb.begin(), picture.rgb.end(), 0));
  }
  REQUIRE(lights.size() == 50);
  CHECK(std::ranges::max_element(lights) - lights.begin() == 35);  // shown from 0.70 to 0.72 s
  CHECK(loudest_in(file, 0).time_s == Approx(0.71).margin(0.002));
}

TEST_CASE("A sound file, and a tape's sound, reach the film in stereo and on time", "[film]") {
  if (lacks_ffmpeg()) return;
  const TempDir folder;
  const std::string sound = wav_of(folder / "sound.wav", 0.8, [](double t) {
    return std::vector{click(t - 0.3), click(t - 0.6)};
  });
  succeed({"render", "dancer", "-o", folder / "a.mp4", "--size", "32", "--sound", sound, "--record",
           folder / "take.wav"});
  CHECK(number_in(probed(folder / "a.mp4"), "duration") == Approx(0.8).margin(0.03));
  CHECK(loudest_in(folder / "a.mp4", 0).time_s == Approx(0.3).margin(0.002));
  CHECK(loudest_in(folder / "a.mp4", 1).time_s == Approx(0.6).margin(0.002));

  succeed({"render", "--tape", folder / "take.wav", "-o", folder / "b.mp4", "--size", "32",
           "--start", "0.2"});
  CHECK(loudest_in(folder / "b.mp4", 0).time_s == Approx(0.1).margin(0.002));
  CHECK(loudest_in(folder / "b.mp4", 1).time_s == Approx(0.4).margin(0.002));

  succeed({"render", "dancer", "-o", folder / "c.mp4", "--size", "32", "--sound", sound, "--slow",
           "2"});
  CHECK(number_in(probed(folder / "c.mp4"), "duration") == Approx(1.6).margin(0.03));
  CHECK(number_in(probed(folder / "c.mp4"), "nb_streams") == 1);
}

TEST_CASE("A still rig is steady from the first picture, rendered or viewed", "[film]") {
  if (lacks_ffmpeg()) return;
  const TempDir folder;
  const std::string rig = folder.write(
      "a.toml",
      "format = 1\n[clock]\nrefresh = 40\n[[bone]]\nname = \"a\"\nlength = 0.7\nr = 0.3\n");
  succeed({"render", rig, "-o", folder / "r%d.png", "--size", "48", "--seconds", "0.5"});
  succeed({"render", rig, "-o", folder / "a.wav", "--seconds", "0.5"});
  succeed({"view", folder / "a.wav", "-o", folder / "v%d.png", "--size", "48"});
  for (const char* name : {"r%d.png", "v%d.png"}) {
    CAPTURE(name);
    const std::vector<Picture> pictures = pictures_of(folder / name, 48, 48);
    REQUIRE(pictures.size() == 15);
    CHECK(std::ranges::max(pictures[0].rgb) > 150);
    CHECK(unsteadiness(pictures) <= 4);
  }
}

TEST_CASE("Special characters in a film's name are not interpreted", "[film]") {
  if (lacks_ffmpeg()) return;
  const TempDir folder;
  std::filesystem::create_directory(folder / "-a:b %d");
  const std::string name = "-a:b %d/-c:'d' \"e\" %04d;.mp4";
  const ProcessResult outcome =
      Process({"sh", "-c", R"(cd "$0" && exec "$@")", folder.path().string(), animac_path(),
               "render", "dancer", "--output=" + name, "--size", "32", "--seconds", "0.1"})
          .wait();
  CHECK(outcome.err.empty());
  CHECK_THAT(read_file(folder / name), Contains("moov"));
}

TEST_CASE("Without ffmpeg a film says what to install, and numbered pictures still work",
          "[film]") {
  const TempDir folder;
  const ProcessResult outcome = run_animac({"render", "dancer", "-o", folder / "a.mp4"}, {"PATH="});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("apt install ffmpeg"));
  CHECK(folder.names().empty());

  succeed({"render", "dancer", "-o", folder / "5%-%03d.png", "--size", "33x17", "--seconds", "0.1"},
          {"PATH="});
  CHECK(folder.names() == Words{"5%-000.png", "5%-001.png", "5%-002.png"});
  CHECK(read_file(folder / "5%-002.png").substr(16, 8) == std::string("\0\0\0\41\0\0\0\21", 8));
}

TEST_CASE("An ffmpeg without the best encoders still makes a film, with sound", "[film]") {
  if (lacks_ffmpeg()) return;
  const auto [name, missing, codec] = GENERATE(
      table<std::string, std::string, std::string>({{"a.mp4", "libx264|libopenh264", "mpeg4"},
                                                    {"a.webm", "libopus", "vp9"},
                                                    {"a.webm", "libopus|libvorbis", "opus"}}));
  const TempDir folder;
  const std::string sound =
      wav_of(folder / "sound.wav", 0.2, [](double t) { return std::vector{click(t - 0.1)}; });
  succeed({"render", "dancer", "-o", folder / name, "--size", "32", "--sound", sound},
          ffmpeg_without(folder, missing));
  CHECK_THAT(probed(folder / name),
             Contains("codec_name=" + codec) && Contains("color_primaries=bt709"));
  CHECK(loudest_in(folder / name, 0).time_s == Approx(0.1).margin(0.005));
}

TEST_CASE("An ffmpeg with no encoder that suits says what to install", "[film]") {
  if (lacks_ffmpeg()) return;
  const TempDir tools;
  const TempDir folder;
  const ProcessResult outcome = run_animac({"render", "dancer", "-o", folder / "a.webm"},
                                           ffmpeg_without(tools, "libvpx-vp9"));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("a.webm") && Contains("install one that has libvpx") &&
                              Contains("Unknown encoder"));
  CHECK(folder.names().empty());
}

TEST_CASE("A failing ffmpeg's last output is shown, and an older film is kept", "[film]") {
  const TempDir tools;
  const TempDir folder;
  const std::string file = folder.write("a.mp4", "older");
  const std::string reading = GENERATE("", "cat >/dev/null\n");
  const ProcessResult outcome = run_animac(
      {"render", "dancer", "-o", file, "--size", "256", "--seconds", "0.3", "--overwrite"},
      fake_ffmpeg(tools, "case $* in *'-f null -') exit 0;; esac\n" + reading +
                             "for last; do :; done; echo half >\"${last#file:}\"\n"
                             "seq 50000 >&2; echo out of film >&2; exit 3\n"));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("status 3") && Contains("ffmpeg: out of film"));
  CHECK(read_file(file) == "older");
  CHECK(folder.names() == Words{"a.mp4"});
}

TEST_CASE("Ctrl-C leaves nothing, even while ffmpeg is stuck", "[film]") {
  const TempDir tools;
  const TempDir folder;
  Process process({animac_path(), "render", "dancer", "-o", folder / GENERATE("a.mp4", "%d.png"),
                   "--seconds", "900"},
                  fake_ffmpeg(tools, "exec sleep 600\n"));
  REQUIRE(eventually([&] { return !folder.names().empty(); }));
  process.signal(SIGINT);
  CHECK(process.wait().status == 128 + SIGINT);
  CHECK(folder.names().empty());
}

TEST_CASE("Flags that cannot work are explained", "[film]") {
  const TempDir folder;
  const auto refusal = [&](const std::string& name, const std::string& flag) {
    const ProcessResult outcome = run_animac({"render", "dancer", "-o", folder / name, flag});
    CHECK(outcome.status == 2);
    return outcome.err;
  };
  CHECK_THAT(refusal("a.mp4", "--size=101x50"), Contains("try --size 102x50"));
  CHECK_THAT(refusal("a.png", "--size=100x"), Contains("give N or WxH"));
  CHECK_THAT(refusal("a.png", "--size=5000"), Contains("from 16 to 4096"));
  CHECK_THAT(refusal("a.png", "--phosphor=p2"), Contains("choose from p31, p1"));
  CHECK_THAT(refusal("a.png", "--fps=24"), Contains("--fps is for films"));
  CHECK_THAT(refusal("a.wav", "--graticule"), Contains("--graticule is for pictures"));
  CHECK_THAT(refusal("a.gif", "--fps=60"), Contains("--fps 50 or less"));
  CHECK_THAT(refusal("a.mp4", "--seconds=0"), Contains("--seconds"));
  CHECK(folder.names().empty());
}

namespace {

// What a render writes with so many cores. Numbered pictures are joined.
std::string rendered_on(int cores, Words words, const std::string& name) {
  const TempDir folder;
  words.insert(words.begin(), {"render", "-o", folder / name, "--cores", std::to_string(cores)});
  const ProcessResult outcome = run_animac(words);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  std::string bytes;
  for (const std::string& file : folder.names()) bytes += read_file(folder / file);
  REQUIRE(bytes.size() > 1000);
  return bytes;
}

std::string warble(const TempDir& folder) {
  return wav_of(folder / "sound.wav", 2, [](double time_s) {
    return std::vector{std::sin(turn * 220 * time_s) * std::sin(turn * 3 * time_s)};
  });
}

}  // namespace

TEST_CASE("Any number of cores renders the same samples", "[film]") {
  const TempDir folder;
  const std::string sound = warble(folder);
  const std::string tape = folder / "tape.wav";
  const std::string scope =
      folder.write("scope.toml", "format = 1\n[x]\ndroop = 5\n[z]\ndelay = 4\n");
  const std::vector<Words> jobs{
      Words{"dancer", "--channels=x,y", "--start=3.01"},
      Words{"dancer", "--scope", scope},
      Words{"face", "--sound", sound, "--channels=x,y,red,green,blue,sound,camera.yaw"},
      Words{"title", "--channels=x,y,z,depth,sync", "--slow=2"},
      Words{"flock", "--channels=x_left,x_right,y,z,slit", "--set=depth.display=sweep"},
      Words{"--tape", tape, "--channels=x,y,z,sound"},
      Words{"--tape", tape, "--channels=x,y,z,sound", "--speed=1.07"}};
  Words words = jobs.at(GENERATE(0, 1, 2, 3, 4, 5, 6));
  if (words[0] == "--tape")
    REQUIRE(run_animac({"render", "face", "--record", tape, "--sound", sound}).status == 0);
  words.insert(words.end(), {"--rate=48000", "--seconds=1.3"});
  INFO(words[0] << ' ' << words[1]);
  CHECK(bool(rendered_on(1, words, "a.wav") == rendered_on(3, words, "a.wav")));
}

TEST_CASE("Any number of cores makes the same film", "[film]") {
  const TempDir folder;
  const auto [name, rig, look] =
      GENERATE(table<std::string, std::string, std::string>({{"%02d.png", "ball", "--phosphor=p7"},
                                                             {"%02d.png", "title", "--graticule"},
                                                             {"a.mp4", "face", "--bloom=2"},
                                                             {"a.webm", "dancer", "--bloom=1"}}));
  const Words words{rig,         look,           "--sound",      warble(folder),
                    "--size=96", "--rate=48000", "--seconds=0.5"};
  if (!name.ends_with(".png") && lacks_ffmpeg()) return;
  INFO(name << ' ' << rig);
  CHECK(bool(rendered_on(1, words, name) == rendered_on(3, words, name)));
}
