// Cases that JACK cannot reproduce: ALSA's names, duplicate names, mirrors and ports that will not
// open.

#include <catch2/catch.hpp>

#include "devices/midi/port_manager.hpp"
#include "devices/midi/port_names.hpp"

using namespace animac;

namespace {

using Names = std::vector<std::string>;

// The state of a fake MIDI backend, for a test to inspect and change.
struct FakeBackendState {
  std::string driver;
  Names sources;
  bool busy = false;
  int tries = 0;
  MidiBackend::ReceiveCallback receive;
};

class FakeBackend final : public MidiBackend {
 public:
  explicit FakeBackend(FakeBackendState& state) : state_(state) {}

  std::string driver() const override { return state_.driver; }
  Names sources() override { return state_.sources; }
  Names destinations() override { return {}; }
  bool open_own_ports(int /*slot*/) override { return true; }
  bool connect_input(int /*slot*/, const std::string& /*source*/, int /*nth*/) override {
    ++state_.tries;
    return !state_.busy;
  }
  bool connect_output(int /*slot*/, const std::string& /*destination*/, int /*nth*/) override {
    return false;
  }
  void send(int /*slot*/, MidiMessage /*message*/) override {}
  void disconnect(int /*slot*/) override {}

 private:
  FakeBackendState& state_;
};

MidiBackendFactory factory(FakeBackendState& state) {
  return [&state](const std::string& /*client*/, MidiBackend::ReceiveCallback receive) {
    state.receive = std::move(receive);
    return std::make_unique<FakeBackend>(state);
  };
}

struct MidiFixture {
  // Returns the hook calls since the last scan.
  Names scan() {
    port_manager.scan();
    return std::exchange(events, {});
  }

  FakeBackendState alsa{"ALSA"};
  FakeBackendState jack{"JACK"};
  Names events;
  MidiDispatcher dispatcher{
      {[](const MidiPort&) { return true; },
       [this](int slot, const std::string& name) { events.push_back(name + std::to_string(slot)); },
       [this](const std::string& name) { events.push_back(name + " gone"); }}};
  MidiPortManager port_manager{dispatcher, {factory(alsa), factory(jack)}};
};

}  // namespace

TEST_CASE_METHOD(MidiFixture,
                 "A controller that JACK mirrors is opened once, and animac's own ports never") {
  alsa.sources = {"nano:MIDI 24:0", "animac:out 129:0"};
  jack.sources = {"system:midi_capture_2", "a2j:nano [24] (capture): MIDI", "daw:out", "animac:out",
                  "animac-01:to_2"};
  CHECK(scan() == Names{"animac:in0", "animac:in1", "nano:MIDI2", "daw:out3"});
  CHECK(dispatcher.names() == Names{"animac:in", "nano:MIDI", "daw:out"});
  CHECK(scan().empty());
  CHECK(is_selectable_port("system:midi_capture_2", false));
}

TEST_CASE_METHOD(MidiFixture, "Two controllers of one name have a slot each, and get it back") {
  scan();
  alsa.sources = {"nano:A 24:0", "nano:A 28:0"};
  CHECK(scan() == Names{"nano:A2", "nano:A3"});
  alsa.sources = {};
  CHECK(scan() == Names{"nano:A gone", "nano:A gone"});
  alsa.sources = {"nano:A 28:0"};
  CHECK(scan() == Names{"nano:A3"});
  alsa.sources = {"mix:B 24:0", "nano:A 28:0", "nano:A 32:0"};
  CHECK(scan() == Names{"mix:B4", "nano:A2"});

  alsa.sources = {"twin", "twin"};  // as on macOS
  scan();
  CHECK(dispatcher.names() == Names{"animac:in", "twin", "twin"});
  alsa.sources = {"twin"};
  CHECK(scan() == Names{"twin gone", "twin gone", "twin5"});
}

TEST_CASE_METHOD(MidiFixture, "When every slot is taken, a port waits for one to be freed") {
  for (char name = 'a'; name <= 'o'; ++name) alsa.sources.emplace_back(1, name);
  CHECK(scan().back() == "n15");
  std::erase(alsa.sources, "c");
  CHECK(scan() == Names{"c gone", "o4"});
}

