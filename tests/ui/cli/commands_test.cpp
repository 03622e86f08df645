#include <fmt/format.h>
#include <fmt/ranges.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <csignal>
#include <cstring>
#include <map>
#include <sstream>

#include "app/files/load_program.hpp"
#include "app/view/virtual_scope.hpp"
#include "core/engine/processor.hpp"
#include "media/wav_file.hpp"
#include "support/process.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using Catch::StartsWith;
using test::ProcessResult;
using test::read_file;
using test::run_animac;
using test::TempDir;
using Words = std::vector<std::string>;

const fs::path source = ANIMAC_SOURCE_DIR;

// The arm points along +X from (0, 0.5, 0), and at 0.5 s has swung round to +Z.
constexpr std::string_view swinging = R"(
[[bone]]
name = "torso"
length = 0.5
r = 0.1

[[bone]]
name = "arm, left"
phi = 90
length = 0.25
r = 0.05

[[oscillator]]
name = "swing"
target = "bone.arm, left.theta"
rate = 0.5
depth = 90
)";

// The output of a command that must succeed.
std::string output_of(const Words& arguments) {
  const ProcessResult outcome = run_animac(arguments);
  REQUIRE(outcome.err.empty());
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

// `script` runs in a shell, where "$@" is animac with the arguments.
ProcessResult in_shell(const std::string& script, const Words& arguments) {
  Words words{"sh", "-c", script, "sh", test::animac_path()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return test::Process(words).wait();
}

std::vector<double> numbers_after(const std::string& csv, const std::string& label) {
  const std::size_t row = csv.find('\n' + label + ',');
  REQUIRE(row != std::string::npos);
  std::istringstream rest(csv.substr(row + 1 + label.size()));
  std::vector<double> numbers;
  while (rest.get() == ',') rest >> numbers.emplace_back();
  return numbers;
}

std::vector<float> floats_in(const std::string& bytes) {
  std::vector<float> floats(bytes.size() / sizeof(float));
  std::memcpy(floats.data(), bytes.data(), floats.size() * sizeof(float));
  return floats;
}

TEST_CASE("pose prints where the bones are at a time", "[cli]") {
  const TempDir folder;
  const std::string rig = folder.write("rig.toml", swinging);
  const auto arm_is = [](const Words& arguments, const std::vector<double>& ends) {
    const std::string csv = output_of(arguments);
    CHECK_THAT(csv, StartsWith("bone,x0,y0,z0,x1,y1,z1\ntorso,0,0,0,"));
    CHECK_THAT(numbers_after(csv, "\"arm, left\""), Catch::Matchers::Approx(ends).margin(1e-6));
  };
  arm_is({"pose", rig}, {0, 0.5, 0, 0.25, 0.5, 0});
  arm_is({"pose", rig, "--time", "0.5"}, {0, 0.5, 0, 0, 0.5, 0.25});
  arm_is({"pose", rig, "--time", "0.52"}, {0, 0.5, 0, 0, 0.5, 0.25});  // the same frame
  arm_is({"pose", "--set", "bone.#2.length=3", "--set=bone.*.length=1", rig}, {0, 1, 0, 1, 1, 0});
}

TEST_CASE("params prints every value, and each line can be set again", "[cli]") {
  const TempDir folder;
  const std::string rig = folder.write("rig.toml", swinging);
  const std::string csv = output_of({"params", rig, "--time", "1.5"});
  CHECK_THAT(csv, StartsWith("path,value\nclock.refresh,48\n"));
  CHECK(numbers_after(csv, "\"bone.arm, left.theta\"") == std::vector{270.0});
  CHECK(numbers_after(csv, "oscillator.swing.depth") == std::vector{90.0});

  const std::string listed = output_of({"params", "boxer"});
  Words again{"params", "boxer", "--set", "bone.*.phi=1", "--set", "beam.hide=none"};
  std::istringstream lines(listed.substr(listed.find('\n') + 1));
  for (std::string line; std::getline(lines, line);) {
    line.at(line.find(',')) = '=';
    again.insert(again.end(), {"--set", line});
  }
  CHECK(output_of(again) == listed);
}

TEST_CASE("A map wins over the rig for the same knob, and replaces the default map", "[cli]") {
  const TempDir folder;
  const auto knob = [](int cc, std::string_view target) {
    return fmt::format("[[control]]\ncc = {}\ntarget = '{}'\n", cc, target);
  };
  const auto wiring = [](const ProgramRequest& request) {
    const Program program = load_program(request).program;
    Words wires;
    for (const std::uint8_t cc : {1, 2, 16, 17, 18}) {
      Animator animator(program);
      animator.receive(MidiMessage{0xb0, cc, 100}, 0);
      animator.seek(1);
      for (ParamId id = 0; id < program.rig.rest().size(); ++id) {
        if (animator.frame().values[id] != program.rig.rest()[id])
          wires.push_back(fmt::format("{} {}", cc, program.rig.params().path(id)));
      }
    }
    return wires;
  };
  const std::string bare = folder.write("bare.toml", "[[bone]]\nname = 'a'\nlength = 1\nr = 1\n");
  const std::string wired =
      folder.write("wired.toml", read_file(bare) + knob(1, "navel.x") + knob(2, "navel.y"));
  const std::string yaw = folder.write("yaw.toml", knob(2, "camera.yaw"));
  const std::string roll = folder.write("roll.toml", knob(2, "camera.roll"));

  CHECK(wiring({bare}) == Words{"16 bone.a.theta", "17 bone.a.phi", "18 bone.a.r"});
  CHECK(wiring({.rig = bare, .maps = {yaw}}) == Words{"2 camera.yaw"});
  CHECK(wiring({.rig = wired, .maps = {yaw, roll}}) == Words{"1 navel.x", "2 camera.roll"});

  const ProcessResult warned =
      run_animac({"pose", bare, "--map", folder.write("tail.toml", knob(1, "bone.tail.r"))});
  CHECK(warned.status == 0);
  CHECK_THAT(warned.err, Contains("tail.toml:3:10: warning: this rig has no value"));
}

TEST_CASE("render gives the engine's own samples, raw or as WAV, the same each time", "[cli]") {
  const TempDir folder;
  const std::string rig = folder.write("rig.toml", swinging);
  const std::string scope = folder.write("scope.toml", "[x]\ngain = 0.5");
  const auto render = [&](const std::string& out) {
    return output_of({"render", rig, "-o", out, "--rate", "48000", "--start", "0.3", "--seconds",
                      "0.5", "--channels", "-,x,y,z,sync", "--scope", scope});
  };
  OutputSetup setup{.rate_hz = 48000, .routing = parse_routing("-,x,y,z,sync")};
  setup.profile.x.gain = 0.5F;
  std::vector<float> expected(std::size_t{24000} * 5);
  Processor(load_program({rig}).program, setup, 0.3).process(expected);
  CHECK((floats_in(render("-")) == expected));

  render(folder / "a.wav");
  render(folder / "b.WAV");
  CHECK((read_file(folder / "a.wav") == read_file(folder / "b.WAV")));
  WavReader wav(folder / "a.wav");
  std::vector<float> samples(expected.size());
  CHECK(wav.rate_hz() == 48000);
  CHECK(wav.frames() == 24000);
  wav.read(samples);
  CHECK((samples == expected));
}

TEST_CASE("render defaults to five seconds of X, Y and Z in floats at 192 kHz", "[cli]") {
  const TempDir folder;
  const std::string rig = folder.write("rig.toml", swinging);
  output_of({"render", rig, "-o", folder / "a.wav"});
  const WavReader wav(folder / "a.wav");
  CHECK(wav.rate_hz() == 192000);
  CHECK(wav.channels() == 3);
  CHECK(wav.frames() == 960000);
  CHECK(fs::file_size(folder / "a.wav") / 960000 == 12);

  output_of({"render", rig, "-o", folder / "a.wav", "--bits", "16", "--seconds", "0.1"});
  CHECK(fs::file_size(folder / "a.wav") / 19200 == 6);
}

TEST_CASE("A picture shows the frame that holds the start time", "[cli]") {
  const TempDir folder;
  const std::string rig = folder.write("rig.toml", swinging);
  const auto picture = [&](Words words) {
    words.insert(words.begin(), {"render", rig, "-o", folder / "a.png", "--size", "64"});
    output_of(words);
    return read_file(folder / "a.png");
  };
  const std::string swung = picture({"--start", "0.5"});
  CHECK(swung.starts_with("\x89PNG"));
  CHECK(swung.substr(16, 8) == std::string("\0\0\0\x40\0\0\0\x40", 8));  // width and height
  CHECK((swung == picture({"--set", "bone.#2.theta=90"})));
  CHECK((swung != picture({})));
  CHECK((swung != picture({"--start", "0.5", "--seconds", "0.4"})));
  CHECK((swung != picture({"--start", "0.5", "--imitate", "invert-y"})));
}

TEST_CASE("A rig of 1,024 bones renders, and check says that they are too many", "[cli]") {
  const TempDir folder;
  std::string text;
  for (int i = 0; i < 1024; ++i) {
    text += fmt::format(
        "[[bone]]\nname = 'b{}'\nfrom = 'navel'\nlength = 0.8\nr = 0.01\nphi = {}\n", i, i * 0.35);
  }
  const std::string rig = folder.write("rig.toml", text);
  const auto samples = floats_in(output_of({"render", rig, "-o", "-", "--seconds", "0.05"}));
  CHECK(samples.size() == 28800);
  CHECK(std::ranges::all_of(samples, [](float sample) { return std::abs(sample) <= 1; }));

  const ProcessResult checked = run_animac({"check", rig});
  CHECK(checked.status == 0);
  CHECK_THAT(checked.err, Contains("warning: 1024 bones are too many"));

  const std::string some = folder.write("some.toml", text.substr(0, text.find("name = 'b80'") - 9));
  CHECK_THAT(output_of({"check", some}), Contains("ok, a rig with 80 bones"));
  CHECK_THAT(run_animac({"check", some, "--rate", "44100"}).err, Contains("raise the rate"));
}

TEST_CASE("check identifies each kind of file, and goes on past an invalid one", "[cli]") {
  const TempDir folder;
  const std::string map = "[[control]]\ncc = 1\ntarget = 'bone.tail.r'\n";
  const ProcessResult outcome = run_animac(
      {"check", folder.write("bad-scope.toml", "[x]\ngian = 2"), folder.write("map.toml", map),
       folder.write("bad-map.toml", map + "range = [-1, 1]"), folder / "missing.toml",
       folder.write("scope.toml", "[z]\ndelay = 5"), folder.write("rig.toml", swinging)});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.out, Contains("/map.toml: ok, a map with 1 control\n") &&
                              Contains("/scope.toml: ok, a scope profile\n") &&
                              Contains("/rig.toml: ok, a rig with 2 bones, 1 oscillator"));
  CHECK_THAT(outcome.err, Contains("bad-scope.toml:2:1: ") && Contains("did you mean \"gain\"?") &&
                              Contains("bad-map.toml:4:10: ") &&
                              Contains("missing.toml: cannot read"));
}

TEST_CASE("A set-up that would harm the picture or the tube gets a warning", "[cli]") {
  const TempDir folder;
  const std::string profile = folder.write("p.toml", "[y]\ngain = 0.8\noffset = -0.3\n");
  CHECK_THAT(run_animac({"check", profile}).err, Contains("take y past the card's full scale"));
  const ProcessResult played =
      run_animac({"play", "--virtual", "--headless", "--seconds", "0", "--channels", "z"});
  CHECK_THAT(played.err, Contains("the channels lack x or y"));
}

TEST_CASE("Every shipped file passes check, by its bare name", "[cli]") {
  CHECK(run_animac({"check", "es-9+es-9"}).status == 1);
  Words words{"check", "es-9+vectrex"};
  for (const auto& entry : fs::recursive_directory_iterator(source / "rigs")) {
    if (entry.path().extension() == ".toml") words.push_back(entry.path().stem().string());
  }
  CHECK(std::ranges::count(output_of(words), '\n') == std::ssize(words) - 1);
}

TEST_CASE("Misuse exits with 2 and an invalid file with 1, and neither leaves a file", "[cli]") {
  const TempDir in;
  const TempDir out;
  const auto render = [&](Words words) {
    words.insert(words.begin(), {"render", "boxer", "-o", out / "a.wav"});
    return words;
  };
  const std::vector<std::tuple<Words, int, std::string>> cases{
      {{}, 2, "a command is needed"},
      {{"rendr"}, 2, "did you mean render?"},
      {{"render", "boxer"}, 2, "--output is required"},
      {{"params"}, 2, "RIG is required"},
      {{"render", "boxer", "-o", out / "a.txt"}, 2, "end its name in .wav or .png"},
      {{"pose", "boxer", "--time", "nan"}, 2, "--time cannot be \"nan\""},
      {render({"--secnds", "1"}), 2, "did you mean --seconds?"},
      {render({"extra"}), 2, "one word too many"},
      {render({"--rate", "8000"}), 2, "from 44100 to 192000"},
      {render({"--rate", "48k"}), 2, "a whole number"},
      {render({"--seconds", "-1"}), 2, "--seconds cannot be"},
      {render({"--bits", "8"}), 2, "16, 24 or 32"},
      {render({"--size", "64"}), 2, "--size is for pictures"},
      {render({"--channels", "x,q"}), 2, "\"q\""},
      {render({"--set", "camera.pich=1"}), 2, "did you mean \"camera.pitch\"?"},
      {render({"--scope", in.write("scope.toml", "[x]\ngain = nan")}), 1, "scope.toml:2:8: "},
      {render({"--map", in / "none.toml"}), 1, "none.toml: cannot read it"},
      {{"render", "boxr", "-o", out / "a.wav"}, 1, "did you mean \"boxer\"?"},
      {{"render", in.write("empty.toml", ""), "-o", out / "a.png"}, 1, "empty.toml:1:1: "},
      {{"render", "boxer", "-o", out / "no/a.wav"}, 1, "make its folder first"},
      {{"render", "boxer", "-o", out / "no/a.png"}, 1, "make its folder first"},
  };
  for (const auto& [words, status, message] : cases) {
    CAPTURE(words);
    const ProcessResult outcome = run_animac(words);
    CHECK(outcome.status == status);
    CHECK_THAT(outcome.err, Contains(message));
    CHECK(outcome.out.empty());
    CHECK(out.names().empty());
  }
}

TEST_CASE("A render that is stopped leaves the old file and nothing else", "[cli]") {
  const int signal = GENERATE(SIGINT, SIGTERM, SIGHUP);
  const TempDir folder;
  const std::string path = folder.write("a.png", "old");
  test::Process render(
      {test::animac_path(), "render", "boxer", "-o", path, "--seconds", "100000", "--overwrite"});
  REQUIRE(test::eventually([&] { return folder.names().size() == 2; }));
  render.signal(signal);
  CHECK(render.wait().status == 128 + signal);
  CHECK(folder.names() == Words{"a.png"});
  CHECK(read_file(path) == "old");
}

TEST_CASE("A disk that fills up is an error, and leaves the old file", "[cli]") {
  const TempDir folder;
  const std::string path = folder.write("a.wav", "old");
  const std::string limited = "ulimit -f 500; exec \"$@\"";
  const ProcessResult outcome = in_shell(limited, {"render", "boxer", "-o", path, "--overwrite"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("a.wav: cannot write it"));
  CHECK(folder.names() == Words{"a.wav"});
  CHECK(read_file(path) == "old");

  const ProcessResult raw = in_shell(limited, {"render", "boxer", "-o", "-"});
  CHECK(raw.status == 1);
  CHECK_THAT(raw.err, StartsWith("standard output: cannot write it"));
}

TEST_CASE("Pipes work at both ends", "[cli]") {
  const ProcessResult endless =
      in_shell("\"$@\" | head -c 1200", {"render", "boxer", "-o", "-", "--seconds", "100000"});
  CHECK(endless.out.size() == 1200);
  CHECK(endless.err.empty());

  CHECK_THAT(in_shell("printf '[x]\\ngain = 2' | \"$@\"", {"check", "/dev/stdin"}).out,
             Contains("ok, a scope profile"));
}

// The completions of the last word, after the line that says whether files are acceptable.
Words completions(Words words) {
  words.insert(words.begin(), "--complete");
  std::istringstream lines(output_of(words));
  Words found;
  for (std::string line; std::getline(lines, line);)
    found.push_back(line.substr(0, line.find('\t')));
  return found;
}

TEST_CASE("Completion follows the line, and offers files only where one would do", "[cli]") {
  CHECK(completions({"p"}) == Words{"words", "play", "pose", "params"});
  CHECK(completions({"tape", "i"}) == Words{"words", "info", "import"});
  CHECK(completions({"pose", "--time", "1", "dan"}) == Words{"files", "dancer"});
  CHECK(completions({"pose", "dancer", "dan"}) == Words{"words"});
  CHECK(completions({"pose", "--", "-"}) == Words{"files"});
  CHECK(completions({"tape", "info", "dan"}) == Words{"files"});
  CHECK(completions({"tape", "info", "take.wav", "dan"}) == Words{"files", "dancer"});
  CHECK(completions({"check", "dancer", "vec"}) == Words{"files", "vectrex"});
  CHECK(completions({"script", "fli"}) == Words{"files", "flight"});
  CHECK(completions({"import", "-o", "dan"}) == Words{"files"});
  CHECK(completions({"render", "--seconds", ""}) == Words{"words"});
  CHECK(completions({"devices", ""}) == Words{"words", "--help", "--names"});
  CHECK(completions({"play", "--nonsense=", "--nonsense="}) == Words{"words"});
  CHECK(completions({"play", "boxer", "--learn", "bone.tor"}) == Words{"words", "bone.torso."});
  CHECK(completions({"play", "missing", "--set=camera.ya"}) == Words{"words", "--set=camera.yaw="});
  CHECK(completions({}) == completions({""}));
}

TEST_CASE("animac accepts every word that completion offers", "[cli]") {
  const auto offered = [](const std::string& command, const std::string& flag) {
    Words words = completions({command, flag, ""});
    words.erase(words.begin());
    REQUIRE(words.size() > 1);
    return words;
  };
  const auto complaint = [](const std::string& flag, const std::string& word) {
    return run_animac({"render", "stick", "-o", "/nowhere/a.wav", "--seconds=0.01", flag, word})
        .err;
  };
  for (const std::string flag : {"--rate", "--bits", "--scope", "--map"}) {
    CHECK_THAT(complaint(flag, "12"), !Contains("/nowhere"));
    for (const std::string& word : offered("render", flag))
      CHECK_THAT(complaint(flag, word), Contains("/nowhere"));
  }
  for (const std::string& word : offered("play", "--channels")) CHECK_NOTHROW(parse_routing(word));
  for (const std::string& word : offered("play", "--imitate"))
    CHECK_NOTHROW(parse_scope_faults(word));

  const auto listed = [](Words words) {
    const std::string last = words.back();
    words.pop_back();
    return fmt::format(" {} or {}\n", fmt::join(words, ", "), last);
  };
  const std::string picture = source / "rigs/art/title.png";
  const std::string markers = source / "fuzz/seeds/c3d/intel-float.c3d";
  const Words ways = offered("import", "--as");
  CHECK_THAT(run_animac({"import", picture, "-o", "-", "--as", "none"}).err,
             Contains("use" + listed(Words(ways.begin(), ways.begin() + 2))));
  CHECK_THAT(run_animac({"import", markers, "-o", "-", "--as", "none"}).err,
             Contains("use" + listed(Words(ways.begin() + 2, ways.end()))));
  CHECK_THAT(run_animac({"import", "--text", "a", "-o", "-", "--font", "none"}).err,
             Contains("choose" + listed(offered("import", "--font"))));
}

TEST_CASE("docs/reference.md is what the program prints", "[cli]") {
  INFO("run: animac --reference > docs/reference.md");
  const std::string page = output_of({"--reference"});
  CHECK(read_file(source / "docs/reference.md") == page);
  CHECK_THAT(page, Contains(output_of({"params", "--reference"})));
}

TEST_CASE("The reference gives each command exactly the flags that it takes", "[cli]") {
  std::map<std::string, Words> listed;
  Words users;  // the commands that the current row belongs to
  std::istringstream lines(output_of({"--reference"}));
  for (std::string line; std::getline(lines, line) && line != "## Channels";) {
    if (line.starts_with("### ")) {
      users = {line.substr(4)};
      listed[users.front()] = {"--help"};
    } else if (line.starts_with("| **For**")) {
      users.clear();
      std::istringstream names(line.substr(14, line.rfind("**") - 14));
      for (std::string name; std::getline(names >> std::ws, name, ',');) users.push_back(name);
    } else if (line.starts_with("| `-")) {
      const std::size_t start = line.find("--");
      for (const std::string& user : users)
        listed[user].push_back(line.substr(start, line.find_first_of(" `", start) - start));
    }
  }
  CHECK(listed.contains("tape thin"));
  for (const auto& [command, flags] : listed) {
    Words typed = command.starts_with("tape ") ? Words{"tape", command.substr(5)} : Words{command};
    typed.emplace_back("--");
    Words taken = completions(typed);
    taken.erase(taken.begin());
    CAPTURE(command);
    CHECK_THAT(flags, Catch::UnorderedEquals(taken));
  }
}

}  // namespace
}  // namespace animac
