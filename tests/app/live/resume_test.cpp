// Resuming a show, and a show that has run for a week.

#include <csignal>
#include <numbers>

#include "app/files/load_program.hpp"
#include "app/live/live_app.hpp"
#include "app/live/player.hpp"
#include "app/live/saved_show.hpp"
#include "media/input_file.hpp"
#include "media/wav_file.hpp"

using namespace animac;
using namespace animac::test;
using Catch::Contains;

namespace {

constexpr double week_s = 7 * 24 * 3600;

// A processor, with the test acting as its threads.
class SavingProcessor {
 public:
  explicit SavingProcessor(const Program& program, const ProcessorState& state = {})
      : engine_(program, {48000}, 0, {}, state) {}

  void send(const Action& action) {
    sender_.push(Event{engine_.now(), action, engine_.instance()->generation()});
  }
  void reload(const Program& program) { engine_.offer(program, ProgramChangeKind::edit); }

  Frame play_until(double time_s) {
    for (std::vector<float> out(3000); engine_.instance()->latest_frame().start_s < time_s - 1e-6;)
      engine_.process(out);
    return engine_.instance()->latest_frame();
  }

  // After a round trip through its file.
  ProcessorState saved_state() {
    return read_saved_show(TomlFile(to_toml({.state = engine_.save()}), "saved")).state;
  }

 private:
  Processor engine_;
  EventQueue& sender_ = engine_.add_sender();
};

// The first bone swings by an oscillator, the second by keys, and the third to the beat.
const std::string lively =
    bones(3) +
    "[[oscillator]]\ntarget = 'bone.b1.phi'\nrate = 0.37\ndepth = 20\n"
    "[[oscillator]]\ntarget = 'bone.b3.phi'\nbeats = 3\ndepth = 20\n"
    "[keys]\nloop = true\n"
    "[[key]]\ntime = 0\nset = { 'bone.b2.phi' = 0 }\n[[key]]\ntime = 9\nset = { 'bone.b2.phi' = 45 "
    "}\n"
    "[[control]]\ncc = 1\ntarget = ['bone.b1.phi', 'bone.b2.phi']\nadd = true\nrange = [-60, 60]\n"
    "[[control]]\ncc = 2\ntarget = 'bone.b1.r'\nmultiply = true\nrange = [0.5, 2]\n";

void check_alike(const Program& program, const Frame& frame, const Frame& wanted) {
  REQUIRE(frame.start_s == Approx(wanted.start_s));
  for (ParamId id = 0; id < frame.values.size(); ++id) {
    if (frame.values[id] == wanted.values[id]) continue;
    CAPTURE(program.rig.params().path(id));
    CHECK(frame.values[id] == Approx(wanted.values[id]).epsilon(0).margin(1e-4));
  }
}

std::vector<float> beam_in(const std::string& path) {
  WavReader reader(path);
  std::vector<float> samples(reader.frames() * reader.channels());
  reader.read(samples);
  return samples;
}

// `play` on the virtual scope, as its window works it.
class Playing {
 public:
  explicit Playing(PlayRequest request)
      : app({at_48_khz(std::move(request)), true}, [](auto /*warnings*/) {}, {}) {}

  LiveHost& show() { return *app.host(); }
  Frame frame() { return show().frame_of(*show().instance()); }
  void send(const Action& action) { show().send(action, *show().instance()); }
  bool says(const std::string& text) {
    return eventually(
        [&] {
          while (const auto item = show().messages().take()) said_ += item->text + '\n';
          return said_.find(text) != std::string::npos;
        },
        20);
  }
  bool reaches(const std::string& path, double value) {
    return eventually(
        [&] {
          const std::shared_ptr<ProgramInstance> instance = show().instance();
          const std::vector<ParamId> ids = instance->program().rig.params().match(path);
          return !ids.empty() && std::abs(show().frame_of(*instance).values[ids[0]] - value) < 1e-3;
        },
        20);
  }
  // Gives the take's file.
  std::string record(double seconds) {
    send(ControlCommand{CommandType::record});
    REQUIRE(eventually([&] { return frame().recording; }));
    const double end_s = frame().start_s + seconds;
    REQUIRE(eventually([&] { return frame().start_s > end_s; }));
    send(ControlCommand{CommandType::record});
    REQUIRE(eventually([&] { return !show().last_take().empty(); }));
    return show().last_take().string();
  }

