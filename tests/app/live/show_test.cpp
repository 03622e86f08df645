// The code around the engine during a show, with the test acting as the audio thread.

#include <thread>

#include "app/edit/knob_guess.hpp"
#include "app/files/load_program.hpp"
#include "app/live/input/midi_learn.hpp"
#include "app/live/input/osc_dispatcher.hpp"
#include "app/live/player.hpp"

using namespace animac;
using namespace animac::test;
using Catch::Contains;

namespace {

class ShowFixture {
 public:
  explicit ShowFixture(const ProgramRequest& request)
      : engine(load_program(request).program, {48000}, 0, {.notifications = &notifications}),
        programs(request, load_program(request), shared, messages) {}

  std::vector<float> play(int frames) {
    std::vector<float> out(std::size_t{3000} * frames);
    engine.process(out);
    return out;
  }
  void send(const Action& action) {
    events.push(Event{engine.now(), action, engine.instance()->generation()});
  }

  double settled(const std::string& path) {
    play(60);
    const std::shared_ptr<ProgramInstance> instance = engine.instance();
    return instance->latest_frame().values[instance->program().rig.params().match(path).at(0)];
  }

  std::string take_messages() {
    std::string all;
    while (const auto item = messages.take()) all += item->text + '\n';
    return all;
  }

  void poll_files() {
    for (int look = 0; look < 2; ++look) programs.reload_if_saved();
  }

  Queue<Notification> notifications{4096};
  MessageQueue messages;
  Processor engine;
  SharedProcessor shared{engine};
  ProgramManager programs;
  EventQueue& events = engine.add_sender();
};

const std::string swaying =
    "[[oscillator]]\nname = 'o'\ntarget = 'camera.roll'\nrate = 0.37\ndepth = 20\n";

void learn(ShowFixture& show, const std::string& learn_target,
           const std::vector<MidiMessage>& moves) {
  MidiLearn midi_learn(show.shared, show.programs, show.messages);
  midi_learn.set_targets({learn_target});
  midi_learn.service();
  show.play(1);
  for (const MidiMessage& move : moves) show.send(move);
  show.play(1);
  for (Notification notification; show.notifications.pop({&notification, 1}) == 1;)
    midi_learn.receive(std::get<ControlInput>(notification.payload));
  REQUIRE(eventually([&] {
    midi_learn.service();
    return !midi_learn.waiting();
  }));
  show.play(1);
}

}  // namespace

TEST_CASE("Reloading a rig that has not changed leaves every sample as it was") {
  const TempDir folder;
  const ProgramRequest request{
      folder.write("rig.toml", one_bone + swaying + "[[scene]]\nset.camera.zoom = 0.5\n")};
  ShowFixture steady(request);
  ShowFixture reloaded(request);
  for (int step = 0; step < 30; ++step) {
    for (ShowFixture* show : {&steady, &reloaded}) {
      show->send(message(0xb0, 17, 4 * step));
      if (step == 5) show->send(ControlCommand{CommandType::scene, 1});
      if (step == 9)
        show->send(SetValue{
            show->engine.instance()->program().rig.params().id("oscillator.*.rate", 0), 2});
    }
    reloaded.programs.reload();
    REQUIRE(steady.play(1) == reloaded.play(1));
  }
  CHECK(reloaded.engine.instance()->generation() > 30);
}

