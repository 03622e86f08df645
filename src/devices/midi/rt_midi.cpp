#include "devices/midi/rt_midi.hpp"

#include <atomic>

#include "devices/midi/slots.hpp"

namespace animac {
namespace {

// An RtMidi client, which has one port. Its faults are noted, since it would print them.
template <class Client>
struct Quiet {
  Quiet(RtMidi::Api api, const std::string& name) : client(api, name) {
    client.setErrorCallback(note_fault, this);
  }

  static void note_fault(RtMidiError::Type /*type*/, const std::string& /*text*/, void* self) {
    static_cast<Quiet*>(self)->failed = true;
  }

  std::vector<std::string> port_names() {
    std::vector<std::string> names(client.getPortCount());
    for (unsigned i = 0; i < names.size(); ++i) names[i] = client.getPortName(i);
    return names;
  }

  // Looks the port up afresh, since its number changes as others come and go.
  bool join(const std::string& theirs, int nth, const std::string& ours) {
    const std::vector<std::string> names = port_names();
    for (unsigned i = 0; i < names.size(); ++i) {
      if (names[i] != theirs || nth-- > 0) continue;
      failed = false;
      client.openPort(i, ours);
      return !failed;
    }
    return false;
  }

  bool offer(const std::string& port) {
    // Core MIDI lists a port without its client.
    const bool bare = client.getCurrentApi() == RtMidi::MACOSX_CORE;
    client.openVirtualPort(bare ? "animac:" + port : port);
    return !failed;
  }

  std::atomic<bool> failed{false};
  Client client;
};

class RtMidiSystem final : public MidiSystem {
 public:
  RtMidiSystem(RtMidi::Api api, const std::string& client, Hear hear)
      : api_(api),
        client_(client),
        hear_(std::move(hear)),
        sources_(api, client + "-probe"),
        destinations_(api, client + "-probe") {
    for (int slot = 0; Line& line : lines_) line = {&hear_, slot++};
  }

  std::string driver() const override {
    return api_ == RtMidi::UNIX_JACK ? "JACK" : RtMidi::getApiDisplayName(api_);
  }

  std::vector<std::string> sources() override { return sources_.port_names(); }
  std::vector<std::string> destinations() override { return destinations_.port_names(); }

  bool open_own_ports(int slot) override {
    if (api_ == RtMidi::WINDOWS_MM) return false;  // it has no virtual ports
    Line& line = lines_[slot];
    if (!open(line.in, client_, [&](auto& in) { return attend(in, line).offer("in"); })) {
      return false;
    }
    open(line.out, client_, [](auto& out) { return out.offer("out"); });
    return true;
  }

  bool listen(int slot, const std::string& source, int nth) override {
    Line& line = lines_[slot];
    return open(line.in, client_ + "-link",
                [&](auto& in) { return attend(in, line).join(source, nth, "from"); });
  }

  bool speak(int slot, const std::string& destination, int nth) override {
    return open(lines_[slot].out, client_ + "-link",
                [&](auto& out) { return out.join(destination, nth, "to"); });
  }

  void send(int slot, MidiMessage message) override {
    if (const auto& out = lines_[slot].out) {
      out->client.sendMessage(midi_bytes(message).data(), midi_size(message.status));
    }
  }

  void hang_up(int slot) override {
    lines_[slot].in.reset();
    lines_[slot].out.reset();
  }

 private:
  struct Line {
    const Hear* hear = nullptr;
    int slot = 0;
    std::unique_ptr<Quiet<RtMidiIn>> in;
    std::unique_ptr<Quiet<RtMidiOut>> out;
  };

  // Makes a client, and keeps it if its port opens.
  template <class Client, class OpenPort>
  bool open(std::unique_ptr<Client>& client, const std::string& name, const OpenPort& open_port) {
    try {
      client = std::make_unique<Client>(api_, name);
      if (!open_port(*client)) client.reset();
    } catch (const RtMidiError&) {
      client.reset();
    }
    return client != nullptr;
  }

  static Quiet<RtMidiIn>& attend(Quiet<RtMidiIn>& in, Line& line) {
    in.client.ignoreTypes(/*midiSysex=*/false, /*midiTime=*/false, /*midiSense=*/true);
    in.client.setCallback(deliver, &line);
    return in;
  }

  // [port]
  static void deliver(double /*delay_s*/, std::vector<unsigned char>* bytes, void* line) {
    const Line& from = *static_cast<Line*>(line);
    (*from.hear)(from.slot, *bytes);
  }

  RtMidi::Api api_;
  std::string client_;
  Hear hear_;
  Quiet<RtMidiIn> sources_;
  Quiet<RtMidiOut> destinations_;
  std::array<Line, MidiSlots::count> lines_;
};

}  // namespace

std::unique_ptr<MidiSystem> open_rt_midi(RtMidi::Api api, const std::string& client,
                                         MidiSystem::Hear hear) {
  try {
    return std::make_unique<RtMidiSystem>(api, client, std::move(hear));
  } catch (const RtMidiError&) {
    return nullptr;
  }
}

}  // namespace animac