  LiveApp app;

 private:
  static PlayRequest at_48_khz(PlayRequest request) {
    setenv("JACK_DEFAULT_SERVER", "animac-test-none", 1);
    request.signal.rate_hz = 48000;
    return request;
  }

  std::string said_;
};

// Six seconds of a rising tone, so that no two places are alike.
std::string write_song(const std::string& path) {
  std::vector<float> samples(std::size_t{6} * 44100);
  for (std::size_t i = 0; i < samples.size(); ++i)
    samples[i] =
        static_cast<float>(0.5 * std::sin(400 * std::pow(1 + static_cast<double>(i) / 44100, 2)));
  WavWriter wav(path, {44100, 1});
  wav.write(samples);
  wav.commit();
  return path;
}

}  // namespace

TEST_CASE(
    "From a saved state a figure moves on as if it had never stopped, and its knobs do not jump") {
  const Program program = program_from(lively);
  SavingProcessor show(program);
  show.send(message(0xb0, 1, 100));
  show.send(message(0xb0, 2, 20));
  show.send(SetValue{param_id("camera.zoom"), 1.5});
  show.send(Nudge{param_id("camera.yaw"), 30});
  show.send(ControlCommand{CommandType::bone, 3});
  show.send(ControlCommand{CommandType::run_keys, 0, -1});
  for (const double tap_s : {0.0, 0.375, 0.75, 1.125}) {
    show.play_until(tap_s);
    show.send(ControlCommand{CommandType::tap});
  }
  show.reload(program);
  show.send(ControlCommand{CommandType::run_keys, 0, 1});
  show.send(ControlCommand{CommandType::blackout});
  show.play_until(2);

  SavingProcessor resumed(program, show.saved_state());
  const Frame frame = resumed.play_until(3);
  check_alike(program, frame, show.play_until(3));
  CHECK(frame.beat_position.bpm == Approx(160).margin(5));
  CHECK(frame.values[param_id("camera.yaw")] == Approx(30));
  CHECK(frame.values[param_id("beam.blackout")] == 1);
  CHECK(frame.selection.bone == 3);
  CHECK(frame.selection.scene == 0);

  for (SavingProcessor* each : {&show, &resumed}) {
    each->send(message(0xb0, 1, 101));
    each->send(message(0xb0, 2, 21));
  }
  check_alike(program, resumed.play_until(4), show.play_until(4));
  SavingProcessor again(program, resumed.saved_state());
  check_alike(program, again.play_until(5), show.play_until(5));
}

