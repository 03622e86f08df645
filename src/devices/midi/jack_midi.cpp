#include "devices/midi/jack_midi.hpp"

#include <jack/jack.h>
#include <jack/midiport.h>

#include <atomic>
#include <cerrno>
#include <thread>

#include "core/base/queue.hpp"
#include "devices/midi/slots.hpp"
#include "devices/sound/audio_system.hpp"

namespace animac {
namespace {

constexpr std::size_t ring_messages = 4096;

// One of our ports. It lives as long as the client, so the server's thread never sees it destroyed.
struct OwnPort {
  std::atomic<jack_port_t*> port{nullptr};
  std::string peer;  // empty unless we made a connection
};

struct Connection {
  OwnPort in;
  OwnPort out;
  Queue<MidiMessage> waiting{ring_messages};
};

class JackMidiBackend final : public MidiBackend {
 public:
  explicit JackMidiBackend(ReceiveCallback receive) : receive_(std::move(receive)) {}
  JackMidiBackend(const JackMidiBackend&) = delete;
  JackMidiBackend& operator=(const JackMidiBackend&) = delete;
  ~JackMidiBackend() override {
    if (!alive_) note_jack_death();
    if (client_ != nullptr) jack_client_close(client_);
  }

  bool start(const std::string& name) {
    client_ = jack_client_open(name.c_str(), JackNoStartServer, nullptr);
    if (client_ == nullptr) return false;
    jack_on_shutdown(
        client_, [](void* self) { static_cast<JackMidiBackend*>(self)->alive_ = false; }, this);
    jack_set_process_callback(client_, process, this);
    return jack_activate(client_) == 0;
  }

  std::string driver() const override { return "JACK"; }
  bool alive() const override { return alive_; }
  std::vector<std::string> sources() override { return port_names(JackPortIsOutput); }
  std::vector<std::string> destinations() override { return port_names(JackPortIsInput); }

  bool open_own_ports(int slot) override {
    return register_port(connections_[slot].out, "out", JackPortIsOutput) &&
           register_port(connections_[slot].in, "in", JackPortIsInput);
  }

  bool connect_input(int slot, const std::string& source, int /*nth*/) override {
    return connect(connections_[slot].in, "from_" + std::to_string(slot), JackPortIsInput, source);
  }

  bool connect_output(int slot, const std::string& destination, int /*nth*/) override {
    return connect(connections_[slot].out, "to_" + std::to_string(slot), JackPortIsOutput,
                   destination);
  }

  bool is_input_connected(int slot) override { return is_connected(connections_[slot].in); }
  bool is_output_connected(int slot) override { return is_connected(connections_[slot].out); }

  void send(int slot, MidiMessage message) override {
    if (connections_[slot].out.port != nullptr) connections_[slot].waiting.push(message);
  }

  void disconnect(int slot) override {
    disconnect_port(connections_[slot].in);
    disconnect_port(connections_[slot].out);
  }

 private:
  std::vector<std::string> port_names(JackPortFlags direction) {
    std::vector<std::string> names;
    const char** found = jack_get_ports(client_, nullptr, JACK_DEFAULT_MIDI_TYPE, direction);
    if (found == nullptr) return names;
    for (const char** name = found; *name != nullptr; ++name) names.emplace_back(*name);
    jack_free(static_cast<void*>(found));
    return names;
  }

  bool register_port(OwnPort& end, const std::string& name, JackPortFlags direction) {
    if (end.port == nullptr) {
      end.port = jack_port_register(client_, name.c_str(), JACK_DEFAULT_MIDI_TYPE, direction, 0);
    }
    return end.port != nullptr;
  }

  bool connect(OwnPort& end, const std::string& name, JackPortFlags direction,
               const std::string& peer) {
    if (!register_port(end, name, direction)) return false;
    end.peer = peer;
    const char* ours = jack_port_name(end.port);
    const int error = direction == JackPortIsInput ? jack_connect(client_, peer.c_str(), ours)
                                                   : jack_connect(client_, ours, peer.c_str());
    // It takes effect with the server's next cycle, and what is sent before that is lost.
    if ((error == 0 || error == EEXIST) && wait_until([&] { return is_connected(end); }))
      return true;
    disconnect_port(end);
    return false;
  }

  static bool is_connected(const OwnPort& end) {
    return !end.peer.empty() && jack_port_connected_to(end.port, end.peer.c_str()) != 0;
  }

  void disconnect_port(OwnPort& end) {
    if (!end.peer.empty() && alive_) jack_port_disconnect(client_, end.port);
    end.peer.clear();
  }

  // Waits for a few of the longest JACK cycles, and returns whether it happened.
  bool wait_until(const std::function<bool()>& happened) const {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
    while (alive_ && std::chrono::steady_clock::now() < limit) {
      if (happened()) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return false;
  }

  // [port]
  static int process(jack_nframes_t frames, void* backend) {
    auto& self = *static_cast<JackMidiBackend*>(backend);
    for (int slot = 0; Connection& connection : self.connections_) {
      if (jack_port_t* port = connection.in.port)
        self.read(jack_port_get_buffer(port, frames), slot);
      if (jack_port_t* port = connection.out.port)
        write(jack_port_get_buffer(port, frames), connection);
      ++slot;
    }
    return 0;
  }

  void read(void* buffer, int slot) const {
    const std::uint32_t count = jack_midi_get_event_count(buffer);
    const double rate_hz = jack_get_sample_rate(client_);
    for (std::uint32_t i = 0; i < count; ++i) {
      jack_midi_event_t event;
      if (jack_midi_event_get(&event, buffer, i) == 0)
        receive_(slot, {event.buffer, event.size}, event.time / rate_hz);
    }
  }

  // What does not fit waits for the next cycle.
  static void write(void* buffer, Connection& connection) {
    jack_midi_clear_buffer(buffer);
    while (const MidiMessage* message = connection.waiting.front()) {
      const std::size_t size = midi_size(message->status);
      if (jack_midi_max_event_size(buffer) < size) return;
      jack_midi_event_write(buffer, 0, midi_bytes(*message).data(), size);
      connection.waiting.pop();
    }
  }

  std::array<Connection, MidiSlots::count> connections_;
  ReceiveCallback receive_;
  jack_client_t* client_ = nullptr;
  std::atomic<bool> alive_{true};
};

}  // namespace

std::unique_ptr<MidiBackend> open_jack_midi(const std::string& client,
                                            MidiBackend::ReceiveCallback receive) {
  auto backend = std::make_unique<JackMidiBackend>(std::move(receive));
  if (!backend->start(client)) return nullptr;
  return backend;
}

}  // namespace animac
