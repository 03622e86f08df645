// knobs latency|flood SECONDS
//
// A controller and a recorder in one JACK client, so that both go by the server's sample count.
//   latency  throws CC 1 to and fro, and prints how many samples X took to change its sign
//   flood    sends 20,000 messages a second to CC 1 to 8, and prints each one's last position
//   beside
//            the level that outputs 4 to 11 then settle at

#include <jack/jack.h>
#include <jack/midiport.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <random>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace {

constexpr int knobs = 8;
constexpr int first_value = 3;  // after x, y and z

struct Bench {
  bool floods = false;
  long rate_hz = 0;
  long end = 0;
  jack_port_t* midi = nullptr;
  std::array<jack_port_t*, first_value + knobs> inputs{};
  std::atomic<bool> running{false};

  std::minstd_rand random;
  long now = 0;
  long next = 0;   // when to send
  long sent = -1;  // when the message that has yet to show was sent
  long messages = 0;
  float resting_x = 0;
  std::vector<long> latencies;
  std::array<int, knobs> positions{};
  std::array<float, knobs> levels{};

  void send(void* buffer, long offset, int knob, int position) {
    const std::array<jack_midi_data_t, 3> bytes{0xb0, static_cast<jack_midi_data_t>(knob + 1),
                                                static_cast<jack_midi_data_t>(position)};
    if (jack_midi_event_write(buffer, offset, bytes.data(), bytes.size()) == 0)
      positions[knob] = position;
    ++messages;
  }

  void step(void* buffer, long offset, float x) {
    if (sent >= 0 && x * resting_x < 0) latencies.push_back(now - std::exchange(sent, -1));
    if (now < next || now >= end) return;
    if (floods) {
      send(buffer, offset, static_cast<int>(random() % knobs), static_cast<int>(random() % 128));
      next = messages * rate_hz / 20000;
    } else if (sent < 0) {
      send(buffer, offset, 0, 127 - positions[0]);
      sent = now;
      resting_x = x;
      next = now + rate_hz / 5 + static_cast<long>(random() % (rate_hz / 10));
    }
  }
};

int process(jack_nframes_t frames, void* data) {
  Bench& bench = *static_cast<Bench*>(data);
  void* buffer = jack_port_get_buffer(bench.midi, frames);
  jack_midi_clear_buffer(buffer);
  if (!bench.running) return 0;
  const auto input = [&](int i) {
    return static_cast<float*>(jack_port_get_buffer(bench.inputs[i], frames));
  };
  const float* x = input(0);
  for (long i = 0; i < frames; ++i, ++bench.now) bench.step(buffer, i, x[i]);
  for (int knob = 0; knob < knobs; ++knob) bench.levels[knob] = input(first_value + knob)[0];
  if (bench.now > bench.end + bench.rate_hz) bench.running = false;
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  jack_client_t* client =
      argc == 3 ? jack_client_open("knobs", JackNoStartServer, nullptr) : nullptr;
  if (client == nullptr) return 1;
  Bench bench;
  bench.floods = argv[1] == std::string("flood");
  bench.rate_hz = jack_get_sample_rate(client);
  bench.end = std::stol(argv[2]) * bench.rate_hz;
  bench.next = bench.floods ? 0 : bench.rate_hz / 2;
  bench.latencies.reserve(5 * std::stol(argv[2]));
  bench.midi = jack_port_register(client, "out", JACK_DEFAULT_MIDI_TYPE, JackPortIsOutput, 0);
  for (int i = 0; jack_port_t*& port : bench.inputs) {
    port = jack_port_register(client, ("in_" + std::to_string(i++)).c_str(),
                              JACK_DEFAULT_AUDIO_TYPE, JackPortIsInput, 0);
  }
  jack_set_process_callback(client, process, &bench);
  bool ready = jack_activate(client) == 0 && jack_connect(client, "knobs:out", "animac:in") == 0;
  for (int i = 0; jack_port_t* port : bench.inputs) {
    ready = ready && jack_connect(client, ("PortAudio:out_" + std::to_string(i++)).c_str(),
                                  jack_port_name(port)) == 0;
  }

  bench.running = ready;
  while (bench.running) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  jack_client_close(client);
  for (const long latency : bench.latencies) std::printf("%ld\n", latency);
  for (int knob = 0; bench.floods && knob < knobs; ++knob)
    std::printf("%d %.9g\n", bench.positions[knob], bench.levels[knob]);
  return ready && bench.sent < 0 ? 0 : 1;
}