TEST_CASE(
    "After a kill, --resume goes on along the tape from any folder, and spares the old take") {
  const TempDir folder;
  const std::vector<std::string> home{"XDG_CONFIG_HOME=" + folder / "home",
                                      "JACK_DEFAULT_SERVER=animac-test-none"};
  const std::string rig =
      folder.write("ramp.toml", one_bone +
                                    "[[key]]\ntime = 0\nset = { 'navel.x' = 0 }\n"
                                    "[[key]]\ntime = 10\nset = { 'navel.x' = 1 }\n");
  REQUIRE(run_animac({"render", rig, "--rate=44100", "--record", folder / "tape.wav"}).status == 0);
  const auto saved_time_s = [&] {
    const std::string path = folder / "home/animac/resume.toml";
    return std::filesystem::exists(path)
               ? read_saved_show(read_toml(path)).state.timeline.at("transport").at(0) /
                     flicks_per_s
               : 0;
  };
  {
    const Process show(
        {"sh", "-c", "cd \"$0\" && exec \"$@\"", folder.path().string(), animac_path(), "play",
         "--headless", "--rate=48000", "--tape=tape.wav", "--start=4", "--speed=0.5",
         "--channels=x,y,z,navel.x", "--record-beam=beam.wav", "--overwrite"},
        home);
    REQUIRE(eventually([&] { return saved_time_s() > 4.2; }));
  }
  const double killed_s = saved_time_s();
  const std::string before = read_file(folder / "beam.wav");

  const ProcessResult outcome = run_animac({"play", "--resume", "--seconds=0.3"}, home);
  CAPTURE(outcome.out, outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK((read_file(folder / "beam.wav") == before));
  const std::vector<float> beam = beam_in(folder / "beam-2.wav");
  CHECK(10 * beam.at(4 * 12000 + 3) == Approx(killed_s + 0.5 * 0.25).margin(0.04));
}

TEST_CASE("A stored resume file of either form goes on from its pose, its beat and its time") {
  const std::string form = GENERATE("hands", "state");
  const std::string path = ANIMAC_SOURCE_DIR "/tests/app/live/resume_" + form + ".toml";
  const SavedShow show = read_saved_show(read_toml(path));
  SavingProcessor resumed(program_from(lively), show.state);
  const Frame frame = resumed.play_until(602);
  CHECK(frame.values[param_id("navel.x")] == 0.25F);
  CHECK(frame.beat_position.bpm == Approx(90));
  CHECK(frame.beat_position.beats == Approx(1200 + 2 * 1.5).margin(0.3));
  CHECK(frame.key_time == Approx(602 - 66 * 9).margin(0.03));

  const TempDir folder;
  folder.write("animac/resume.toml", read_file(path));
  const ProcessResult outcome = run_animac(
      {"play", "--resume", "--seconds=0.1", "--channels=x,y,z,navel.x", "--record-beam",
       folder / "beam.wav"},
      {"XDG_CONFIG_HOME=" + folder.path().string(), "JACK_DEFAULT_SERVER=animac-test-none"});
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK(beam_in(folder / "beam.wav").at(4 * 4000 + 3) == Approx(0.25));
}

TEST_CASE("The old form's offsets, stopped keys, transport and arming are carried over") {
  const TempDir folder;
  const std::string rig = folder.write("rig.toml", lively);
  const std::string text = R"(folder = "/"
rig = "stick"
flags = ["--start=2"]
hand = [{path = "bone.b2.phi", add = 10}]
place = {bank = 1, bone = 3, scene = 0, beats = 7, beats_run = false, key_time = 9, keys_run = false, recording = true}
)";
  const SavedShow show = read_saved_show(TomlFile(text, "old"));
  const Frame frame = SavingProcessor(program_from(lively), show.state).play_until(3);
  CHECK(frame.values[param_id("bone.*.phi", 1)] == Approx(45 + 10));
  CHECK(frame.beat_position.beats == 7);
  CHECK(frame.selection.bone == 3);
  CHECK(show.was_recording);

  REQUIRE(
      run_animac({"render", rig, "--rate=44100", "--seconds=3", "--record", folder / "tape.wav"})
          .status == 0);
  PlayRequest request{.signal = {.start_s = 2}};
  request.tape.program.tape = {folder / "tape.wav"};
  request.state =
      read_saved_show(
          TomlFile(text + "tape = {time = 2, speed = 0.5, rolling = false, looping = true, "
                          "loop_from = 1, loop_to = 2.5, touch = true, camera_armed = true, armed "
                          "= ['b2']}",
                   "old"))
          .state;
  const Frame taped = Playing(request).frame();
  CHECK(taped.tape.time_s == Approx(2).margin(0.03));
  CHECK(taped.tape.speed == 0.5);
  CHECK(taped.tape.loop_from_s == 1);
  CHECK(taped.tape.loop_to_s == 2.5);
  CHECK((taped.tape.looping && !taped.tape.rolling && taped.tape.touch && taped.tape.camera_armed));
  CHECK(taped.armed == std::vector<std::uint8_t>{0, 1, 0});
}

