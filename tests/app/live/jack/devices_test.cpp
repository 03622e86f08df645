// The MIDI hub and a device's inputs, within this process, on a private JACK server.

#include <catch2/catch.hpp>
#include <csignal>
#include <mutex>

#include "app/live/jack/jack_peer.hpp"
#include "devices/midi/hub.hpp"
#include "devices/midi/port_manager.hpp"
#include "devices/midi/rt_midi.hpp"
#include "devices/sound/device_input_stream.hpp"
#include "devices/sound/device_output_stream.hpp"

using namespace animac;
using namespace animac::test;
using Catch::Contains;

namespace {

using Lines = std::vector<std::string>;
using Heard = std::vector<std::array<int, 4>>;  // the slot, then the bytes

// Logs a hub's callbacks. It accepts the test's peers, and none of the machine's own ports.
class Log {
 public:
  MidiHub::Hooks hooks() {
    return {[](const MidiPort& port) { return port.driver == "JACK" && port.name != "other:out"; },
            [this](int slot, const std::string& name) {
              if (slot < MidiHub::own_slots) {
                own_slot = slot;  // JACK's comes last
              } else {
                note(name + " in " + std::to_string(slot));
              }
            },
            [this](const std::string& name) { note(name + " gone"); },
            [this](int slot, MidiMessage message, double /*ahead_s*/) {
              return has_room && queue_.push({slot, message.status, message.data1, message.data2});
            }};
  }

  Lines lines() {
    const std::scoped_lock lock(mutex_);
    return lines_;
  }

  // These wait until there are `count` in total.
  Lines lines(std::size_t count) {
    eventually([&] { return lines().size() >= count; });
    return lines();
  }
  const Heard& heard(std::size_t count) {
    eventually([&] {
      for (; queue_.front() != nullptr; queue_.pop()) heard_.push_back(*queue_.front());
      return heard_.size() >= count;
    });
    return heard_;
  }

  std::atomic<int> own_slot{-1};
  std::atomic<bool> has_room{true};

 private:
  void note(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    lines_.push_back(line);
  }

  Queue<Heard::value_type> queue_{1U << 16U};
  Heard heard_;
  std::mutex mutex_;
  Lines lines_;
};

bool eventually_has(const MidiHub& hub, const Lines& names) {
  return eventually([&] { return hub.names() == names; });
}

std::vector<Bytes> heard_by(Peer& peer, std::size_t count) {
  eventually([&] { return peer.heard().size() >= count; });
  return peer.heard();
}

class Silence final : public AudioSource {
 public:
  int channels() const noexcept override { return 2; }
  void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING override {
    std::ranges::fill(out, 0.0F);
  }
};

template <class Count>
bool goes_on(const Count& count) {
  return eventually([&, goal = count() + 4096] { return count() >= goal; });
}

}  // namespace

TEST_CASE("animac:in takes notes and clock, skips SysEx, and counts what is malformed") {
  if (!can_run("jackd")) return;
  const JackServer server;
  join(server);
  Log log;
  MidiHub hub(log.hooks());
  Peer other("other");
  CHECK(hub.names() == Lines{"animac:in"});
  CHECK(other.ports("^animac") == Lines{"animac:in", "animac:out"});
  REQUIRE(other.connect("other:out", "animac:in"));
  REQUIRE(other.connect("animac:out", "other:in"));

  const std::vector<Bytes> chatter{{0xf0, 1, 2, 0xf7}, {0xfe}, {0xf0, 1}};
  const std::vector<Bytes> malformed{{0x40, 1}, {0xb0, 1}, {0xb0, 1, 0x80}, {0xf2, 1}, {0xf9}};
  const std::vector<Bytes> good{{0x90, 60, 1}, {0xc1, 5}, {0xf8},      {0xfa},
                                {0xfb},        {0xfc},    {0xf2, 4, 1}};
  for (const auto& group : {chatter, malformed, good}) {
    for (const Bytes& bytes : group) other.send(bytes);
  }
  const int slot = log.own_slot;
  CHECK(log.heard(7) == Heard{{slot, 0x90, 60, 1},
                              {slot, 0xc1, 5, 0},
                              {slot, 0xf8, 0, 0},
                              {slot, 0xfa, 0, 0},
                              {slot, 0xfb, 0, 0},
                              {slot, 0xfc, 0, 0},
                              {slot, 0xf2, 4, 1}});
  log.has_room = false;
  other.send({0xf8});
  CHECK(eventually([&] { return hub.received() == 13; }));
  CHECK(hub.dropped() == 6);

  for (const int nowhere : {-1, 7, MidiHub::slots}) hub.send(nowhere, {0xb0, 1, 2});
  hub.send(slot, {0xb0, 200, 2});
  hub.send(slot, {0xc0, 9});
  hub.send(slot, {0xb0, 3, 4});
  CHECK(heard_by(other, 2) == std::vector<Bytes>{{0xc0, 9}, {0xb0, 3, 4}});
  CHECK(log.lines().empty());
}

