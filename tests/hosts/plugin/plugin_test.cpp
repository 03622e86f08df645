#include <fmt/format.h>

#include <animac/animac.hpp>
#include <catch2/catch.hpp>
#include <csignal>
#include <thread>

#include "app/edit/import/import_rig.hpp"
#include "core/base/text.hpp"
#include "hosts/plugin/clap_host.hpp"
#include "hosts/plugin/core/plugin_core.hpp"
#include "platform/executables.hpp"
#include "support/process.hpp"

namespace animac::test {
namespace {

using Catch::Contains;
using namespace std::string_literals;

const std::string two_bones = R"(
[[bone]]
name = "arm"
length = 0.4
r = 0.0625
phi = 20
[[bone]]
name = "hand"
from = "arm"
length = 0.3
phi = 70
)";

// All that has a memory.
const std::string lively = two_bones + R"(
[[oscillator]]
name = "sway"
target = "bone.arm.phi"
rate = 1.3
depth = 25
[[oscillator]]
name = "beat"
target = "camera.roll"
beats = 1
depth = 10
[[oscillator]]
name = "hurry"
target = "oscillator.last.rate"
rate = 0.7
depth = 2
[[oscillator]]
name = "last"
target = "camera.yaw"
rate = 1
depth = 30
[[spring]]
name = "wrist"
bone = "hand"
)";

const std::string tails = R"(
[[follower]]
name = "loud"
target = "bone.arm.theta"
depth = 60
[[effect]]
name = "trail"
kind = "echo"
count = 1
)";

const std::string triangle_ply =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
    "property float z\nelement face 1\nproperty list uchar int vertex_indices\n"
    "end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";

std::string many_bones(int count) {
  std::string text;
  for (int i = 0; i < count; ++i)
    text += fmt::format("[[bone]]\nname = 'b{}'\nlength = 0.02\nr = 0.01\n", i);
  return text;
}

std::string project_of(const std::string& rig, bool has_z = false, const std::string& folder = "") {
  return project_text({.rig = {"test", rig}, .folder = folder, .has_z = has_z});
}

// Over these channels, from this sample on. NaN counts as far, and so does having no samples.
float difference(const Channels& a, const Channels& b, std::size_t first = 0,
                 std::size_t channels = 5) {
  const std::size_t end = std::min(a[0].size(), b[0].size());
  float most = first < end ? 0 : 9;
  for (std::size_t channel = 0; channel < channels; ++channel) {
    for (std::size_t i = first; i < end; ++i) {
      const float gap = std::abs(a[channel][i] - b[channel].at(i));
      most = std::max(most, std::isnan(gap) ? 9 : gap);
    }
  }
  return most;
}

float peak(std::span<const float> samples) {
  float most = 0;
  for (const float sample : samples)
    most = std::max(most, std::isnan(sample) ? 9 : std::abs(sample));
  return most;
}

// What the library plays, which is what `animac render` does.
Channels rendered(const std::string& rig, InstrumentOptions options, std::size_t samples,
                  const std::vector<Song::Midi>& midi = {},
                  const std::vector<Song::Change>& settings = {}) {
  if (!options.channels) options.channels = "x,y,-,audio_left,audio_right";
  Instrument instrument(rig, options);
  const std::vector<std::string> paths = instrument.paths();
  std::vector<Instrument::Event> events;
  events.reserve(midi.size() + settings.size());
  for (const auto& [at, bytes] : midi)
    events.push_back(
        {static_cast<std::size_t>(at), Instrument::Midi{bytes[0], bytes[1], bytes[2]}});
  for (const auto& [at, path, value] : settings) {
    const auto index = static_cast<std::size_t>(std::ranges::find(paths, path) - paths.begin());
    events.push_back({static_cast<std::size_t>(at), Instrument::Set{index, value}});
  }
  std::ranges::sort(events, {}, &Instrument::Event::offset);
  Channels out;
  out.fill(std::vector<float>(samples));
  const std::array channels{out[0].data(), out[1].data(), out[2].data(), out[3].data(),
                            out[4].data()};
  if (!instrument.process_block({.out = channels, .samples = samples, .events = events})) FAIL();
  return out;
}