TEST_CASE("A saved rig keeps the knobs' values by name, and a broken one leaves the old playing") {
  const TempDir folder;
  const std::string knob =
      "[[control]]\ncc = 1\ntarget = 'bone.arm.phi'\nrange = [0, 100]\nadd = true\n";
  ShowFixture show({folder.write("rig.toml", one_bone + knob)});
  show.send(message(0xb0, 1, 64));
  CHECK(show.settled("bone.arm.phi") == 80);

  const ParamId old_r = param_id("bone.*.r", 0);
  folder.write("rig.toml", bones(2) + one_bone + "theta = 5\n" + knob);
  show.poll_files();
  show.send(SetValue{old_r, 0.25});  // still queued as the rig changes
  CHECK(show.settled("bone.arm.phi") == 80);
  CHECK(show.settled("bone.arm.theta") == 5);
  CHECK(show.settled("bone.arm.r") == 0.25);
  CHECK(show.settled("bone.b1.r") == 0.01F);

  folder.write("rig.toml", one_bone + "lenght = 2\n");
  show.poll_files();
  CHECK_THAT(show.take_messages(), Contains("rig.toml:6:1: "));
  CHECK_THAT(show.programs.status().error, Contains("did you mean \"length\""));
  show.programs.connect_port(2, "Keystep");
  show.send(message(0xb0, 1, 127));
  CHECK(show.settled("bone.arm.phi") == 130);

  folder.write("rig.toml", one_bone);
  show.poll_files();
  CHECK(show.programs.status().error.empty());
}

TEST_CASE("Programs may be offered from one thread as another plays them") {
  const Program program = program_from(one_bone);
  Processor engine(program, {48000});
  std::atomic<bool> done{false};
  std::thread audio([&] {
    for (std::vector<float> out(3000); !done;) engine.process(out);
  });
  std::uint32_t last = 0;
  for (int i = 0; i < 100; ++i) {
    last = engine.offer(program, ProgramChangeKind::edit)->generation();
    CHECK(engine.instance()->latest_frame().values == program.rig.rest());
  }
  CHECK(eventually([&] { return engine.instance()->generation() == last; }));
  done = true;
  audio.join();
}

TEST_CASE("A show steps through its set list with no dark frame, and keeps the tempo") {
  const TempDir folder;
  folder.write("figures/arm.toml", one_bone);
  folder.write("knobs.toml", "[[control]]\ncc = 1\ntarget = 'camera.zoom'\n");
  const std::string path = folder.write("tonight.toml", R"(
    maps = ["knobs.toml"]
    [[rig]]
    file = "figures/arm.toml"
    set = { "bone.arm.phi" = 45 }
    [[rig.scene]]
    set = { "bone.arm.phi" = 90 }
    [[rig]]
    file = "vase")");
  CHECK_THAT(run_animac({"check", path}).out, Contains("a show with 2 rigs"));
  ShowFixture show({path});
  CHECK(show.settled("bone.arm.phi") == 45);
  show.send(ControlCommand{CommandType::scene, 1});
  show.send(message(0xb0, 1, 32));
  show.send(SetValue{param_id("tempo.bpm"), 90});
  CHECK(show.settled("bone.arm.phi") == 90);
  CHECK(show.settled("camera.zoom") == 0.5);

  for (int press = 0; press < 3; ++press) show.programs.handle_command({CommandType::next_rig});
  for (int frame = 0; frame < 4; ++frame) {
    const std::vector<float> out = show.play(1);
    double light = 0;
    for (std::size_t i = 2; i < out.size(); i += 3) light += out[i];
    CHECK(light > 200);
  }
  CHECK(show.programs.status().name == "vase");
  CHECK(show.settled("tempo.bpm") == 90);
  CHECK(show.settled("camera.zoom") != 0.5);

  folder.write("tonight.toml", "[[rig]]\nfile = 'dancer'\n[[rig]]\nfile = 'gone.toml'\n");
  CHECK_THAT(run_animac({"play", path, "--virtual", "--headless"}).err,
             Contains("gone.toml: cannot read"));
}