TEST_CASE("A draft of a new creature is still new when it is resumed") {
  const SavedShow show{.draft = RigDraft{"rig.toml", one_bone, true}};
  CHECK(read_saved_show(TomlFile(to_toml(show), "saved")).draft == show.draft);
}

TEST_CASE("A show whose tape has become unreadable is resumed without it") {
  const TempDir folder;
  const std::vector<std::string> home{"XDG_CONFIG_HOME=" + folder / "home",
                                      "JACK_DEFAULT_SERVER=animac-test-none"};
  const std::string tape = folder / "tape.wav";
  REQUIRE(run_animac({"render", "stick", "--rate=44100", "--seconds=1", "--record", tape}).status ==
          0);
  REQUIRE(run_animac(
              {"play", "--tape", tape, "--loop=:", "--headless", "--rate=48000", "--seconds=0.05"},
              home)
              .status == 0);
  GENERATE(true, false) ? void(folder.write("tape.wav", "[["))
                        : void(std::filesystem::remove(tape));
  const ProcessResult resumed = run_animac({"play", "--resume", "--seconds=0.05"}, home);
  CHECK(resumed.status == 0);
  CHECK_THAT(resumed.err, Contains("tape.wav") && Contains("without it"));
}

TEST_CASE("A new set-up keeps the pose, the knobs' positions and the time") {
  const TempDir folder;
  PlayRequest request{.signal = {.start_s = 60}};
  request.tape.program.rig = folder.write(
      "rig.toml",
      one_bone + "[[control]]\ncc = 1\ntarget = 'bone.arm.phi'\nadd = true\nrange = [0, 128]\n");
  Playing playing(request);
  LiveConfig config = playing.app.config();
  playing.send(message(0xb0, 1, 20));
  REQUIRE(playing.reaches("bone.arm.phi", 30 + 20));
  config.play.signal.scope = "vectrex";
  config.play.signal.rate_hz = GENERATE(48000, 44100);
  playing.app.change(config);
  CHECK(playing.show().setup().rate_hz == config.play.signal.rate_hz);
  CHECK(playing.frame().values[param_id("bone.*.phi", 0)] == Approx(30 + 20).margin(1e-3));
  CHECK(playing.frame().start_s >= 60);
  playing.send(message(0xb0, 1, 25));
  CHECK(playing.reaches("bone.arm.phi", 30 + 25));
}

TEST_CASE(
    "While the processor is stopped the dark beam keeps moving, and then the figure is back") {
  Processor processor(program_from(one_bone), {48000, parse_routing(GENERATE("x,y,z", "x,y"))});
  RenderAhead ahead(processor, [] { return 0.0; });
  ahead.set_lead(GENERATE(0.0, 0.015));
  PausableOutput output(ahead, ahead, nullptr);
  const auto width = static_cast<std::size_t>(output.channels());
  std::vector<float> out(1111 * width);
  const auto range_of = [&](std::size_t channel) {
    Range range{out[channel], out[channel]};
    for (std::size_t i = channel; i < out.size(); i += width)
      range = {std::min(range.min, out[i]), std::max(range.max, out[i])};
    return range;
  };
  output.process(out);
  output.pause();
  for (int block = 0; block < 9; ++block) output.process(out);
  REQUIRE(output.is_paused());
  const std::int64_t stopped_at = processor.now();
  output.process(out);
  CHECK(processor.now() == stopped_at);
  CHECK(range_of(0).max - range_of(0).min > 0.2);
  CHECK(range_of(1).max - range_of(1).min > 0.2);
  if (width == 3) CHECK(range_of(2).max <= 0);

  processor.restart(program_from(one_bone), 0, {});
  ahead.reset();
  output.resume(ahead);
  for (int block = 0; block < 2; ++block) output.process(out);
  CHECK(ahead.now() == stopped_at + std::int64_t{2} * 1111);
  if (width == 3) CHECK(range_of(2).max > 0.1);
}

