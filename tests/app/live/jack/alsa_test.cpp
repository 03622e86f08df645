// Cards that PortAudio drives through ALSA, with no server.

#include <catch2/catch.hpp>
#include <csignal>
#include <fstream>
#include <iostream>

#include "app/live/jack/pointer_rig.hpp"
#include "app/live/jack/sound_server.hpp"
#include "app/live/live_app.hpp"
#include "app/playback/device_list.hpp"

using namespace animac;
using namespace animac::test;
using Catch::Contains;

namespace {

// Input 2 holds 0.25, which this turns into a navel.x of 0.5.
constexpr const char* input_control =
    "[[control]]\ninput = 2\nspan = [0, 0.5]\ntarget = 'navel.x'\nrange = [0, 1]\n";

// A private ALSA configuration, for this process and its children.
class AlsaCards {
 public:
  explicit AlsaCards(std::initializer_list<const char*> names) {
    for (const char* name : names) plug_in(name);
    setenv("ALSA_CONFIG_PATH", (folder / "alsa.conf").c_str(), 1);
    setenv("JACK_DEFAULT_SERVER", "animac-test-none", 1);
    setenv("PULSE_SERVER", ("unix:" + folder / "none").c_str(), 1);
  }
  ~AlsaCards() {
    unsetenv("ALSA_CONFIG_PATH");
    unsetenv("PULSE_SERVER");
  }
  AlsaCards(const AlsaCards&) = delete;
  AlsaCards& operator=(const AlsaCards&) = delete;

  void plug_in(const std::string& name) { configure(alsa_card(name, 2, folder / name)); }
  void configure(const std::string& line) { folder.write("alsa.conf", text_ += line); }

  // Of a file such as "scope.out", once the card has written it.
  std::string thread_of(const std::string& file) const {
    eventually([&] {
      return std::filesystem::exists(folder / file) && read_file(folder / file).ends_with('\n');
    });
    return read_file(folder / file);
  }

  LiveConfig config(const std::string& controls = "") const {
    LiveConfig config{.ignores_saved = true};
    config.play.device = "scope";
    config.play.signal.rate_hz = 48000;
    config.play.tape.program.rig = folder.write("rig.toml", pointer_rig + controls);
    return config;
  }

  Client play(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(),
                     {animac_path(), "play", folder.write("rig.toml", pointer_rig), "--headless",
                      "--device=scope", "--rate=48000"});
    return Client(arguments);
  }

  TempDir folder;

 private:
  // PortAudio 19.6 aborts if ALSA has no default. This one does not open, so it is not listed.
  std::string text_ = "pcm.default { type plug slave.pcm none }\n";
};

void no_warnings(std::span<const Diagnostic> /*warnings*/) {}

bool follows_input(LiveApp& app) {
  LiveHost& host = *app.host();
  return eventually([&] {
    return std::abs(host.frame_of(*host.instance()).values[param_id("navel.x")] - 0.5) < 1e-3;
  });
}

}  // namespace

TEST_CASE("A card that is plugged in during play is found, and can be played on") {
  AlsaCards cards{"scope"};
  LiveApp app(cards.config(), no_warnings, {});
  const Playback& playback = app.host()->playback();
  cards.plug_in("late");
  CHECK_THROWS(find_device(AudioSystem().devices(), "late"));  // PortAudio does not look again

  const std::vector<std::string> both{"scope [ALSA]", "late [ALSA]"};
  CHECK(scan_card_names(animac_path(), app.host()->output_cards()) == both);
  CHECK(eventually(
      [&, then = playback.status().played_s] { return playback.status().played_s > then; }));
  CHECK(playback.playing());

  LiveConfig config = app.config();
  config.play.device = both[1];
  app.change(config);
  CHECK(app.host()->playback().output_target().name() == "late");
  CHECK_THAT(cards.thread_of("late.out"), Contains("thread"));
}

TEST_CASE("A scan keeps a card in use that is hidden or busy, and says if it cannot run") {
  const AlsaCards cards{"other"};
  const AudioDevice held{
      .name = "ES-9: USB Audio (hw:2,0)", .driver = "ALSA", .hardware = "hw:2,0"};
  CHECK(scan_card_names(animac_path(), {held}) ==
        std::vector<std::string>{"other [ALSA]", "ES-9: USB Audio (hw:2,0) [ALSA]"});
  const std::string lister =
      cards.folder.write("lister", "#!/bin/sh\necho 'ES-9: USB Audio, in full (hw:2,0) [ALSA]'\n");
  std::filesystem::permissions(lister, std::filesystem::perms::owner_all);
  CHECK(scan_card_names(lister, {held}) ==
        std::vector<std::string>{"ES-9: USB Audio (hw:2,0) [ALSA]"});
  CHECK_THROWS_WITH(scan_card_names(cards.folder / "gone", {}), Contains("list the cards"));
}