TEST_CASE("A broken map or show does not block the set list, and other edits still count") {
  const TempDir folder;
  folder.write("arm.toml", one_bone);
  folder.write("knobs.toml", "[[control]]\ncc = 1\ntarget = 'camera.zoom'\n");
  ShowFixture show({.rig = folder.write("tonight.toml",
                                        "maps = ['knobs.toml']\n"
                                        "rig = [{file = 'arm.toml'}, {file = 'vase'}]"),
                    .use_sidecars = true});
  const std::string broken = GENERATE("knobs.toml", "tonight.toml", "tonight.learned.toml");
  folder.write(broken, "[[control");
  show.poll_files();
  show.programs.handle_command({CommandType::next_rig});
  CHECK(show.programs.status().name == "vase");
  CHECK_THAT(show.programs.status().error, Contains(broken + ":1"));
  show.send(message(0xb0, 1, 32));
  CHECK(show.settled("camera.zoom") == 0.5);

  folder.write("arm.toml", one_bone + "twist = 5\n");
  show.programs.handle_command({CommandType::previous_rig});
  CHECK(show.settled("bone.arm.twist") == 5);
}

TEST_CASE("A tapped tempo outlasts its rig, and gives way to a number that was set before") {
  const TempDir folder;
  ShowFixture show(
      {folder.write("tonight.toml", "[[rig]]\nfile = 'vase'\n[[rig]]\nfile = 'walker'\n")});
  const auto tap_180 = [&] {
    for (int tap = 0; tap < 4; ++tap) {
      show.send(ControlCommand{CommandType::tap});
      show.play(16);
    }
  };
  tap_180();
  show.programs.handle_command({CommandType::next_rig});
  CHECK(show.settled("tempo.bpm") == Approx(180));
  for (int round = 0; round < 2; ++round) {
    show.send(SetValue{param_id("tempo.bpm"), 100});
    CHECK(show.settled("tempo.bpm") == 100);
    tap_180();
  }
}

TEST_CASE("Editing a show keeps its current rig playing, and a new map is reloaded once fixed") {
  const TempDir folder;
  const std::string list = "[[rig]]\nfile = 'vase'\n[[rig]]\nfile = 'stick'\n";
  ShowFixture show({folder.write("tonight.toml", list)});
  show.programs.handle_command({CommandType::next_rig});
  folder.write("new.toml", "[[control]]\ncc = 1\ntarget = 'navel.zz'\n");
  folder.write("tonight.toml", "maps = ['new.toml']\n[[rig]]\nfile = 'boxer'\n" + list);
  show.poll_files();
  CHECK_THAT(show.programs.status().error, Contains("new.toml:3"));
  folder.write("new.toml", "[[control]]\ncc = 1\ntarget = 'navel.z'\n");
  show.poll_files();
  const ProgramStatus status = show.programs.status();
  CHECK(std::tuple(status.name, status.entry, status.error) == std::tuple("stick", 2U, ""));
}

TEST_CASE("In a show, learned controls outlast a rig, and each entry has its own scenes") {
  const TempDir folder;
  folder.write("rig.toml", one_bone);
  const std::string entry = "[[rig]]\nfile = 'rig.toml'\n[[rig.scene]]\nset.navel.y = 1\n";
  ShowFixture show({.rig = folder.write("tonight.toml", entry + entry), .use_sidecars = true});
  learn(show, "scene 1", {message(0xb0, 0, 0), message(0xb0, 32, 0), message(0xc0, 9)});
  show.programs.save_stored_scene(show.engine.instance()->generation(), 1,
                                  {{param_id("navel.y"), 2}});
  show.send(message(0xc0, 9));
  CHECK(show.settled("navel.y") == 2);
  show.programs.handle_command({CommandType::next_rig});
  show.send(message(0xc0, 9));
  CHECK(show.settled("navel.y") == 1);
}