TEST_CASE("Controllers come and go mid-show, keep their slots, and get their own values back") {
  if (!can_run("jackd")) return;
  const JackServer server;
  join(server);
  auto knobs = std::make_unique<Peer>("knobs");
  Log log;
  MidiHub hub(log.hooks());
  CHECK(hub.names() == Lines{"animac:in", "knobs:out"});
  hub.send(2, {0xb0, 1, 10});
  CHECK(heard_by(*knobs, 1) == std::vector<Bytes>{{0xb0, 1, 10}});

  knobs.reset();
  REQUIRE(eventually_has(hub, {"animac:in"}));
  Peer pads("pads");
  REQUIRE(eventually_has(hub, {"animac:in", "pads:out"}));
  knobs = std::make_unique<Peer>("knobs");
  REQUIRE(eventually_has(hub, {"animac:in", "knobs:out", "pads:out"}));
  CHECK(log.lines() ==
        Lines{"knobs:out in 2", "knobs:out gone", "pads:out in 3", "knobs:out in 2"});

  knobs->replug();  // quicker than a scan
  CHECK(log.lines(6).back() == "knobs:out in 2");
  REQUIRE(eventually_has(hub, {"animac:in", "knobs:out", "pads:out"}));
  knobs->send({0xb0, 1, 2});
  log.heard(1);
  pads.send({0x90, 3, 4});
  CHECK(log.heard(2) == Heard{{2, 0xb0, 1, 2}, {3, 0x90, 3, 4}});

  hub.send(2, {0xb0, 1, 20});
  hub.send(3, {0x90, 2, 30});
  CHECK(heard_by(*knobs, 1) == std::vector<Bytes>{{0xb0, 1, 20}});
  CHECK(heard_by(pads, 1) == std::vector<Bytes>{{0x90, 2, 30}});
  for (const MidiPort& port : midi_ports()) CHECK_THAT(port.name, !Contains("animac"));
}

TEST_CASE("A flood of 20,000 messages a second loses nothing, and stops at closing") {
  if (!can_run("jackd")) return;
  const JackServer server;
  join(server);
  Peer knobs("knobs");
  auto log = std::make_unique<Log>();
  MidiHub hub(log->hooks());
  Heard sent;
  const auto flood = [&] {
    for (int i = 0; i < 30000; ++i) {
      knobs.send(
          {0xb0, static_cast<std::uint8_t>(i / 128 % 128), static_cast<std::uint8_t>(i % 128)});
      sent.push_back({2, 0xb0, i / 128 % 128, i % 128});
    }
  };
  flood();
  const bool all_came = log->heard(sent.size()) == sent;
  CHECK(all_came);
  CHECK(hub.dropped() == 0);

  for (int i = 0; i < 4000; ++i) hub.send(2, {0xb0, 1, 2});  // more than one of JACK's buffers
  CHECK(heard_by(knobs, 4000).size() == 4000);

  flood();
  log->heard(30001);
  hub.close();
  log.reset();
  CHECK(eventually([&] { return knobs.ports("^animac").empty(); }));
}

TEST_CASE("The hub outlives its server, lets go of its ports, and joins the next") {
  if (!can_run("jackd")) return;
  JackServer server;
  join(server);
  const Probe probe(server, 0);
  Log log;
  MidiHub hub(log.hooks());
  REQUIRE(hub.names() == Lines{"animac:in", "probe:knobs"});
  server.crash();
  CHECK(log.lines(3) == Lines{"probe:knobs in 2", "animac:in gone", "probe:knobs gone"});
  hub.send(2, {0xb0, 1, 2});

  server.restart(44100);
  const Probe next(server, 0);
  REQUIRE(eventually_has(hub, {"animac:in", "probe:knobs"}));
  next.turn_knob();
  CHECK(log.heard(2) == Heard{{2, 0xb0, 17, 64}, {2, 0xb0, 17, 96}});
  hub.close();
}

TEST_CASE("A hub that waits on a stalled server does not hold up the watch on the card") {
  if (!can_run("jackd")) return;
  const JackServer server;
  join(server);
  Peer knobs("knobs");
  const AudioSystem sound;
  Silence silence;
  DeviceOutputStream stream(silence, find_device(sound.devices(), JackServer::device), 48000);
  std::atomic<bool> stalled{false};
  std::atomic<bool> joining{false};
  MidiHub hub({.wanted = [&](const MidiPort& port) {
    if (stalled && port.name == "knobs:out") joining = true;
    return joining && port.name == "knobs:out";
  }});

  server.signal(SIGSTOP);
  stalled = true;
  CHECK(eventually([&] { return joining.load(); }));
  for (int i = 0; i < 100; ++i) CHECK(stream.alive());
  server.signal(SIGCONT);
  CHECK(eventually_has(hub, {"animac:in", "knobs:out"}));
}

