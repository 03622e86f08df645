#include "app/live/jack/jack_peer.hpp"

#include <jack/midiport.h>

#include <cstdlib>
#include <stdexcept>
#include <utility>

// JACK passes its buffers between two clients of one process in ways that ThreadSanitizer cannot
// see. NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __tsan_default_suppressions() {
  return "race:jack_midi_event_write\nrace:jack_ringbuffer_write\nrace:Peer::process\n";
}

namespace animac::test {
namespace {

constexpr jack_nframes_t messages_a_second = 20000;

jack_port_t* midi_port(jack_client_t* client, const char* name, JackPortFlags direction) {
  return jack_port_register(client, name, JACK_DEFAULT_MIDI_TYPE, direction, 0);
}

}  // namespace

void join(const JackServer& server) {
  for (const std::string& entry : server.environment()) {
    const std::size_t equals = entry.find('=');
    setenv(entry.substr(0, equals).c_str(), entry.substr(equals + 1).c_str(), 1);
  }
}

Peer::Peer(const std::string& name, std::vector<float> tracks, std::size_t width)
    : tracks_(std::move(tracks)),
      client_(jack_client_open(name.c_str(), JackNoStartServer, nullptr)) {
  if (client_ == nullptr) throw std::runtime_error("the peer found no server");
  in_ = midi_port(client_, "in", JackPortIsInput);
  out_ = midi_port(client_, "out", JackPortIsOutput);
  level_ = jack_port_register(client_, "level", JACK_DEFAULT_AUDIO_TYPE, JackPortIsOutput, 0);
  for (std::size_t i = 0; i < width; ++i) {
    const std::string track = "track_" + std::to_string(i);
    track_ports_.push_back(
        jack_port_register(client_, track.c_str(), JACK_DEFAULT_AUDIO_TYPE, JackPortIsOutput, 0));
  }
  jack_set_process_callback(client_, process, this);
  jack_activate(client_);
}

Peer::~Peer() { jack_client_close(client_); }

void Peer::send(const Bytes& bytes) {
  Event event{.size = static_cast<std::uint8_t>(bytes.size())};
  std::ranges::copy(bytes, event.bytes.begin());
  if (!outgoing_.push(event)) throw std::runtime_error("the peer has too much to send");
}

const std::vector<Bytes>& Peer::heard() {
  for (; const Event* event = incoming_.front(); incoming_.pop()) {
    heard_.emplace_back(event->bytes.begin(), event->bytes.begin() + event->size);
  }
  return heard_;
}

void Peer::replug() {
  jack_port_t* const old = out_.exchange(nullptr);
  await_cycle();
  jack_port_unregister(client_, old);
  out_ = midi_port(client_, "out", JackPortIsOutput);
}

bool Peer::connect(const std::string& from, const std::string& to) {
  if (jack_connect(client_, from.c_str(), to.c_str()) != 0) return false;
  await_cycle();
  return true;
}

std::vector<std::string> Peer::ports(const std::string& pattern) const {
  std::vector<std::string> names;
  const char** found = jack_get_ports(client_, pattern.c_str(), nullptr, 0);
  while (found != nullptr && found[names.size()] != nullptr)
    names.emplace_back(found[names.size()]);
  jack_free(static_cast<void*>(found));
  std::ranges::sort(names);
  return names;
}

// Waits for a cycle that begins after this call.
void Peer::await_cycle() const {
  eventually([this, goal = cycles_ + 2] { return cycles_ >= goal; });
}

int Peer::process(jack_nframes_t frames, void* peer) {
  auto& self = *static_cast<Peer*>(peer);
  std::fill_n(static_cast<float*>(jack_port_get_buffer(self.level_, frames)), frames, level);

  void* const in = jack_port_get_buffer(self.in_, frames);
  for (std::uint32_t i = 0; i < jack_midi_get_event_count(in); ++i) {
    jack_midi_event_t found;
    jack_midi_event_get(&found, in, i);
    Event event{};
    event.size = static_cast<std::uint8_t>(std::min(found.size, event.bytes.size()));
    std::copy_n(found.buffer, event.size, event.bytes.begin());
    self.incoming_.push(event);
  }

  if (jack_port_t* const port = self.out_) {
    void* const out = jack_port_get_buffer(port, frames);
    jack_midi_clear_buffer(out);
    const jack_nframes_t most = messages_a_second * frames / jack_get_sample_rate(self.client_) + 1;
    for (jack_nframes_t i = 0; i < most; ++i, self.outgoing_.pop()) {
      const Event* event = self.outgoing_.front();
      if (event == nullptr) break;
      jack_midi_event_write(out, 0, event->bytes.data(), event->size);
    }
  }
  for (std::size_t track = 0; track < self.track_ports_.size(); ++track) {
    auto* samples = static_cast<float*>(jack_port_get_buffer(self.track_ports_[track], frames));
    for (std::size_t i = 0; i < frames; ++i)
      samples[i] = self.tracks_[((self.played_ + i) * self.track_ports_.size() + track) %
                                self.tracks_.size()];
  }
  self.played_ += frames;
  ++self.cycles_;
  return 0;
}

}  // namespace animac::test