TEST_CASE("A knob that is learned during a take plays in its overdub") {
  const TempDir folder;
  PlayRequest request{.learn = {"bone.arm.r"}};
  request.tape = {.program = {folder.write("rig.toml", one_bone)},
                  .record = folder / "takes/a.wav"};
  std::filesystem::create_directory(folder / "takes");
  const auto sweep = [](Playing& playing) {
    for (int position = 127; position >= 0; --position) playing.send(message(0xb0, 70, position));
  };
  {
    Playing take(request);
    REQUIRE(take.says("recording to"));
    REQUIRE(eventually([&] {
      sweep(take);
      return !take.show().midi_learn().waiting();
    }));
    take.send(SetValue{param_id("bone.*.r", 0), 0.1F});
  }
  PlayRequest again;
  again.tape = {.program = {.tape = {folder / "takes/a.wav"}, .arm = {"arm"}}};
  Playing overdub(again);
  REQUIRE(overdub.reaches("bone.arm.r", 0.1));
  sweep(overdub);
  CHECK(overdub.reaches("bone.arm.r", 0));
  overdub.send(ControlCommand{CommandType::store, 1});
  CHECK(
      overdub.says("stored scene 1 in " + (canonical(folder.path()) / "rig.scenes.toml").string()));

  // As on another machine.
  again.tape.program.use_sidecars = true;
  std::filesystem::remove(folder / "rig.learned.toml");
  CHECK(load_program(again.tape.program).warnings.empty());  // the default map moves the arm
  again.tape.program.arm = {"navel.z"};
  const std::vector<Diagnostic> warnings = load_program(again.tape.program).warnings;
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(Error(warnings).what(), Catch::Contains("rig.learned.toml"));
}

TEST_CASE("A take from the middle of a song keeps its place and its length in an overdub") {
  const TempDir folder;
  PlayRequest request{.signal = {.start_s = 3.4},
                      .backing = {.sound = write_song(folder / "song.wav")}};
  request.tape = {
      .program = {folder.write("rig.toml", one_bone)}, .record = folder / "a.wav", .standby = true};
  Playing playing(request);
  CHECK(playing.says("song.wav has no output"));
  const std::string take = playing.record(0.3);
  playing.app.open_file(take);
  playing.send(ControlCommand{CommandType::rewind});
  playing.send(ControlCommand{CommandType::play, 0, 1});
  playing.send(ControlCommand{CommandType::record});
  REQUIRE(playing.says("recording to " + folder / "a-2.wav"));
  playing.app.eject();
  CHECK(playing.says("in " + folder / "a-2.wav"));
  CHECK(playing.app.plan().backing.sound == folder / "song.wav");

  const auto heard = [&](std::vector<std::string> words) {
    const TempDir out;
    words.insert(words.begin(),
                 {"render", "--rate=48000", "--channels=sound", "-o", out / "s.wav"});
    REQUIRE(run_animac(words).status == 0);
    return beam_in(out / "s.wav");
  };
  const std::vector<float> original = heard({"--tape", take});
  CHECK((heard({"--tape", folder / "a-2.wav"}) == original));
  const std::vector<float> with_song = heard({"--tape", take, "--sound", folder / "song.wav"});
  for (std::size_t i = 4800; i < 9600; i += 100)
    CHECK(with_song.at(i) == Approx(original.at(i)).margin(1e-3));
}