float value_in(PluginCore& core, const std::string& path) {
  core.process({.samples = 3000});
  const std::shared_ptr<ProgramInstance> instance = core.view().instance;
  return instance->latest_frame().values[instance->program().rig.params().match(path).at(0)];
}

std::size_t index_of(std::string_view symbol) {
  return std::ranges::find(host_parameters(), symbol, &HostParameter::symbol) -
         host_parameters().begin();
}

}  // namespace

TEST_CASE("At any block size, notes, knobs and automation give the library's samples", "[plugin]") {
  const TempDir folder;
  const Song song{.midi = {{1500, {0xb0, 17, 90}},
                           {6010, {0x90, 57, 100}},
                           {7777, {0x90, 64, 64}},
                           {11000, {0x80, 57, 0}}},
                  .changes = {{999, "Camera yaw", 30},
                              {2001, "Bone 2 phi", -45},
                              {3000, "Bone 1 R", 0.0625},
                              {4500, "Voice notes", 3},
                              {4600, "Bone 64 theta", 90},
                              {4700, "99999", 1},
                              {4800, "Camera zoom", NAN}}};
  const std::vector<Song::Change> settings{{999, "camera.yaw", 30},
                                           {2001, "bone.hand.phi", 25},
                                           {3000, "bone.arm.r", 0.125},
                                           {4500, "voice.notes", 2}};
  for (const auto& [rate, has_z] : {std::pair(48000, false), {192000, true}}) {
    const std::string text = two_bones + (has_z ? many_bones(20) : "");
    ClapHost host(rate);
    host.load_project(project_of(text, has_z));
    const Channels out = host.play(0, 16000, song);
    CHECK((host.latency() > 0) == has_z);
    const InstrumentOptions options{
        .rate_hz = rate,
        .channels = has_z ? "x,y,z,audio_left,audio_right" : "x,y,-,audio_left,audio_right"};
    const std::string rig = folder.write("rig.toml", text);
    CHECK(difference(out, rendered(rig, options, 16000, song.midi, settings)) == 0);
    CHECK(difference(out, rendered(rig, options, 16000, song.midi)) > 0.1F);
  }
}

TEST_CASE("A bounce equals what was played, after any leaps, and so does each pass of a loop",
          "[plugin]") {
  constexpr std::size_t glide = 48, length = 12000;
  // The second note is ended by the loop, on the next pass's first sample.
  Song song{.midi = {{0, {0x80, 57, 0}},
                     {2500, {0x90, 50, 100}},
                     {5000, {0x80, 50, 0}},
                     {11000, {0x90, 57, 100}}},
            .bpm = 97};
  for (std::size_t i = 0; i < 60000; ++i)
    song.side_chain.push_back(i % 9000 < 3000 ? std::sin(0.05F * static_cast<float>(i)) : 0);

  for (const std::string& voice : {""s, "[voice]\nnotes = 'poly'\nrelease = 3\n" + many_bones(20),
                                   "[voice]\npitch = 110\n"s}) {
    INFO(voice);
    ClapHost bounce, played;
    for (ClapHost* host : {&bounce, &played})
      host->load_project(project_of(fmt::format("{}{}{}", voice, lively, tails)));
    played.play({}, 3333, song);
    played.play(40000, 5000, song);
    played.play(1234, 9000, song);
    played.play({}, 777);
    played.play(-3001, 3001, song);  // a count-in
    const Channels bounced = bounce.play(0, length, song);
    CHECK((bounce.latency() > 0) == (voice.find("poly") != voice.npos));
    for (int pass = 0; pass < 2; ++pass)
      CHECK(difference(played.play(0, length, song), bounced, glide, 2) < 1e-5F);
  }

  ClapHost host;
  host.load_project(project_of(lively));
  const Channels first = host.play(20100, length, song);
  CHECK(difference(host.play(20100, length, song), first, glide, 2) < 1e-5F);
  CHECK(difference(host.play(30100, length, song), first, glide, 2) > 0.05F);
  song.bpm = 140;
  CHECK(difference(host.play(20100, length, song), first, glide, 2) > 0.01F);
  song.bpm = 97;
  host.load_project(project_of(lively + tails));
  const Channels followed = host.play(0, length, song);
  host.play({}, 1);
  CHECK(difference(host.play(0, length, {.bpm = 97}), followed, glide, 2) > 0.05F);
}

