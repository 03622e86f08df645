#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <csignal>
#include <numbers>
#include <random>

#include "media/midi_file.hpp"
#include "media/midi_writer.hpp"
#include "media/wav_file.hpp"
#include "support/process.hpp"
#include "tape/file/reel_writer.hpp"
#include "tape/file/tape_reader.hpp"

namespace animac {
namespace {

using Catch::Contains;
using Catch::StartsWith;
using test::ProcessResult;
using test::read_file;
using test::run_animac;
using Words = std::vector<std::string>;
using Frames = std::vector<TapeFrame>;

constexpr std::string_view two_bones = R"(
[[bone]]
name = "torso"
length = 0.5
r = 0.1

[[bone]]
name = "arm, left"
phi = 90
length = 0.25

[[oscillator]]
name = "sway"
target = "camera.roll"
rate = 1
depth = 10
)";

constexpr ParamId refresh = param_id("clock.refresh");
constexpr ParamId yaw = param_id("camera.yaw");
constexpr ParamId roll = param_id("camera.roll");
constexpr ParamId hide = param_id("beam.hide");
// A tape of version 1 has 21 lanes for the rig, and then 10 for each bone.
constexpr ParamId torso_phi = 22;
constexpr ParamId arm_theta = 31;
constexpr ParamId arm_phi = 32;

double wave(double time_s) { return std::sin(2 * std::numbers::pi * time_s); }

ProcessResult tape(Words words) {
  words.insert(words.begin(), "tape");
  return run_animac(words);
}

// The output of a command that must succeed without a warning.
std::string quietly(const Words& words) {
  const ProcessResult outcome = tape(words);
  CAPTURE(outcome.err);
  REQUIRE(outcome.err.empty());
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

Frames frames_of(const std::string& path) {
  TapeReader reader(find_reels({&path, 1}));
  return reader.frames_around(reader.begin(), reader.end());
}

// The largest difference in any lane, where the frames start together.
double worst_error(const Frames& got, const Frames& wanted) {
  REQUIRE(got.size() == wanted.size());
  double worst = 0;
  for (std::size_t k = 0; k < got.size(); ++k) {
    if (got[k].start != wanted[k].start) return INFINITY;
    for (std::size_t lane = 0; lane < got[k].lanes.size(); ++lane)
      worst = std::max(worst, std::abs(double{got[k].lanes[lane]} - wanted[k].lanes[lane]));
  }
  return worst;
}

struct Samples {
  explicit Samples(const std::string& path) {
    WavReader reader(path);
    channels = reader.channels();
    all.resize(reader.frames() * channels);
    reader.read(all);
  }

  // As an editor would, with no chunks.
  std::string save(const std::string& path, int bits = 32) const {
    WavWriter writer(path, {48000, static_cast<int>(channels), bits});
    writer.write(all);
    writer.commit();
    return path;
  }

  std::size_t channels = 0;
  std::vector<float> all;
};

struct LanesFixture {
  // A second in which the yaw and the arm's theta swing about 0, and beam.hide steps half way.
  Frames record(const std::string& path, double start_s = 0, bool hurries = false,
                std::string_view text = two_bones, int reel = 1) const {
    TomlFile file{std::string(text), rig};
    const Rig read = read_rig(file).rig;
    TapeLabel label = make_label("pair", std::string(text), read);
    label.take = 7;
    label.reel = reel;
    label.begin = to_flicks(start_s);
    label.stamp = label.origin = origin_for(label.begin);
    const LaneList lanes(read.params().member_names());
    ReelWriter writer(path, label, {lanes, 100}, false);
    Frames frames;
    for (double time_s = 0; time_s < 0.999;) {
      TapeFrame frame{to_flicks(start_s + time_s), std::ssize(frames), 0, Values(lanes.size())};
      LaneMap(LaneList(read.params()), lanes).copy(read.rest(), frame.lanes);
      if (hurries) frame.lanes[refresh] = static_cast<float>(47 + 50 * time_s);
      frame.lanes[yaw] = static_cast<float>(45 * wave(time_s));
      frame.lanes[arm_theta] = lanes.spec(arm_theta).constrain(30 * wave(time_s));
      frame.lanes[hide] = time_s < 0.499 ? 0 : 2;
      time_s += 1.0 / frame.lanes[refresh];
      writer.append(frame, to_flicks(start_s + time_s));
      frames.push_back(frame);
    }
    return frames;
  }

  // Half a second of a tone at 44.1 kHz, quieter in each of three channels.
  std::string tone() const {
    WavWriter writer(dir / "tone.wav", {44100, 3});
    for (int i = 0; i < 22050; ++i) {
      const auto sample = static_cast<float>(wave(440.0 * i / 44100));
      writer.write(std::array{sample / 2, sample / 4, sample / 8});
    }
    writer.commit();
    return dir / "tone.wav";
  }

  ProcessResult import_text(std::string_view csv) const {
    return tape({"import", dir.write("in.csv", csv), rig, "-o", made, "--overwrite"});
  }

  test::TempDir dir;
  std::string rig = dir.write("pair.toml", two_bones);
  std::string take = dir / "take.wav";
  std::string made = dir / "made.wav";
};

TEST_CASE_METHOD(LanesFixture, "A new tape has the rest pose on exact frames", "[lanes]") {
  quietly({"new", rig, "--set", "clock.refresh=47", "--seconds", "1", "-o", made});
  const Frames frames = frames_of(made);
  REQUIRE(frames.size() == 47);
  for (int k = 0; k < 47; ++k) {
    CHECK(frames[k].start == to_flicks(k / 47.0));
    CHECK(frames[k].count == k);
    CHECK(frames[k].lanes[roll] == 0);
    CHECK(frames[k].lanes[arm_phi] == 90);
  }
  quietly({"new", rig, "-o", take});
  CHECK(frames_of(take).size() == 240);
}

TEST_CASE_METHOD(LanesFixture, "A new tape has every channel of a show's music, in time",
                 "[lanes]") {
  tone();
  quietly({"new", dir.write("show.toml", "sound = 'tone.wav'\n[[rig]]\nfile = 'pair.toml'\n"), "-o",
           made});
  CHECK(frames_of(made).size() == 24);
  const Samples samples(made);
  for (const std::size_t i : {5000, 12345, 20011}) {
    const float* sound = &samples.all[(i + 1) * samples.channels - 3];
    const double wanted = wave(440.0 * static_cast<double>(i) / 48000);
    CHECK(sound[0] == Approx(wanted / 2).margin(1e-3));
    CHECK(sound[2] == Approx(wanted / 8).margin(1e-3));
  }
}

TEST_CASE_METHOD(LanesFixture, "No tape or input is lost unasked, or to a failure", "[lanes]") {
  record(take);
  quietly({"new", rig, "--seconds", "0.1", "-o", made});
  const std::string csv = dir.write("bad.csv", "time,camera.yaw\n0,1\n1,oops\n");
  const std::string before = read_file(take);
  const Words names = dir.names();
  const auto refused = [&](const ProcessResult& outcome, const std::string& why) {
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Contains(why));
    CHECK((read_file(take) == before));
    CHECK(dir.names() == names);
  };
  refused(tape({"new", rig, "-o", take}), "--overwrite");
  refused(tape({"export", made, "--lanes", "camera.yaw", "-o", take}), "--overwrite");
  refused(tape({"export", take, "-o", take, "--overwrite"}), "being read");
  refused(tape({"import", csv, "--tape", take, "-o", take, "--overwrite"}), "being read");
  refused(tape({"import", csv, rig, "-o", take, "--overwrite"}), "oops");
  refused(test::Process({"sh", "-c", "ulimit -f 200; exec \"$@\"", "sh", test::animac_path(),
                         "tape", "new", rig, "-o", take, "--overwrite"})
              .wait(),
          take + ": cannot write it");

  test::Process slow(
      {test::animac_path(), "tape", "new", rig, "--seconds", "600", "-o", take, "--overwrite"});
  REQUIRE(test::eventually([&] { return dir.names() != names; }));
  slow.signal(SIGINT);
  CHECK(slow.wait().status == 128 + SIGINT);
  CHECK((read_file(take) == before));
  CHECK(dir.names() == names);
}

TEST_CASE_METHOD(LanesFixture, "Info describes a tape and its moving lanes", "[lanes]") {
  record(take, 3661.5);
  const std::string told = quietly({"info", take});
  for (const char* fact :
       {"1.000 s, 48 frames", "3661.500 s", "01:01:01.500", "pair", "48000 Hz", "1: clock",
        "2: bone.*.theta", "0 frames", "3 of 41 lanes", "wraps: -30 to 30"})
    CHECK_THAT(told, Contains(fact));
  CHECK_THAT(told, Catch::Matches(R"([\s\S]*\ncamera\.yaw +-45 +45\n[\s\S]*)"));
  CHECK_THAT(run_animac({"check", take}).out, Contains("ok, a tape of 1.000 s with 2 bones"));
  CHECK(run_animac({"check", tone()}).status == 1);
}

TEST_CASE_METHOD(LanesFixture, "Info sees through dither, and counts damaged frames", "[lanes]") {
  record(take);
  Samples samples(take);
  std::mt19937 random(1);
  std::uniform_real_distribution<float> dither(-1.0F / 32768, 1.0F / 32768);
  for (float& sample : samples.all) sample += dither(random);
  std::fill_n(&samples.all[24000 * samples.channels], 3000 * samples.channels, 0.0F);
  samples.save(made, 16);

  const ProcessResult told = tape({"info", made});
  for (const char* fact :
       {"48 frames", "3 frames, in 1 place", "0.500 to 0.562 s", "3 of 41 lanes", "bone.#2.theta"})
    CHECK_THAT(told.out, Contains(fact));
  CHECK_THAT(tape({"info", made, "--rig", rig}).out, Contains("bone.arm, left.theta"));
  const ProcessResult checked = run_animac({"check", made});
  CHECK(checked.status == 0);
  CHECK_THAT(checked.err, Contains("warning: the frames from 0.500"));
}

TEST_CASE_METHOD(LanesFixture, "A plot grows a strip for each lane", "[lanes]") {
  record(take);
  const auto height_with = [&](const std::string& target) {
    quietly({"info", take, "--plot", dir / "plot.png", "--lanes", target});
    const std::string png = read_file(dir / "plot.png");
    REQUIRE(png.substr(1, 3) == "PNG");
    return 256 * static_cast<unsigned char>(png[22]) + static_cast<unsigned char>(png[23]);
  };
  CHECK(height_with("*") > 41 * 24);
  CHECK(height_with("camera.yaw") < 300);
}

TEST_CASE_METHOD(LanesFixture, "CSV gives back every value and frame start exactly", "[lanes]") {
  const Frames frames = record(take, GENERATE(0.0, 98765.4321), GENERATE(false, true));
  quietly({"export", take, "-o", dir / "take.csv"});
  quietly({"import", dir / "take.csv", rig, "-o", made});
  CHECK(worst_error(frames_of(made), frames) == 0);
  CHECK(quietly({"export", made, "-o", "-"}) == read_file(dir / "take.csv"));
}

TEST_CASE_METHOD(LanesFixture, "Columns come as asked, and are empty where a reel lacks the bone",
                 "[lanes]") {
  record(take);
  std::string other(two_bones);
  record(dir / "take-2.wav", 1, false, other.replace(other.find("torso"), 5, "trunk"), 2);
  const std::string csv =
      quietly({"export", take, "-o", "-", "--lanes", "*.length", "--lanes", "camera.zoom"});
  CHECK_THAT(csv, StartsWith("time,bone.torso.length,\"bone.arm, left.length\",bone.trunk.length,"
                             "camera.zoom\n0,0.5,0.25,,1\n0.020833333,"));
  CHECK_THAT(csv, Contains("\n1,,0.25,0.5,1\n"));
  CHECK(std::ranges::count(csv, '\n') == 97);
  CHECK_THAT(quietly({"info", take}), Contains("take-2.wav, 1.000 to 2.000 s"));
}

TEST_CASE_METHOD(LanesFixture, "Sparse rows and empty cells are interpolated onto the frames",
                 "[lanes]") {
  const ProcessResult outcome = import_text(
      "time,camera.yaw,bone.*.theta,beam.hide\n0,0,350,all\n0.3,,,\n0.5,,10,\n1,96,,None\n");
  CHECK_THAT(outcome.err, Contains("in.csv:4:6: warning") && Contains("short"));
  const Frames frames = frames_of(made);
  REQUIRE(frames.size() == 49);
  for (int k = 0; k < 49; ++k) CHECK(frames[k].lanes[yaw] == Approx(2 * k));
  CHECK(frames[6].lanes[arm_theta] == 355);
  CHECK(frames[18].lanes[arm_theta] == 5);
  CHECK(frames[40].lanes[arm_theta] == 10);
  CHECK(frames[23].lanes[hide] == 0);
  CHECK(frames[25].lanes[hide] == 2);
  CHECK(frames[9].lanes[arm_phi] == 90);
}

TEST_CASE_METHOD(LanesFixture, "Whole turns in a CSV file are made as they are written",
                 "[lanes]") {
  CHECK(import_text("time,bone.*.theta\n0,0\n1,720\n").err.empty());
  const Frames frames = frames_of(made);
  for (int k = 0; k < 48; ++k)
    CHECK(std::remainder(frames.at(k).lanes[arm_theta] - 15 * k, 360) == Approx(0).margin(1e-3));
}

TEST_CASE_METHOD(LanesFixture, "An empty cell finds its next value however far off that is",
                 "[lanes]") {
  std::string csv = "time,camera.yaw,camera.roll,camera.pitch\r\n";
  for (int ms = 0; ms <= 5000; ++ms) {
    csv += fmt::format("{},{},{},{}\r\n", ms / 1000.0,
                       ms % 5000 == 0 ? std::to_string(ms / 50) : "", ms / 100.0, -ms / 100.0);
  }
  REQUIRE(import_text(csv).status == 0);
  const Frames frames = frames_of(made);
  REQUIRE(frames.size() == 241);
  for (int k = 0; k < 241; k += 10) {
    CHECK(frames[k].lanes[yaw] == Approx(20.0 * k / 48));
    CHECK(frames[k].lanes[roll] == Approx(10.0 * k / 48));
  }
}

TEST_CASE_METHOD(LanesFixture, "CSV means the same however it was saved", "[lanes]") {
  const std::string plain = "time,camera.yaw,\"bone.arm, left.phi\"\n0,1.5,-2\n0.25,3,4.5\n";
  REQUIRE(import_text(plain).status == 0);
  const Frames wanted = frames_of(made);
  CHECK(wanted[6].lanes[yaw] == 2.25);
  std::string little = "\xff\xfe";
  std::string big = "\xfe\xff";
  for (const char c : plain) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  for (const std::string& csv :
       Words{little, big, "\xef\xbb\xbf" + plain + ",,\n\n", "My take\n\n" + plain,
             "Time (s);CAMERA.Yaw;Bone.arm, left.PHI\r0;1,5;-2\r0,25;3;4,5",
             "sep=:\r\ntime : camera.yaw : bone.#2.phi:\r\n0:\"1.5\":-2:\r\n.25:+3:45e-1\r\n",
             "\tcamera.yaw\ttime\tbone.arm, left.phi\n0\t1.5\t0\t-2\n1\t3\t0.25\t4.5\n"}) {
    CAPTURE(csv);
    REQUIRE(import_text(csv).err.empty());
    CHECK(worst_error(frames_of(made), wanted) == 0);
  }
}

TEST_CASE_METHOD(LanesFixture, "An error in CSV gives its location and a remedy", "[lanes]") {
  const auto fails = [&](const std::string& csv, const std::string& message) {
    const ProcessResult outcome = import_text(csv);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Contains("in.csv:" + message));
    CHECK_FALSE(std::filesystem::exists(made));
  };
  fails("", "1:1: this file is empty");
  fails("0,1\n", "1:1: no column is named \"time\"");
  fails("time,bone.torsoe.phi\n",
        R"(1:6: there is no lane "bone.torsoe.phi", did you mean "bone.torso.phi"?)");
  fails("time,camera.yaw\n", "1:1: there are no values");
  fails("time,camera.*,camera.yaw\n", "1:15: camera.yaw is in column 2 already");
  fails("time,camera.yaw\r\n1,0\r\n0.5,0\r\n", "3:1: the time cannot be \"0.5\"");
  fails("time,camera.yaw\n0,0\n90000,0\n",
        "3:1: the time cannot be \"90000\", keep the tape to 24");
  fails("time,camera.yaw\n# fine\n#REF!,1\n", "3:1: the time cannot be \"#REF!\"");
  fails("time,Notes\n0,1\n", "1:6: warning: \"Notes\" is not a lane's path");
  fails("time,camera.yaw\n0,nan\n", "2:3: camera.yaw cannot be \"nan\"");
  fails("time,camera.yaw\n0,\x1b[2J\n", R"(2:3: camera.yaw cannot be "\x1b[2J")");
  fails("time,clock.refresh\n0,500\n",
        "2:3: clock.refresh cannot be \"500\", it must be from 12 to 120");
  fails("time,camera.yaw\n0,1,5\n", "2:5: \"5\" has no name above it");
  fails("time,camera.yaw\n0,\"1,234\"\n", "2:3: the comma in \"1,234\" could mark thousands");
  for (const std::string number : {"1,234.5", "-1.234,5", "1\u00a0234", "12'345'678"})
    fails("time;navel.x\n0;" + number, "2:3: \"" + number + "\" has a mark between its thousands");
  fails("time;camera.yaw\n0,5;1.234\n", "2:5: \"1.234\" has a point");
  fails(std::string((8 << 20U) + 1, 'x') + '\n', "1:1: this line is over the limit");
  fails("time" + std::string(70000, ','), "1:1: this row is over the limit");
}

TEST_CASE("A mesh's weights may have their columns in any order", "[lanes]") {
  const test::TempDir folder;
  folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const std::string rig = folder.write("rig.toml", R"(bone = [
    { name = "a", length = 0.3 }, { name = "b", length = 0.3 },
    { name = "c", from = "navel", length = 0.5, art = "a.obj", weights = "w.csv" }])");
  const auto drawn = [&](const std::string& weights) {
    folder.write("w.csv", weights);
    return run_animac({"render", rig, "--set=bone.b.phi=90", "--seconds=0.05", "-o", "-"});
  };
  const std::string plain = drawn("vertex,bone,weight\n1,a,1\n1,b,3\n2,b,1\n").out;
  CHECK((drawn("Weight;Note;Bone;Vertex\n1;x;a;1\n3;;b;1\n1;;b;2\n").out == plain));
  CHECK((drawn("vertex,bone,weight\n1,a,3\n1,b,1\n2,b,1\n").out != plain));
  CHECK_THAT(drawn("vertex,bone\n1,a\n").err, Contains("1:1: no column is named \"weight\""));
  CHECK_THAT(drawn("vertex,bone,weight\n").err, Contains("1:1: there are no weights"));
}