TEST_CASE("Stored scenes persist to the next run") {
  const TempDir folder;
  const ProgramRequest request{
      .rig = folder.write("rig.toml", "[[bone]]\nname = 'a \"b\".c'\nlength = 1\n"),
      .use_sidecars = true};
  {
    ShowFixture today(request);
    today.play(1);
    const std::uint32_t generation = today.engine.instance()->generation();
    today.programs.save_stored_scene(
        generation, 3, {{param_id("bone.*.phi", 0), 0.1F}, {param_id("bone.*.joint", 0), 1}});
    today.programs.save_stored_scene(generation, 1, {{param_id("camera.yaw"), 5}});
  }
  ShowFixture tomorrow(request);
  tomorrow.send(ControlCommand{CommandType::scene, 1});
  CHECK(tomorrow.settled("camera.yaw") == 5);
  tomorrow.send(ControlCommand{CommandType::scene, 3});
  CHECK(tomorrow.settled("bone.#1.phi") == 0.1F);
  CHECK(tomorrow.settled("bone.#1.joint") == 1);
  CHECK(tomorrow.settled("camera.yaw") == 0);
}

TEST_CASE(
    "Learning adds to the user's map, keeps what they wrote, and takes the knob from its old job") {
  const TempDir folder;
  const std::string written = "# Mine.\r\n\r\n[[control]]   # zoom\r\ncc=7\r\ntarget='camera.zoom'";
  const std::string map = folder.write("map.toml", written);
  ShowFixture show(
      {.rig = folder.write("rig.toml", one_bone), .maps = {map}, .use_sidecars = true});
  learn(show, "bone.arm.phi",
        {message(0xb0, 123), message(0xb0, 120), message(0xb0, 121), message(0xb0, 7, 10),
         message(0xb0, 7, 11)});
  CHECK_THAT(read_file(map), Catch::StartsWith(written));
  CHECK(show.settled("bone.arm.phi") == 30);
  for (const int position : {64, 32}) show.send(message(0xb0, 7, position));
  CHECK(show.settled("bone.arm.phi") == -60);
  CHECK(show.settled("camera.zoom") == 1);
}

TEST_CASE("With no map, learning keeps the default one, and persists to the next run") {
  const TempDir folder;
  const ProgramRequest request{.rig = folder.write("rig.toml", one_bone), .use_sidecars = true};
  {
    ShowFixture today(request);
    learn(today, "blackout", {message(0x90, 40, 100), message(0x80, 40)});
    CHECK_THAT(today.take_messages(),
               Contains("learned note = 40 for blackout, in " + folder / "rig.learned.toml"));
  }
  ShowFixture tomorrow(request);
  tomorrow.send(message(0x90, 40, 1));
  for (const int position : {64, 0}) tomorrow.send(message(0xb0, 17, position));
  CHECK(tomorrow.settled("beam.blackout") == 1);
  CHECK(tomorrow.settled("bone.arm.phi") == -105);
  const std::vector<float> out = tomorrow.play(1);
  for (std::size_t i = 2; i < out.size(); i += 3) REQUIRE(out[i] == 0);
}

TEST_CASE("Learning tells the kinds of knob apart") {
  using CcMoves = std::vector<std::pair<int, int>>;
  const auto [moves, source, number, knob_mode] = GENERATE(table<CcMoves, Source, int, KnobMode>({
      {{{40, 63}, {40, 64}, {40, 65}}, Source::cc, 40, KnobMode::position},
      {{{9, 1}, {9, 2}, {9, 2}, {9, 3}, {9, 4}, {9, 5}}, Source::cc, 9, KnobMode::position},
      {{{1, 5}, {33, 9}}, Source::cc_pair, 1, KnobMode::position},
      {{{99, 1}, {98, 2}, {6, 5}, {38, 9}}, Source::nrpn, 130, KnobMode::position},
      {{{9, 1}, {9, 1}, {9, 127}}, Source::cc, 9, KnobMode::twos},
      {{{9, 65}, {9, 65}, {9, 62}}, Source::cc, 9, KnobMode::offset},
      {{{9, 1}, {9, 65}, {9, 65}}, Source::cc, 9, KnobMode::sign},
      {{{9, 127}, {9, 0}}, Source::cc, 9, KnobMode::hold},
  }));
  MidiDecoder decoder;
  std::vector<ControlInput> inputs;
  for (const auto& [cc, position] : moves)
    std::ranges::copy(decoder.decode(message(0xb0, cc, position), 0), std::back_inserter(inputs));
  const Control guess = guess_knob(inputs).value_or(Control{});
  CHECK(std::tuple(guess.knob.source, guess.knob.number, guess.knob_mode) ==
        std::tuple(source, number, knob_mode));
}