TEST_CASE_METHOD(MidiFixture, "A port that will not open is tried ever less often, until it does") {
  scan();
  alsa.sources = {"nano"};
  alsa.busy = true;
  for (int i = 0; i < 64; ++i) CHECK(scan().empty());
  CHECK(alsa.tries == 8);
  alsa.busy = false;
  CHECK(scan() == Names{"nano2"});
}

TEST_CASE_METHOD(MidiFixture, "A slot is heard only while it has a port, and not after closing") {
  const auto counted = [this] {
    const std::int64_t before = dispatcher.received();
    alsa.receive(2, std::array<std::uint8_t, 1>{0xf8}, 0);
    return dispatcher.received() > before;
  };
  CHECK_FALSE(counted());
  alsa.sources = {"nano"};
  scan();
  CHECK(counted());
  dispatcher.close();
  alsa.sources = {"mix"};
  CHECK(scan().empty());
  CHECK_FALSE(counted());
}

TEST_CASE("MMC from any backend is passed on, and other SysEx is not") {
  std::vector<int> codes;
  MidiDispatcher dispatcher({.receive = [&](int /*slot*/, MidiMessage message, double /*ahead_s*/) {
    codes.push_back(message.status == midi::machine_control ? message.data1 : -1);
    return true;
  }});
  for (const int backend : {0, 1}) {
    dispatcher.activate_slot(backend, backend, "animac:in");
    dispatcher.receive(backend, backend, std::array<std::uint8_t, 6>{0xf0, 0x7f, 16, 6, 2, 0xf7});
    dispatcher.receive(backend, backend, std::array<std::uint8_t, 6>{0xf0, 0x7e, 16, 6, 1, 0xf7});
  }
  CHECK(codes == std::vector{2, 2});
}

TEST_CASE("Controllers are distinguished from applications and loopbacks by their names") {
  CHECK(is_hardware("nanoKONTROL2:nanoKONTROL2 MIDI 1 24:0", "ALSA"));
  CHECK_FALSE(is_hardware("Midi Through:Midi Through Port-0 14:0", "ALSA"));
  CHECK_FALSE(is_hardware("Pure Data:Midi-Out 1 128:1", "ALSA"));
  CHECK(is_hardware("system:midi_capture_1", "JACK"));
  CHECK(is_hardware("Midi-Bridge:MIDI Mix 3:(capture_0) MIDI Mix MIDI 1", "JACK"));
  CHECK_FALSE(is_hardware("a2j:Midi Through [14] (capture): Midi Through Port-0", "JACK"));
  CHECK_FALSE(is_hardware("ardour:MIDI Clock out", "JACK"));
  CHECK(is_hardware("X-TOUCH MINI", "CoreMidi"));
  CHECK_FALSE(is_hardware("IAC Driver Bus 1", "CoreMidi"));
}

TEST_CASE("Feedback goes to the device that sent the input, and never to a loopback") {
  const Names destinations{"nano:MIDI 1 24:0",
                           "nano:MIDI 1 28:0",
                           "pd:Midi-In 1 128:0",
                           "pd:Midi-In 2 128:1",
                           "Midi Through:Port-0 14:0",
                           "system:midi_playback_2",
                           "a2j:mix [24] (playback): MIDI 1",
                           "desk:lights",
                           "nanoKONTROL2 CTRL"};
  const auto back = [&](const char* source) {
    return feedback_port(source, destinations).value_or("");
  };
  CHECK(back("nano:MIDI 1 28:0") == "nano:MIDI 1 28:0");
  CHECK(back("nano:MIDI 1 32:0").empty());
  CHECK(back("pd:Midi-Out 2 128:3") == "pd:Midi-In 2 128:1");
  CHECK(back("system:midi_capture_2") == "system:midi_playback_2");
  CHECK(back("system:midi_capture_1").empty());
  CHECK(back("a2j:mix [24] (capture): MIDI 1") == "a2j:mix [24] (playback): MIDI 1");
  CHECK(back("desk:faders") == "desk:lights");
  CHECK(back("nanoKONTROL2 SLIDER/KNOB") == "nanoKONTROL2 CTRL");
  CHECK(back("Midi Through:Port-0 14:0").empty());
}