TEST_CASE_METHOD(LanesFixture, "A base gives its frames, its sound and the lanes that a file lacks",
                 "[lanes]") {
  Frames frames = record(take, 2, true);
  const std::string csv = dir.write("in.csv", "time,bone.torso.phi\n0,12\n");
  quietly({"import", csv, "--tape", take, "-o", made});
  for (TapeFrame& frame : frames) frame.lanes[torso_phi] = 12;
  CHECK(worst_error(frames_of(made), frames) == 0);

  quietly({"new", rig, "--sound", tone(), "-o", take, "--overwrite"});
  quietly({"import", csv, "--tape", take, "-o", made, "--overwrite"});
  const Samples base(take);
  const Samples laid(made);
  REQUIRE(laid.all.size() == base.all.size());
  const std::size_t sample = 1000 * base.channels - 1;
  CHECK(laid.all[sample] == base.all[sample]);
  CHECK(laid.all[sample] != 0);
}

TEST_CASE_METHOD(LanesFixture, "MIDI has 14-bit changes alone, and comes back to half a step",
                 "[lanes]") {
  const Frames frames = record(take, 10);
  quietly({"export", take, "-o", dir / "take.mid"});
  const MidiSequence sequence = read_midi_file(dir / "take.mid");
  CHECK(sequence.length_s == Approx(1));
  const auto sent = [&](int cc) {
    return std::ranges::count(sequence.messages, cc,
                              [](const TimedMidiMessage& cue) { return cue.message.data1; });
  };
  CHECK(sent(20) == 48);  // the yaw
  CHECK(sent(21) == 2);   // beam.hide
  CHECK(sent(53) == 2);
  CHECK(sent(23) == 0);
  CHECK(128 * sequence.messages[0].message.data2 + sequence.messages[1].message.data2 == 8192);

  quietly({"import", dir / "take.mid", "--rig", rig, "-o", made});
  CHECK(worst_error(frames_of(made), frames) <= 0.501 * 360 / 16383);
}

