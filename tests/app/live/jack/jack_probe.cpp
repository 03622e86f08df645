// jack_probe FILE OUTPUTS [MIDI_PORT]
//
// Stands in for both the scope and the controller. It records the first so many of animac's outputs
// as raw floats, with one more channel that is 1 at the sample where it sent MIDI. SIGUSR1 has it
// send CC 17 = 96 on channel 1 from its port probe:knobs. SIGTERM ends it.

#include <jack/jack.h>
#include <jack/midiport.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

namespace {

std::atomic<bool> sending{false};
std::atomic<bool> ending{false};

struct Probe {
  std::FILE* file = nullptr;
  jack_port_t* knobs = nullptr;
  std::vector<jack_port_t*> inputs;
  std::atomic<bool> recording{false};
};

// It writes to a file in the callback, which is safe only because the server waits for its clients.
int process(jack_nframes_t frames, void* data) {
  const Probe& probe = *static_cast<Probe*>(data);
  void* midi = jack_port_get_buffer(probe.knobs, frames);
  jack_midi_clear_buffer(midi);
  if (!probe.recording) return 0;

  const std::size_t width = probe.inputs.size() + 1;
  std::vector<float> block(frames * width);
  for (std::size_t channel = 0; channel < probe.inputs.size(); ++channel) {
    const auto* in = static_cast<float*>(jack_port_get_buffer(probe.inputs[channel], frames));
    for (std::size_t i = 0; i < frames; ++i) block[i * width + channel] = in[i];
  }
  if (sending.exchange(false)) {
    for (const jack_midi_data_t position : {64, 96}) {
      const std::array<jack_midi_data_t, 3> message{0xb0, 17, position};
      jack_midi_event_write(midi, 0, message.data(), message.size());
    }
    block[width - 1] = 1;
  }
  std::fwrite(block.data(), sizeof(float), block.size(), probe.file);
  std::fflush(probe.file);
  return 0;
}

void wait_a_little() { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }

// The other port may not be there yet.
void connect(jack_client_t* client, const std::string& from, const std::string& to) {
  while (!ending && (jack_port_by_name(client, from.c_str()) == nullptr ||
                     jack_connect(client, from.c_str(), to.c_str()) != 0)) {
    wait_a_little();
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  std::signal(SIGUSR1, [](int) { sending = true; });
  std::signal(SIGTERM, [](int) { ending = true; });
  jack_client_t* client = jack_client_open("probe", JackNoStartServer, nullptr);
  Probe probe{.file = std::fopen(argv[1], "wb")};
  if (client == nullptr || probe.file == nullptr) return 1;

  probe.knobs = jack_port_register(client, "knobs", JACK_DEFAULT_MIDI_TYPE, JackPortIsOutput, 0);
  const int outputs = std::stoi(argv[2]);
  for (int i = 0; i < outputs; ++i) {
    const std::string name = "in_" + std::to_string(i);
    probe.inputs.push_back(
        jack_port_register(client, name.c_str(), JACK_DEFAULT_AUDIO_TYPE, JackPortIsInput, 0));
  }
  jack_set_process_callback(client, process, &probe);
  jack_activate(client);
  std::puts("ready");
  std::fflush(stdout);

  for (int i = 0; i < outputs; ++i) {
    connect(client, "PortAudio:out_" + std::to_string(i), jack_port_name(probe.inputs[i]));
  }
  if (argc > 3) connect(client, jack_port_name(probe.knobs), argv[3]);
  probe.recording = true;
  while (!ending) wait_a_little();
  jack_client_close(client);
  return std::fclose(probe.file) == 0 ? 0 : 1;
}