TEST_CASE("A card chosen from the list is found again under another number") {
  const std::vector<AudioDevice> now{{.name = "ES-9: USB Audio (hw:3,0)", .driver = "ALSA"},
                                     {.name = "ES-9: USB Audio (hw:3,1)", .driver = "ALSA"}};
  CHECK(find_device(now, "ES-9: USB Audio (hw:2,1) [ALSA]").name == now[1].name);
}

TEST_CASE("ALSA's threads run at priority 40") {
  if (!can_run("chrt")) return;
  if (Process({"chrt", "-f", "40", "true"}).wait().status != 0) {
    std::cout << "SKIPPED: real-time priority is refused here\n";
    return;
  }
  const AlsaCards cards{"scope", "speakers", "microphone"};
  const Client play = cards.play({"--monitor=speakers", "--input-device=microphone"});
  for (const char* file : {"scope.out", "speakers.out", "microphone.in"})
    CHECK_THAT(cards.thread_of(file), Contains("priority 40"));
}

TEST_CASE("Memory is locked before the card opens, so that no callback waits for that") {
  const AlsaCards cards{"scope"};
  const Client play = cards.play({});
  REQUIRE(play.says("playing on scope"));
  REQUIRE(eventually(
      [&] { return std::filesystem::file_size(cards.folder / "scope.48000") > 200'000; }));
  const auto field = [](const std::string& file, const std::string& name) {
    std::ifstream status(file);
    long number = 0;
    for (std::string word; status >> word && word != name;) {
    }
    status >> number;
    return number;
  };
  const std::string opened = cards.folder / "scope.opened";
  const long id = field(opened, "Pid:");
  REQUIRE(id > 0);
  if (field("/proc/" + std::to_string(id) + "/status", "VmLck:") == 0) {
    std::cout << "SKIPPED: memory cannot be locked here\n";
    return;
  }
  CHECK(field(opened, "VmLck:") > 0);
}

TEST_CASE("A pulled ALSA card is not waited for as a server is, and is taken again") {
  const bool is_scope = GENERATE(true, false);
  const AlsaCards cards{"scope", "speakers", "microphone"};
  const Client play = cards.play({"--monitor=speakers", "--input-device=microphone"});
  REQUIRE(play.says("playing on scope"));
  // Well past its first buffer, for which any card is given longer.
  REQUIRE(eventually(
      [&] { return std::filesystem::file_size(cards.folder / "scope.48000") > 100'000; }));
  const std::vector<std::string> pulled = is_scope
                                              ? std::vector<std::string>{"scope"}
                                              : std::vector<std::string>{"speakers", "microphone"};
  for (const std::string& card : pulled) cards.folder.write(card + ".pulled", "");
  for (const std::string& card : pulled) {
    CAPTURE(card);
    CHECK(eventually([&] { return play.err().find(card + "\" has stopped") != std::string::npos; },
                     5));
  }
  if (is_scope) {
    std::filesystem::remove(cards.folder / "scope.pulled");
    CHECK(play.says("back on scope"));
  } else {
    CHECK_THAT(play.err(), !Contains("\"scope\""));
  }
}

TEST_CASE("A card's inputs share the stream of its outputs") {
  const std::string card = GENERATE("scope", "speakers");
  const AlsaCards cards{"scope", "speakers"};
  LiveConfig config = cards.config(input_control);
  if (card == "speakers") config.play.monitor = config.play.input_device = card;
  LiveApp app(config, no_warnings, {});
  CHECK(follows_input(app));
  CHECK(cards.thread_of(card + ".in") == cards.thread_of(card + ".out"));
}

TEST_CASE("Inputs that cannot share a stream get their own") {
  AlsaCards cards{"scope"};
  cards.configure("pcm.scope.odd_inputs true\n");
  LiveApp app(cards.config(input_control), no_warnings, {});
  CHECK(follows_input(app));
  CHECK(cards.thread_of("scope.in") != cards.thread_of("scope.out"));
}

TEST_CASE("Inputs stay closed until a rig listens, and then the outputs are not reopened") {
  const AlsaCards cards{"scope"};
  LiveApp app(cards.config(), no_warnings, {});
  const std::string thread = cards.thread_of("scope.out");
  CHECK_FALSE(std::filesystem::exists(cards.folder / "scope.in"));
  app.change(cards.config(input_control));
  CHECK(follows_input(app));
  CHECK(cards.thread_of("scope.out") == thread);
}