TEST_CASE("The host is told of each rig's latency, and a small edit keeps it", "[plugin]") {
  ClapHost host(192000);
  const std::size_t dancer = host.latency();
  host.play(0, 1000);
  CHECK((dancer > 0 && host.restarts() == 0));
  host.load_project(project_of(many_bones(300)));
  host.play(0, 1000);
  CHECK((host.latency() > dancer && host.latency() < 4000 && host.restarts() == 1));

  PluginCore core(192000);
  core.restore(project_of(two_bones));
  core.send(SetValue{param_id("camera.roll"), 5}, 0);
  CHECK((value_in(core, "camera.roll") == 5 && core.latency() == 0));
  const std::shared_ptr<Player> first = core.view().player;
  core.edit_rig(two_bones + many_bones(2));
  CHECK(core.view().player == first);
  core.edit_rig(many_bones(300));
  CHECK((value_in(core, "camera.roll") == 5 && core.latency() == host.latency()));
}

TEST_CASE("An edit keeps its latency, and so its notes, until the playing has stopped",
          "[plugin]") {
  plugin_settings();
  const std::string voice = "[voice]\nnotes = 'poly'\nrelease = 0.01\n";
  PluginCore core(48000);
  core.restore(project_of(voice + two_bones));
  const auto key = [&](std::uint8_t velocity) {
    const std::array midi{HostMidi{10, {0x90, 60, velocity}}};
    core.process({.samples = 2000, .midi = midi});
  };
  key(127);
  core.edit_rig(voice + many_bones(300));
  core.process({.samples = 3000});
  CHECK(core.view().instance->program().rig.bones().size() == 300);
  CHECK((core.view().instance->latest_frame().note_count == 1 && core.latency() == 0));
  key(0);
  core.process({.samples = 2000});
  core.view();
  CHECK(core.latency() == 0);
  core.process({.samples = 96000});
  core.view();
  const std::size_t latency = core.latency();
  CHECK(latency > 0);

  core.process({.samples = 100, .transport = HostTransport{true, 120, 0, 0.0}});
  core.edit_rig(two_bones);
  CHECK(core.latency() == latency);
}

TEST_CASE("A key that is held over a loop sounds on, until the host resets", "[plugin]") {
  ClapHost host;
  host.load_project(project_of("[voice]\nnotes = 'poly'\nattack = 0.2\n" + two_bones));
  const auto loudness = [](const Channels& out) { return peak(std::span(out[3]).last(1000)); };
  const float held = loudness(host.play(0, 12000, {.midi = {{0, {0x90, 60, 127}}}}));
  CHECK(held > 0.05F);
  CHECK(loudness(host.play(0, 2000)) == Approx(held).epsilon(0.2));
  host.reset();
  CHECK(loudness(host.play(2000, 9000)) < 0.01F * held);
}

TEST_CASE("While the song is stopped, what keeps to the beat goes on at its tempo", "[plugin]") {
  plugin_settings();
  PluginCore core(48000);
  const auto beats_after = [&](std::size_t samples, HostTransport transport) {
    core.process({.samples = samples, .transport = transport});
    return core.view().instance->latest_frame().beat_position.beats;
  };
  // A frame is 1,000 samples, and its values are those of its first.
  CHECK(beats_after(5000, {false, 120, 7, 3.5}) == Approx(2 * 4000 / 48000.0));
  CHECK(beats_after(1000, {true, 120, 7, 3.5}) == Approx(7));
  CHECK(beats_after(4000, {false, 60, 0, 0}) == Approx(7 + (2 * 1000 + 3000) / 48000.0));
}