TEST_CASE("A take of a show's second piece plays on that piece, which stays after Eject") {
  const TempDir folder;
  folder.write("arm.toml", one_bone);
  write_song(folder / "song.wav");
  PlayRequest request;
  request.tape = {
      .program = {folder.write("tonight.toml",
                               "sound = 'song.wav'\nrig = [{file = 'vase'}, {file = 'arm.toml'}]")},
      .record = folder / "a.wav",
      .standby = true};
  {
    Playing first(request);
    first.send(ControlCommand{CommandType::next_rig});
    REQUIRE(first.reaches("bone.arm.phi", 30));
    request.tape.program.tape = {first.record(0.1)};
    first.send(ControlCommand{CommandType::previous_rig});
    REQUIRE(first.says("rig 1 of 2"));
    first.app.open_file(folder / "a.wav");
    CHECK(first.show().programs().status().entry == 1);
  }
  request.tape.record.reset();
  Playing again(request);
  CHECK(again.show().programs().status().entry == 1);
  CHECK_FALSE(again.app.plan().backing.sound);
  again.app.eject();
  CHECK(again.show().programs().status().entry == 1);
  CHECK(again.app.plan().backing.sound == folder / "song.wav");
}

TEST_CASE("A rig that breaks during a show plays its last good version until it is fixed") {
  const TempDir folder;
  folder.write("arm.toml", one_bone);
  PlayRequest request;
  request.tape.program.rig =
      folder.write("tonight.toml", "rig = [{file = 'vase'}, {file = 'arm.toml'}]");
  Playing playing(request);
  folder.write("arm.toml", one_bone + "art = 'lost.svg'\n");
  playing.send(ControlCommand{CommandType::next_rig});
  CHECK(playing.reaches("bone.arm.phi", 30));
  CHECK(playing.says("arm.toml:6"));
  folder.write("arm.toml", one_bone + "twist = 5\n");
  CHECK(playing.reaches("bone.arm.twist", 5));
}

TEST_CASE("A show is resumed as it was last good, whichever of its files has been broken or lost",
          "[slow]") {
  const TempDir folder;
  const std::vector<std::string> home{"XDG_CONFIG_HOME=" + folder / "home",
                                      "JACK_DEFAULT_SERVER=animac-test-none"};
  const std::map<std::string, std::string> files{
      {"part.toml", bones(1)},
      {"line.svg",
       "<svg xmlns='http://www.w3.org/2000/svg'><path d='M0 0L9 9' stroke='red'/></svg>"},
      {"rig.toml",
       "[navel]\nx = 0.25\n" + one_bone + "art = 'line.svg'\n[[use]]\nfile = 'part.toml'\n"},
      {"map.toml", "[[control]]\ncc = 1\ntarget = 'camera.zoom'\n"},
      {"scope.toml", "[x]\ngain = 0.5\n"},
      {"moves.adl",
       "rigscene { filename \"rig.toml\"; arm { phi { change { linear { endvalue 9; endtime 4; } } "
       "} } }"},
      {"home/animac/setup.toml", "rate = 48000\n"},
      {"tonight.toml",
       "maps = ['map.toml']\nscope = 'scope.toml'\nsound = 'song.wav'\n[[rig]]\nfile = "
       "'rig.toml'\n"}};
  for (const auto& [name, text] : files) folder.write(name, text);
  write_song(folder / "song.wav");
  const ProcessResult first =
      run_animac({"play", folder / "tonight.toml", "--script", folder / "moves.adl", "--headless",
                  "--seconds=0.05", "--channels=x,y,z,navel.x"},
                 home);
  CAPTURE(first.err);
  REQUIRE(first.status == 0);
  CHECK_THAT(run_animac({"check", folder / "tonight.toml"}).err, Contains("no output"));
  REQUIRE(run_animac({"play", "stick", "--headless", "--seconds=0"}, home).status == 0);

  const std::string broken =
      GENERATE("part.toml", "line.svg", "rig.toml", "map.toml", "scope.toml", "moves.adl",
               "home/animac/setup.toml", "tonight.toml", "song.wav");
  folder.write(broken, "[[");
  if (broken == "map.toml") std::filesystem::remove(folder / broken);
  const ProcessResult resumed = run_animac(
      {"play", "tonight.toml", "--resume", "--seconds=0.1", "--record-beam", folder / "beam.wav"},
      home);
  CAPTURE(broken, resumed.err);
  REQUIRE(resumed.status == 0);
  CHECK_THAT(resumed.err, Contains(broken + ':'));
  CHECK(beam_in(folder / "beam.wav").at(4 * 4000 + 3) == Approx(0.25));
}