TEST_CASE("An OSC fader spans a knob's range, and a pad moves two values") {
  const TempDir folder;
  ShowFixture show({folder.write("rig.toml", bones(2))});
  OscDispatcher dispatcher(show.shared);
  const auto send = [&](std::string_view address, const std::vector<OscArgument>& arguments) {
    return dispatcher.receive({address, arguments});
  };
  CHECK(send("/fader/bone/*/phi", {0.75}));
  CHECK(send("/fader/camera/zoom", {7.0}));
  CHECK(send("/fader/beam/hide", {1.0}));
  CHECK(send("/xy/camera/yaw/pitch", {0.25, 1.0}));
  CHECK(send("/xy/bone/b1/theta/length", {0.25, 0.5}));
  CHECK(send("/xy/navel/x/bone/b2/r", {0.0, 1.0}));
  for (const auto& [path, value] : std::map<std::string, double>{{"bone.b2.phi", 90},
                                                                 {"camera.zoom", 2},
                                                                 {"beam.hide", 2},
                                                                 {"camera.yaw", -90},
                                                                 {"camera.pitch", 90},
                                                                 {"bone.b1.theta", 90},
                                                                 {"bone.b1.length", 0.5},
                                                                 {"navel.x", -1},
                                                                 {"bone.b2.r", 0.5}}) {
    CAPTURE(path);
    CHECK(show.settled(path) == value);
  }

  for (const char* address : {"/xy/", "/xy///", "/xy/camera/yaw", "/xy/camera/yaw/", "/camera/yaw",
                              "/xy/camera/yaw/tail", "/fader/camera/yaw"})
    CHECK_FALSE(send(address, {0.5, 0.5}));
  CHECK_FALSE(send("/xy/camera/yaw/pitch", {0.5, std::nan("")}));
  CHECK_FALSE(send("/fader/", {0.5}));
}

TEST_CASE("Every path is an OSC address, patterns work, and nonsense is refused") {
  const TempDir folder;
  ShowFixture show({folder.write(
      "rig.toml", bones(3) + "[[bone]]\nname = 'left hand.1'\nlength = "
                             "1\n[[scene]]\nname = 'far'\nset.camera.zoom = 0.25\n")});
  OscDispatcher dispatcher(show.shared);
  const auto send = [&](std::string_view address, const std::vector<OscArgument>& arguments) {
    return dispatcher.receive({address, arguments});
  };
  CHECK(send("/bone/b[12]/{phi,theta}", {20.0}));
  CHECK(send("/bone/left_hand.1/r", {0.5}));
  CHECK(send("/bone/#3/twist", {7.0}));
  CHECK(send("/beam/hide", {"back"}));
  CHECK(send("/scene", {"far"}));
  CHECK(show.settled("bone.b2.theta") == 20);
  CHECK(show.settled("bone.b3.phi") == 0);
  CHECK(show.settled("bone.b3.twist") == 7);
  CHECK(show.settled("bone.#4.r") == 0.5);
  CHECK(show.settled("beam.hide") == 1);
  CHECK(show.settled("camera.zoom") == 0.25);
  CHECK(send("/bone/*/theta", {"release"}));
  CHECK(show.settled("bone.b2.theta") == 0);

  for (const char* address : {"/", "//", "/bone", "/bone/b1", "/bone/tail/phi", "/bone/b1/phi/x",
                              "/[", "/store", "/scene"})
    CHECK_FALSE(send(address, {9.0}));
  CHECK_FALSE(send("/camera/yaw", {std::nan("")}));
  CHECK_FALSE(send("/camera/yaw", {}));
  CHECK_FALSE(send("/rig", {"other.toml"}));
}