TEST_CASE("Each shipped rig opens, and bounces as it played", "[plugin][slow]") {
  plugin_settings();
  PluginCore core(44100);
  const auto play = [&](double time_s) {
    Channels out;
    out.fill(std::vector<float>(2000));
    core.process({.out = {out[0].data(), out[1].data()},
                  .samples = 2000,
                  .transport = HostTransport{true, 120, 2 * time_s, time_s}});
    return out;
  };
  for (const std::string& name : core.shipped_names("")) {
    if (name == "blender") continue;  // which would listen on a port
    INFO(name);
    core.open_rig(name);
    CHECK(core.view().trouble.empty());
    const Channels first = play(1);
    play(30);
    core.resume();
    CHECK(difference(play(1), first, 48 + core.latency()) < 1e-5F);
  }
}

TEST_CASE("A note keeps its pitch, and a knob its place, through any change of rate", "[plugin]") {
  ClapHost host;
  host.load_project(project_of(two_bones + R"toml([voice]
notes = "mono"
[[effect]]
name = "formula"
kind = "formula"
x = "a * cos(tau * phase)"
y = "a * sin(tau * phase)"
[[control]]
cc = 20
target = "effect.formula.a"
range = [0, 0.25]
)toml"));
  host.play(0, 24000, {.midi = {{0, {0xb0, 20, 127}}}});
  for (const double rate : {8000.0, 22050.0, 44100.0, 96000.5, 384000.0, 768000.0}) {
    INFO(rate);
    host.activate(rate);
    const auto twentieth = static_cast<std::size_t>(rate / 20);
    const std::vector<float> left =
        host.play(0, 3 * twentieth + host.latency(), {.midi = {{5, {0x90, 69, 127}}}})[3];
    int cycles = 0;
    for (std::size_t i = twentieth; i < left.size(); ++i)
      cycles += left[i - 1] < 0 && left[i] >= 0 ? 1 : 0;
    CHECK(std::abs(cycles - 44) <= 1);
    CHECK(peak(std::span(left).subspan(twentieth)) ==
          Approx(0.25 / 2).margin(0.005));  // their level
  }
  host.activate(768000);  // which lets go of the key
  CHECK(peak(std::span(host.play({}, 100000)[3]).last(1000)) == 0);
}

TEST_CASE("Stopped or bypassed the beam keeps moving, and bypassed it is dark and silent",
          "[plugin]") {
  for (const bool has_z : {false, true}) {
    ClapHost host;
    host.load_project(project_of("[voice]\nnotes = 'poly'\n" + two_bones, has_z));
    const Channels stopped = host.play({}, 4000);
    host.play(0, 6000, {.midi = {{0, {0x90, 60, 127}}}, .changes = {{2000, "Bypass", 1}}});
    const Channels bypassed = host.play(6000, 4000);
    for (const Channels& out : {stopped, bypassed}) {
      const auto [low, high] = std::ranges::minmax(out[0]);
      CHECK(high - low > 0.1F);
      CHECK(peak(out[2]) + peak(out[3]) + peak(out[4]) == 0);
    }
    CHECK(peak(host.play(10000, 4000, {.changes = {{10000, "Bypass", 0}}})[3]) > 0.05F);
  }
}

TEST_CASE("Two instances play on two threads, while one's project is saved and opened",
          "[plugin]") {
  ClapHost steady, busy;
  std::atomic<bool> is_over = false;
  float loudest = 0;
  std::thread audio([&] {
    while (!is_over) loudest = std::max(loudest, peak(busy.play(0, 1000)[0]));
  });
  Channels out;
  std::thread other([&] { out = steady.play(0, 9000, {.bpm = 96}); });
  for (int i = 0; i < 6; ++i)
    busy.load_project(i % 2 == 0 ? project_of(lively, true) : busy.save_project());
  is_over = true;
  audio.join();
  other.join();
  CHECK(loudest <= 1);
  CHECK(difference(out, rendered("dancer", {.rate_hz = 48000}, 9000), 0, 2) < 1e-5F);
}

TEST_CASE("A project opens with the same picture, and one of version 1 for ever", "[plugin]") {
  const TempDir folder;
  ClapHost first, second;
  first.load_project(project_of(lively, true));
  first.play(0, 30000,
             {.midi = {{0, {0xb1, 16, 100}}},
              .changes = {{9, "Bone 1 phi", 0.25}, {9, "Camera zoom", -0.3}}});
  const std::string state = first.save();
  REQUIRE(second.load(state));
  CHECK(second.save() == state);
  CHECK(second.value("Bone 1 phi") == 0.25);
  CHECK(difference(first.play(0, 4000), second.play(0, 4000), 1000, 3) < 1e-6F);

  // Its slots are swapped, its learned knob has been turned, and it has a scope with half the gain.
  ClapHost old;
  old.load_project(read_file(ANIMAC_SOURCE_DIR "/tests/hosts/plugin/version-1.toml"));
  const InstrumentOptions options{
      .rate_hz = 48000,
      .channels = "x,y,z",
      .scope = folder.write("scope.toml", "[x]\ngain = 0.5\n"),
      .settings = {"bone.hand.phi=80", "camera.zoom=0.5", "camera.pitch=10"}};
  CHECK(difference(old.play(0, 4000, {.changes = {{0, "Bone 1 phi", 10}}}),
                   rendered(folder.write("rig.toml", two_bones), options, 4000), 0, 3) == 0);

  // Automation is stored by these.
  std::string list;
  for (std::size_t i = 0; i < 387; ++i) {
    const HostParameter& parameter = host_parameters()[i];
    list += fmt::format("{} {} {}\n", parameter.symbol, parameter.low, parameter.high);
  }
  CHECK(hash_of(list) == 0xa6f5194e);
}

TEST_CASE("Damaged state leaves a picture, and what cannot be read is not lost", "[plugin]") {
  ClapHost host;
  host.load_project(project_of(lively + tails));
  host.play(0, 2000, {.midi = {{0, {0xb0, 17, 0}}}});
  const std::string good = host.save();
  std::minstd_rand random(1);
  for (int i = 0; i < 24; ++i) {
    std::string state = good;
    const std::size_t at = random() % (i % 3 == 0 ? state.size() : state.find("__dpf_state_end"));
    if (i % 4 == 0) state.resize(at);
    if (i % 4 == 1) state[at] = static_cast<char>(random());
    if (i % 4 == 2) state.insert(state.find_first_of("0123456789", at / 2), "9e30");
    if (i % 4 == 3) state.erase(at, 7);
    host.load(state);
    const float reach = peak(host.play({}, 2000)[0]);
    CHECK((reach > 0 && reach <= 1));
  }
  const std::string newer = "version = 2\nsomething = 'new'\n";
  host.load_project(newer);
  host.activate(44100);
  CHECK(host.save_project() == newer);
}

TEST_CASE("Missing or damaged artwork is named, the rest is kept, and it can be found again",
          "[plugin]") {
  const TempDir folder;
  plugin_settings();
  const std::string rig =
      two_bones + "[[bone]]\nname = 'prop'\nlength = 0.5\nart = 'art/prop.obj'\n";
  folder.write("caf\xe9 100%/art/prop.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  PluginCore before(48000), after(48000);
  before.open_rig(folder.write("caf\xe9 100%/rig.toml", rig));
  after.restore(before.save());
  CHECK(after.view().trouble.empty());

  std::filesystem::rename(folder / "caf\xe9 100%", folder / "moved");
  std::filesystem::remove(folder / "moved/rig.toml");
  after.restore(before.save());
  CHECK_THAT(after.view().trouble, Contains("art/prop.obj"));
  CHECK(value_in(after, "bone.hand.phi") == 70);
  CHECK(after.save() == before.save());
  after.find_artwork(folder / "moved/art/prop.obj");
  CHECK(after.view().trouble.empty());
}

TEST_CASE("Artwork opens as the rig that `animac import` would make, and no file is written",
          "[plugin]") {
  const TempDir folder;
  plugin_settings();
  folder.write("flat.ply", triangle_ply);
  folder.write("logo.svg", "<svg xmlns='http://www.w3.org/2000/svg'><circle r='9'/></svg>");
  PluginCore core(48000), reopened(48000);
  for (const std::string name : {"logo.svg", "flat.ply"}) {
    core.open_rig(folder / name);
    reopened.restore(core.save());
    CHECK(reopened.view().trouble.empty());
    CHECK(folder.names().size() == 2);
    import_rig({.file = folder / name, .output = folder / "rig.toml"});
    CHECK(reopened.view().project->rig.text == read_file(folder / "rig.toml"));
    std::filesystem::remove(folder / "rig.toml");
  }
  CHECK_THROWS_WITH(core.open_rig(folder.write("bad.glb", "glTF")), Contains("bad.glb"));
  CHECK(core.view().project->rig.name == "flat");
}

TEST_CASE("A video plays, and leaves the host's signals as they were", "[plugin]") {
  if (find_executables("ffmpeg").empty()) return void(std::puts("SKIPPED: it needs ffmpeg"));
  const TempDir folder;
  plugin_settings();
  const std::string white = "FRAME\n" + std::string(16, '\xeb');
  const std::string film =
      folder.write("film.y4m", "YUV4MPEG2 W4 H4 F25:1 Ip A1:1 Cmono\n" + white + white);
  const auto handler = std::signal(SIGCHLD, SIG_IGN);
  {
    PluginCore core(48000);
    core.open_rig(film);
    core.set_z(true);
    std::vector<float> z(2000);
    core.process({.out = {nullptr, nullptr, z.data()}, .samples = z.size()});
    CHECK(peak(z) > 0.1F);
    CHECK(core.view().trouble.empty());
  }
  CHECK(std::signal(SIGCHLD, handler) == SIG_IGN);
}

// The stand-in for the decoder dies as one would of a file that crashes it.
TEST_CASE("A lone copy of the plug-in has its rigs, and outlives its decoder", "[plugin]") {
  namespace fs = std::filesystem;
  const TempDir folder;
  fs::copy_file(ANIMAC_CLAP, folder / "animac.clap");
  folder.write("animac-decode", "#!/bin/sh\necho \"$2\" >> \"$0.log\"\nkill -KILL $$\n");
  fs::permissions(folder / "animac-decode", fs::perms::owner_all);
  folder.write("a.ply", triangle_ply);
  fs::copy_file(ANIMAC_SOURCE_DIR "/rigs/art/title.png", folder / "b.png");
  folder.write("c.svg",
               "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'><circle r='1'/></svg>");
  const std::string project =
      project_of(two_bones +
                     "[[bone]]\nname = 'a'\nlength = 0.5\nart = 'a.ply'\n[[bone]]\nname = "
                     "'b'\nlength = 0.5\nraster = 'b.png'\n"
                     "[[bone]]\nname = 'c'\nlength = 0.5\nart = 'c.svg'\n",
                 false, folder.path().string());

  ClapHost lone(48000, folder / "animac.clap"), whole;
  CHECK(difference(lone.play(0, 2000), whole.play(0, 2000)) == 0);
  const auto handler = std::signal(SIGCHLD, SIG_IGN);  // as some hosts have it
  for (ClapHost* host : {&lone, &whole}) host->load_project(project);
  CHECK(std::signal(SIGCHLD, handler) == SIG_IGN);
  CHECK_THAT(read_file(folder / "animac-decode.log"),
             Contains("a.ply") && Contains("b.png") && Contains("c.svg"));
  const Channels out = lone.play(0, 2000);
  CHECK(peak(out[0]) > 0.1F);
  const Channels all = whole.play(0, 2000);
  CHECK(difference(out, all) > 0.1F);
  whole.load_project(project_of(two_bones));
  CHECK(difference(all, whole.play(0, 2000)) > 0.1F);
}

TEST_CASE("Automation stays with a name through edits and changes of rig", "[plugin]") {
  const TempDir folder;
  plugin_settings();
  const auto bone = [](const char* name) {
    return fmt::format("[[bone]]\nname = '{}'\nlength = 0.2\n", name);
  };
  PluginCore core(48000);
  core.restore(project_of(bone("a") + bone("b")));
  core.values().set(index_of("bone_1_phi"), 10);
  core.values().set(index_of("bone_2_phi"), 20);
  core.edit_rig(bone("new") + bone("b") + bone("other"));
  CHECK(value_in(core, "bone.new.phi") + value_in(core, "bone.other.phi") == 0);
  core.edit_rig(bone("new") + bone("renamed") + bone("other"));
  CHECK(value_in(core, "bone.renamed.phi") == 20);
  core.open_rig(folder.write("next.toml", bone("renamed") + bone("first")));
  CHECK(value_in(core, "bone.renamed.phi") == 20);
  CHECK(value_in(core, "bone.first.phi") == 10);

  // A host that ramps, as VST3's do.
  HostValues values;
  values.schedule(index_of("camera_yaw"), 99, 50, true);
  values.schedule(index_of("camera_yaw"), 199, 0, true);
  AutomationTrack track;
  track.add(values, 200, 1000, 1);
  values.end_block();
  values.set(index_of("camera_yaw"), 7);
  track.add(values, 200, 1200, 1);
  track.move_to(1049);
  CHECK(track.for_frame()[index_of("camera_yaw")] == 25);
  track.move_to(1179);
  CHECK(track.for_frame()[index_of("camera_yaw")] == 10);
}

TEST_CASE("Learned knobs, scenes and edits go in the project, and in no file of the user's",
          "[plugin]") {
  const TempDir folder;
  plugin_settings().write("animac/setup.toml", "channels = 'x,y,z'\nscope = 'vectrex'\n");
  const std::string rig = two_bones +
                          "[[control]]\ncc = 1\naction = 'store'\nnumber = 1\n"
                          "[[control]]\ncc = 2\naction = 'scene'\nnumber = 1\n[morph]\ntime = 0\n";
  PluginCore core(48000);
  std::filesystem::remove(plugin_settings() / "animac/setup.toml");
  CHECK((core.view().project->has_z && core.view().project->scope.name == "vectrex"));
  core.open_rig(folder.write("rig.toml", rig));
  const auto send = [](PluginCore& to, std::uint8_t cc, std::uint8_t position) {
    const HostMidi midi{0, {0xb0, cc, position}};
    to.process({.samples = 20000, .midi = {&midi, 1}});
  };
  REQUIRE(core.learn("camera.zoom"));
  for (const std::uint8_t position : {10, 20, 30}) send(core, 74, position);
  REQUIRE(eventually([&] { return core.view().learning.empty(); }));
  CHECK(value_in(core, "camera.zoom") == 1);
  send(core, 74, 127);
  send(core, 1, 127);
  send(core, 74, 32);
  core.edit_rig(rig + "[camera]\nroll = 5\n");

  PluginCore opened(48000);
  opened.restore(core.save());
  CHECK(value_in(opened, "camera.roll") == 5);
  CHECK(value_in(opened, "camera.zoom") == Approx(0.5));
  send(opened, 2, 127);
  CHECK(value_in(opened, "camera.zoom") == Approx(2));
  CHECK((folder.names() == std::vector<std::string>{"rig.toml"} &&
         read_file(folder / "rig.toml") == rig));
  CHECK(opened.export_rig() != opened.export_rig());

  const PluginCore::View view = opened.view();
  for (const Control& control : view.instance->program().controls) opened.unlearn(control);
  send(opened, 74, 0);
  CHECK(value_in(opened, "camera.zoom") == Approx(2));
}

}  // namespace animac::test