TEST_CASE("Channels that would burn a line are refused before a card is opened") {
  const ProcessResult outcome =
      run_animac({"play", "--device=none", "--headless", "--channels=x,z"});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains("lack x or y"));
}

TEST_CASE("A saved show that is missing, cut short, newer or mangled is refused by name") {
  const TempDir folder;
  const std::vector<std::string> home{"XDG_CONFIG_HOME=" + folder.path().string()};
  const auto refusal = [&](const std::string& text) {
    if (!text.empty()) folder.write("animac/resume.toml", text);
    const ProcessResult outcome =
        run_animac({"play", "--resume", "--headless", "--seconds=0"}, home);
    CHECK(outcome.status == 1);
    return outcome.err;
  };
  const SavedShow show{.folder = folder.path(), .rig = "stick"};
  const std::string whole = to_toml(show);
  const auto changed = [&](const std::string& from, const std::string& to) {
    return std::string(whole).replace(whole.find(from), from.size(), to);
  };

  CHECK_THAT(refusal(""), Contains("resume.toml: there is no show to resume"));
  CHECK_THAT(refusal(whole.substr(0, whole.find("[take]"))),
             Contains("resume.toml:") && Contains("take") && Contains("without --resume"));
  CHECK_THAT(refusal(changed("format = 1", "format = 2")), Contains("resume.toml:2:"));
  CHECK_THAT(refusal(changed("[timeline]", "[timeline]\nclock = [nan]")), Contains("resume.toml:"));
  CHECK_THAT(refusal(changed("flags = []", "flags = ['--rate=7']")),
             Contains("resume.toml: --rate cannot be"));
  CHECK_THAT(refusal(to_toml({.folder = folder / "gone", .rig = "stick"})),
             Contains("gone: the show's folder cannot be entered"));
  folder.write("animac/resume.toml", whole);
  CHECK(run_animac({"play", "dancer", "--resume"}, home).status == 2);
}

TEST_CASE("The computer is kept awake for as long as a show lasts, even one that is killed") {
  const TempDir folder;
  const std::string helper = "#!/bin/sh\necho \"$@\" > '" + folder / "asked" +
                             "'\nwhile [ \"${1#-}\" != \"$1\" ]; do shift; done\n\"$@\"\necho > '" +
                             folder / "released" + "'\n";
  for (const char* name : {"systemd-inhibit", "caffeinate"})
    std::filesystem::permissions(folder.write(name, helper), std::filesystem::perms::owner_all);
  Process show({animac_path(), "play", "stick", "--headless", "--rate=48000"},
               {"PATH=" + folder.path().string() + ":/bin:/usr/bin",
                "JACK_DEFAULT_SERVER=animac-test-none"});
  REQUIRE(eventually([&] { return show.out().find("playing on") != std::string::npos; }));
  REQUIRE(eventually([&] {
    return std::filesystem::exists(folder / "asked") && !read_file(folder / "asked").empty();
  }));
  CHECK_THAT(read_file(folder / "asked"), Contains("--what=idle:sleep") || Contains("-dis"));
  CHECK_FALSE(std::filesystem::exists(folder / "released"));
  show.signal(SIGKILL);
  CHECK(eventually([&] { return std::filesystem::exists(folder / "released"); }));
}

