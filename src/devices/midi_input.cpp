#include "devices/midi_input.hpp"

#include <RtMidi.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/diagnostic.hpp"
#include "base/realtime.hpp"
#include "devices/driver_thread.hpp"
#include "devices/gate.hpp"
#include "devices/hush.hpp"
#include "devices/names.hpp"

namespace animac {
namespace {

// RtMidi's own choice gives up at the first that throws, so each is tried by name.
std::vector<RtMidi::Api> compiled_apis() {
  std::vector<RtMidi::Api> apis;
  RtMidi::getCompiledApi(apis);
  std::erase(apis, RtMidi::RTMIDI_DUMMY);
  return apis;
}

// [driver]
std::vector<std::string> port_names(RtMidiIn& client) {
  std::vector<std::string> names(client.getPortCount());
  for (unsigned i = 0; i < names.size(); ++i) names[i] = client.getPortName(i);
  return names;
}

// [driver] None, if the system does not work here.
std::vector<std::string> port_names(RtMidi::Api api) {
  try {
    RtMidiIn client(api, "animac-probe");
    return port_names(client);
  } catch (const RtMidiError&) {
    return {};
  }
}

bool is_well_formed(std::span<const unsigned char> bytes) noexcept {
  if (bytes.empty() || bytes[0] < 0x80) return false;
  const bool has_one_datum = bytes[0] >= 0xc0 && bytes[0] < 0xe0;  // program, channel pressure
  const bool right_size =
      bytes[0] >= 0xf0 ? bytes.size() <= 3 : bytes.size() == (has_one_datum ? 2U : 3U);
  return right_size && std::ranges::all_of(bytes.subspan(1), [](int byte) { return byte < 0x80; });
}

}  // namespace

// One RtMidi client, which has one port and one thread.
struct MidiInput::Listener {
  explicit Listener(Sink to) : sink(std::move(to)) { gate.open(); }

  // [driver] Opens animac:in.
  bool open(RtMidi::Api api) {
    return connect(api, "animac", [this] {
      client->openVirtualPort("in");
      return true;
    });
  }

  // [driver] Looks the port up afresh, since its number changes as others come and go.
  bool open(RtMidi::Api api, const std::string& name) {
    return connect(api, "animac-link", [&] {
      const std::vector<std::string> names = port_names(*client);
      const auto found = std::ranges::find(names, name);
      if (found == names.end()) return false;
      client->openPort(static_cast<unsigned>(found - names.begin()), "from");
      return true;
    });
  }

  // [driver]
  bool connect(RtMidi::Api api, const char* client_name, const std::function<bool()>& open_port) {
    try {
      client = std::make_unique<RtMidiIn>(api, client_name);
      client->setCallback(hear, this);
      if (!open_port()) client.reset();
    } catch (const RtMidiError&) {
      client.reset();
    }
    return client != nullptr;
  }

  // [port]
  static void hear(double /*delay_s*/, std::vector<unsigned char>* bytes, void* listener) {
    auto& self = *static_cast<Listener*>(listener);
    self.gate.pass([&] { self.deliver(*bytes); });
  }

  void deliver(std::span<const unsigned char> bytes) noexcept ANIMAC_NONBLOCKING {
    const auto byte = [&](std::size_t i) -> std::uint8_t {
      return i < bytes.size() ? bytes[i] : 0;
    };
    ++received;
    if (!is_well_formed(bytes) || !sink({byte(0), byte(1), byte(2)})) ++dropped;
  }

  Sink sink;
  Gate gate;
  std::atomic<std::int64_t> received{0};
  std::atomic<std::int64_t> dropped{0};
  std::unique_ptr<RtMidiIn> client;
};

MidiInput::MidiInput(std::span<const std::string> wanted, const std::function<Sink()>& make_sink) {
  const Hushed hushed;
  try {
    open_own_ports(make_sink);
    if (!wanted.empty()) open_named_ports(wanted, make_sink);
  } catch (...) {
    close();
    throw;
  }
}

void MidiInput::open_own_ports(const std::function<Sink()>& make_sink) {
  bool opened = false;
  for (const RtMidi::Api api : compiled_apis()) {
    if (api == RtMidi::WINDOWS_MM) continue;  // it has no virtual ports
    const auto listener = listeners_.emplace_back(std::make_shared<Listener>(make_sink()));
    if (call_driver([=] { return listener->open(api); })) opened = true;
  }
  if (opened) names_.emplace_back("animac:in");
}

void MidiInput::open_named_ports(std::span<const std::string> wanted,
                                 const std::function<Sink()>& make_sink) {
  std::vector<std::string> names;
  std::vector<RtMidi::Api> apis;
  for (const RtMidi::Api api : compiled_apis()) {
    for (std::string& name : call_driver([api] { return port_names(api); })) {
      names.push_back(std::move(name));
      apis.push_back(api);
    }
  }

  if (names.empty() && names_.empty()) return;  // no MIDI system

  std::set<std::size_t> chosen;
  for (const std::string& part : wanted) {
    const std::vector<std::size_t> found = match_name(part, names);
    if (found.empty()) {
      throw Error(fmt::format("no MIDI port has \"{}\" in its name", part),
                  names.empty()
                      ? "none was found at all: plug the controller in, or leave out --midi"
                      : "choose " + quoted_choices(names));
    }
    // JACK can mirror ALSA's ports, and a controller must not be heard twice.
    for (const std::size_t index : found) {
      if (apis[index] == apis[found.front()]) chosen.insert(index);
    }
  }

  for (const std::size_t index : chosen) {
    const std::string& name = names[index];
    const auto listener = listeners_.emplace_back(std::make_shared<Listener>(make_sink()));
    if (!call_driver([=, api = apis[index]] { return listener->open(api, name); })) {
      throw Error(fmt::format("the MIDI port \"{}\" would not open", name),
                  "check that no other program has it");
    }
    names_.push_back(stable_name(name));
  }
}

void MidiInput::close() noexcept {
  for (const auto& listener : listeners_) {
    listener->gate.close();
    if (!try_driver([listener] { listener->client.reset(); })) keep_for_ever(listener);
  }
}

std::int64_t MidiInput::received() const noexcept {
  std::int64_t count = 0;
  for (const auto& listener : listeners_) count += listener->received;
  return count;
}

std::int64_t MidiInput::dropped() const noexcept {
  std::int64_t count = 0;
  for (const auto& listener : listeners_) count += listener->dropped;
  return count;
}

}  // namespace animac