TEST_CASE("A controller's program may crash, and the other controllers play on") {
  if (!can_run("jackd")) return;
  const TempDir folder;
  const JackServer server;
  join(server);
  Peer knobs("knobs");
  Client doomed({JACK_PROBE, folder / "raw", "0"}, server.environment());
  REQUIRE(doomed.says("ready"));
  Log log;
  const MidiHub hub(log.hooks());
  REQUIRE(eventually_has(hub, {"animac:in", "knobs:out", "probe:knobs"}));

  doomed.signal(SIGKILL);  // which stalls the server for 5 s
  CHECK(eventually_has(hub, {"animac:in", "knobs:out"}));
  knobs.send({0xf8});
  CHECK(log.heard(1) == Heard{{2, 0xf8, 0, 0}});
  CHECK(log.lines().size() == 3);
}

// ALSA, Core MIDI and Windows go through RtMidi, whose JACK is the only one that a test can run.
TEST_CASE("RtMidi's ports are heard, answered and joined again") {
  if (!can_run("jackd")) return;
  const JackServer server;
  join(server);
  Log log;
  MidiDispatcher reception(log.hooks());
  MidiPortManager switchboard(reception, {std::bind_front(open_rt_midi, RtMidi::UNIX_JACK)});
  const auto eventually_lists = [&](const Lines& names) {
    return eventually([&] {
      switchboard.scan();
      return reception.names() == names;
    });
  };

  for (const std::size_t round : {1, 2}) {
    REQUIRE(eventually_lists({"animac:in"}));
    Peer knobs("knobs");
    REQUIRE(knobs.connect("knobs:level", "system:playback_1"));  // so it is running
    REQUIRE(eventually_lists({"animac:in", "knobs:out"}));
    CHECK(eventually([&] {
      switchboard.send(2, {0xc0, 7});
      return !knobs.heard().empty();
    }));
    CHECK(knobs.heard().at(0) == Bytes{0xc0, 7});
    knobs.send({0xf8});
    CHECK(log.heard(round) == Heard(round, {2, 0xf8, 0, 0}));
  }
}

TEST_CASE("A card's inputs are heard beside its outputs, whichever closes first") {
  if (!can_run("jackd")) return;
  const bool input_closes_first = GENERATE(true, false);
  const int buffer_frames = input_closes_first ? 0 : 100;
  CAPTURE(input_closes_first);
  const JackServer server;
  join(server);
  const AudioSystem sound;
  const AudioDevice& device = find_device(sound.input_devices(), JackServer::device);
  CHECK(device.inputs == 2);
  CHECK(sound.input_rate_hz(device, 2, 192000) == 48000);
  CHECK_THROWS_WITH(sound.input_rate_hz(device, 3, 48000), Contains("has 2 inputs and input 3"));
  CHECK_THROWS_WITH(DeviceInputStream(device, 2, 44100, 0, {}), Contains("would not start"));

  std::atomic<bool> whole{true};
  std::array<std::atomic<float>, 2> last{};
  DeviceInputStream input(device, 2, 48000, buffer_frames, [&](std::span<const float> samples) {
    if (samples.size() % 2 != 0) whole = false;
    for (std::size_t i = 0; i < samples.size(); ++i) last[i % 2] = samples[i];
  });
  Silence silence;
  DeviceOutputStream output(silence, device, 48000, buffer_frames);
  Peer synth("synth");
  REQUIRE(synth.connect("synth:level", synth.ports("^PortAudio:in_").at(1)));
  if (input_closes_first) {
    CHECK(synth.ports("^PortAudio") ==
          Lines{"PortAudio:in_0", "PortAudio:in_1", "PortAudio:out_0", "PortAudio:out_1"});
  }
  CHECK(eventually([&] { return last[1] == Peer::level; }));
  CHECK(last[0] == 0);
  CHECK(whole);

  if (input_closes_first) {
    input.close();
    const std::int64_t frames = input.frames();
    CHECK(goes_on([&] { return output.counts().frames; }));
    CHECK(input.frames() == frames);
    output.stop();
  } else {
    output.stop();
    CHECK(goes_on([&] { return input.frames(); }));
    input.close();
  }
  CHECK(eventually([&] { return synth.ports("^PortAudio").empty(); }));
}
