#pragma once

#include <jack/jack.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "app/live/jack/jack_server.hpp"
#include "core/base/queue.hpp"

namespace animac::test {

using Bytes = std::vector<std::uint8_t>;

// Points this process's JACK clients at the server. Call before any is made.
void join(const JackServer& server);

// Simulates another application within the test's process: a controller with the MIDI ports
// NAME:out and NAME:in, and a sound source NAME:level that holds one value.
class Peer {
 public:
  static constexpr float level = 0.25F;

  // It also loops any `tracks`, which are interleaved, on NAME:track_0 and so on.
  explicit Peer(const std::string& name, std::vector<float> tracks = {}, std::size_t width = 0);
  ~Peer();
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;

  // Up to seven bytes. They leave at 20,000 messages a second, by the server's clock.
  void send(const Bytes& bytes);
  // All messages received so far.
  const std::vector<Bytes>& heard();

  // Takes NAME:out away and puts it back at once.
  void replug();

  bool connect(const std::string& from, const std::string& to);
  std::vector<std::string> ports(const std::string& pattern) const;

 private:
  struct Event {
    std::array<std::uint8_t, 7> bytes;
    std::uint8_t size;
  };

  static int process(jack_nframes_t frames, void* peer);
  void await_cycle() const;

  Queue<Event> outgoing_{1U << 16U};
  Queue<Event> incoming_{1U << 16U};
  std::vector<Bytes> heard_;
  std::vector<float> tracks_;
  std::vector<jack_port_t*> track_ports_;
  std::size_t played_ = 0;
  jack_client_t* client_;
  std::atomic<jack_port_t*> out_{nullptr};
  std::atomic<jack_port_t*> in_{nullptr};
  std::atomic<jack_port_t*> level_{nullptr};
  std::atomic<int> cycles_{0};
};

}  // namespace animac::test