// Every animation here repeats in 4 s, and so a whole number of times in a week.
TEST_CASE("A week into a show, the samples are those of its first seconds") {
  const TempDir folder;
  folder.write("wave.bvh",
               "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
               "JOINT chest\n{\nOFFSET 0 1 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
               "End Site\n{\nOFFSET 0 1 0\n}\n}\n}\nMOTION\nFrames: 3\nFrame Time: 0.5\n"
               "0 0 0 20 0 0\n0 0 0 60 0 0\n0 0 0 20 0 0\n");
  const auto [name, moves, script] = GENERATE(table<std::string, std::string, std::string>(
      {{"an oscillator", "[[oscillator]]\ntarget = 'bone.arm.phi'\nrate = 0.75\ndepth = 40\n", ""},
       {"the tempo",
        "[tempo]\nbpm = 135\n[[oscillator]]\ntarget = 'bone.arm.phi'\nbeats = 3\ndepth = 40\n", ""},
       {"a spin",
        "[[oscillator]]\ntarget = 'camera.yaw'\nshape = 'saw'\nrate = 0.25\ndepth = 180\n", ""},
       {"keys",
        "[keys]\nloop = true\n[[key]]\ntime = 0\nset = { 'bone.arm.phi' = 0 }\n"
        "[[key]]\ntime = 4\nset = { 'bone.arm.phi' = 360 }\n",
        ""},
       {"a clip",
        "[[clip]]\nname = 'c'\nfile = 'wave.bvh'\nbeats = 4\nmap = { arm = 'chest_end' }\n", ""},
       {"a script", "",
        "rigscene { filename \"rig.toml\"; repeat true;\n"
        "arm { phi { change { linear { endvalue 170; endtime 4; } } } } }"}}));
  CAPTURE(name);
  ProgramRequest request{folder.write("rig.toml", one_bone + moves)};
  if (!script.empty()) request.script = folder.write("moves.adl", script);
  const Program program = load_program(request).program;
  const auto samples_from = [&](double start_s) {
    Processor engine(program, {44100}, start_s);  // at which a frame is no whole number of samples
    std::vector<float> out(std::size_t{3} * 44100 / 2);
    engine.process(out);
    return out;
  };
  const auto greatest_gap = [](const std::vector<float>& a, const std::vector<float>& b) {
    float gap = 0;
    for (std::size_t i = 0; i < a.size(); ++i) gap = std::max(gap, std::abs(a[i] - b[i]));
    return gap;
  };
  const std::vector<float> early = samples_from(0.25);
  CHECK(greatest_gap(early, samples_from(week_s + 0.25)) < 1e-5);
  CHECK(greatest_gap(early, samples_from(week_s + 0.25 + 1.0 / 12)) > 1e-2);
}

TEST_CASE("A week into a show, waves of awkward rates are still where the maths has them") {
  const Program program =
      program_from(bones(2) +
                   "[clock]\nrefresh = 47.3\n[tempo]\nbpm = 133.3\n"
                   "[[oscillator]]\ntarget = 'bone.b1.phi'\nrate = 1.37\ndepth = 90\n"
                   "[[oscillator]]\ntarget = 'bone.b2.phi'\nbeats = 0.7\ndepth = 90\n");
  const auto swing = [](long double cycles) {
    return static_cast<double>(90 * std::sin(2 * std::numbers::pi_v<long double> * cycles));
  };
  Animator animator(program);
  animator.seek(GENERATE(0.0, +week_s));
  for (int i = 0; i < 48; ++i, animator.advance()) {
    const Frame& frame = animator.frame();
    const long double time_s = static_cast<long double>(frame.number) / 47.3F;
    CHECK(frame.values[param_id("bone.*.phi", 0)] ==
          Approx(swing(time_s * 1.37F)).epsilon(0).margin(2e-5));
    CHECK(frame.values[param_id("bone.*.phi", 1)] ==
          Approx(swing(time_s * 133.3F / 60 / 0.7F)).epsilon(0).margin(2e-5));
  }
}
