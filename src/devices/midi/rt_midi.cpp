#include "devices/midi/rt_midi.hpp"

#include <atomic>

#include "devices/midi/slots.hpp"

namespace animac {
namespace {

// An RtMidi client, which has one port. Its errors are recorded, since RtMidi would print them.
template <class Client>
struct QuietClient {
  QuietClient(RtMidi::Api api, const std::string& name) : client(api, name) {
    client.setErrorCallback(note_error, this);
  }

  static void note_error(RtMidiError::Type /*type*/, const std::string& /*text*/, void* self) {
    static_cast<QuietClient*>(self)->failed = true;
  }

  std::vector<std::string> port_names() {
    std::vector<std::string> names(client.getPortCount());
    for (unsigned i = 0; i < names.size(); ++i) names[i] = client.getPortName(i);
    return names;
  }

  // Looks the port up afresh, since its number changes as others come and go.
  bool connect(const std::string& theirs, int nth, const std::string& ours) {
    const std::vector<std::string> names = port_names();
    for (unsigned i = 0; i < names.size(); ++i) {
      if (names[i] != theirs || nth-- > 0) continue;
      failed = false;
      client.openPort(i, ours);
      return !failed;
    }
    return false;
  }

  bool register_port(const std::string& port) {
    // Core MIDI lists a port without its client.
    const bool bare = client.getCurrentApi() == RtMidi::MACOSX_CORE;
    client.openVirtualPort(bare ? "animac:" + port : port);
    return !failed;
  }

  std::atomic<bool> failed{false};
  Client client;
};

class RtMidiBackend final : public MidiBackend {
 public:
  RtMidiBackend(RtMidi::Api api, const std::string& client, ReceiveCallback receive)
      : api_(api),
        client_(client),
        receive_(std::move(receive)),
        sources_(api, client + "-probe"),
        destinations_(api, client + "-probe") {
    for (int slot = 0; Connection& connection : connections_) connection = {&receive_, slot++};
  }

  std::string driver() const override {
    return api_ == RtMidi::UNIX_JACK ? "JACK" : RtMidi::getApiDisplayName(api_);
  }

  std::vector<std::string> sources() override { return sources_.port_names(); }
  std::vector<std::string> destinations() override { return destinations_.port_names(); }

  bool open_own_ports(int slot) override {
    if (api_ == RtMidi::WINDOWS_MM) return false;  // it has no virtual ports
    Connection& connection = connections_[slot];
    if (!open(connection.in, client_,
              [&](auto& in) { return set_callback(in, connection).register_port("in"); })) {
      return false;
    }
    open(connection.out, client_, [](auto& out) { return out.register_port("out"); });
    return true;
  }

  bool connect_input(int slot, const std::string& source, int nth) override {
    Connection& connection = connections_[slot];
    return open(connection.in, client_ + "-link", [&](auto& in) {
      return set_callback(in, connection).connect(source, nth, "from");
    });
  }

  bool connect_output(int slot, const std::string& destination, int nth) override {
    return open(connections_[slot].out, client_ + "-link",
                [&](auto& out) { return out.connect(destination, nth, "to"); });
  }

  void send(int slot, MidiMessage message) override {
    if (const auto& out = connections_[slot].out) {
      out->client.sendMessage(midi_bytes(message).data(), midi_size(message.status));
    }
  }

  void disconnect(int slot) override {
    connections_[slot].in.reset();
    connections_[slot].out.reset();
  }

 private:
  struct Connection {
    const ReceiveCallback* receive = nullptr;
    int slot = 0;
    std::unique_ptr<QuietClient<RtMidiIn>> in;
    std::unique_ptr<QuietClient<RtMidiOut>> out;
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

  static QuietClient<RtMidiIn>& set_callback(QuietClient<RtMidiIn>& in, Connection& connection) {
    in.client.ignoreTypes(/*midiSysex=*/false, /*midiTime=*/false, /*midiSense=*/true);
    in.client.setCallback(deliver, &connection);
    return in;
  }

  // [port]
  static void deliver(double /*delay_s*/, std::vector<unsigned char>* bytes, void* connection) {
    const Connection& from = *static_cast<Connection*>(connection);
    (*from.receive)(from.slot, *bytes, 0);
  }

  RtMidi::Api api_;
  std::string client_;
  ReceiveCallback receive_;
  QuietClient<RtMidiIn> sources_;
  QuietClient<RtMidiOut> destinations_;
  std::array<Connection, MidiSlots::count> connections_;
};

}  // namespace

std::unique_ptr<MidiBackend> open_rt_midi(RtMidi::Api api, const std::string& client,
                                          MidiBackend::ReceiveCallback receive) {
  try {
    return std::make_unique<RtMidiBackend>(api, client, std::move(receive));
  } catch (const RtMidiError&) {
    return nullptr;
  }
}

}  // namespace animac