TEST_CASE_METHOD(LanesFixture, "Another program's MIDI is played through the controls", "[lanes]") {
  MidiWriter midi(dir / "song.mid", 1);
  midi.add(0, 0, {0xb0, 17, 64});
  midi.add(0, MidiWriter::ticks_per_s / 4, {0xb0, 17, 127});
  midi.commit(MidiWriter::ticks_per_s);
  quietly({"import", dir / "song.mid", rig, "-o", made});
  Frames frames = frames_of(made);
  REQUIRE(frames.size() == 48);
  CHECK(frames[6].lanes[torso_phi] == 0);
  CHECK(frames[47].lanes[torso_phi] == Approx(135).margin(0.1));
  CHECK(frames[12].lanes[roll] == Approx(10));

  record(take);
  quietly({"import", dir / "song.mid", "--tape", take, "-o", made, "--overwrite"});
  frames = frames_of(made);
  CHECK(frames[47].lanes[torso_phi] == Approx(135).margin(0.1));
  CHECK(frames[12].lanes[roll] == 0);
  CHECK(frames[12].lanes[yaw] == 45);
}

TEST_CASE_METHOD(LanesFixture, "Voltages slope between frames, and come back", "[lanes]") {
  const Frames frames = record(take);
  const ProcessResult outcome = tape({"export", take, "-o", dir / "cv.wav"});
  CHECK_THAT(outcome.err, StartsWith("channel 1: camera.yaw, full scale is 180\n"));
  const Samples samples(dir / "cv.wav");
  REQUIRE(samples.all.size() == std::size_t{3} * 48000);
  const auto at = [&](std::size_t i, std::size_t channel) { return samples.all[3 * i + channel]; };
  CHECK(at(12000, 0) == 0.25);
  CHECK(at(500, 0) == Approx(wave(1.0 / 48) / 8));
  CHECK(at(23999, 1) == 0);
  CHECK(at(24000, 1) == 1);

  quietly({"import", dir / "cv.wav", rig, "-o", made});
  CHECK(worst_error(frames_of(made), frames) < 1e-4);

  Words words{"import", samples.save(dir / "plain.wav"), rig, "-o", made, "--overwrite"};
  CHECK(tape(words).status == 2);
  words.insert(words.end(),
               {"--lanes", "camera.roll=360", "--lanes", "beam.hide", "--lanes", "bone.#2.theta"});
  quietly(words);
  CHECK(frames_of(made)[12].lanes[roll] == 90);
  CHECK(frames_of(made)[12].lanes[arm_theta] == Approx(30));
}

TEST_CASE_METHOD(LanesFixture, "Misuse of a tape command exits with 2, and says what to do",
                 "[lanes]") {
  record(take);
  const auto misused = [](const Words& words, const std::string& remedy) {
    const ProcessResult outcome = tape(words);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains(remedy));
  };
  misused({}, "new, info, export, import");
  misused({"exprot"}, "did you mean export?");
  misused({"new", rig}, "animac tape new --help");
  misused({"info", take, "--lnaes", "x"}, "did you mean --lanes?");
  misused({"info", take, "--lanes", "camera.yew"}, "did you mean \"camera.yaw\"?");
  misused({"info", take, "-o", "plot.jpg"}, ".png");
  misused({"export", take, "-o", "out.xls"}, ".csv, .mid or .wav");
  misused({"import", "in.csv", "-o", made}, "--tape");
}

}  // namespace
}  // namespace animac
