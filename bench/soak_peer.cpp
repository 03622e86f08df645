// soak_peer flood|control
//
// The soak's JACK clients. Each runs until its input ends, and then prints what it counted.
//   flood    sends animac:in 20,000 messages a second, while a second client with a controller's
//            name is plugged in and pulled out again
//   control  is plugged in and out likewise but does nothing, so its dropouts are the machine's

#include <jack/jack.h>
#include <jack/midiport.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <random>
#include <string_view>
#include <thread>

namespace {

using namespace std::chrono_literals;

// A client whose one port turns the knobs of CC 16 to 23 at random.
class Controller {
 public:
  Controller(const char* name, long messages_per_s)
      : client_(jack_client_open(name, JackNoStartServer, nullptr)), per_s_(messages_per_s) {
    if (client_ == nullptr) return;
    port_ = jack_port_register(client_, "out", JACK_DEFAULT_MIDI_TYPE, JackPortIsOutput, 0);
    jack_set_process_callback(client_, process, this);
    jack_set_xrun_callback(client_, count_dropout, this);
    jack_activate(client_);
  }
  Controller(const Controller&) = delete;
  Controller& operator=(const Controller&) = delete;
  ~Controller() {
    if (client_ != nullptr) jack_client_close(client_);
  }

  bool is_open() const { return client_ != nullptr; }
  bool is_heard() const { return is_open() && jack_port_connected(port_) > 0; }
  bool join(const char* port) { return jack_connect(client_, jack_port_name(port_), port) == 0; }
  long sent() const { return sent_; }
  long dropouts() const { return dropouts_; }

 private:
  static int process(jack_nframes_t frames, void* data) {
    auto& self = *static_cast<Controller*>(data);
    void* buffer = jack_port_get_buffer(self.port_, frames);
    jack_midi_clear_buffer(buffer);
    self.frames_ += frames;
    const long due = self.frames_ * self.per_s_ / jack_get_sample_rate(self.client_);
    for (; self.sent_ < due; ++self.sent_) {
      const std::array<jack_midi_data_t, 3> bytes{
          0xb0, static_cast<jack_midi_data_t>(16 + self.random_() % 8),
          static_cast<jack_midi_data_t>(self.random_() % 128)};
      if (jack_midi_event_write(buffer, 0, bytes.data(), bytes.size()) != 0) break;
    }
    return 0;
  }

  static int count_dropout(void* data) {
    ++static_cast<Controller*>(data)->dropouts_;
    return 0;
  }

  jack_client_t* client_;
  jack_port_t* port_ = nullptr;
  long per_s_;
  long frames_ = 0;
  std::minstd_rand random_;
  std::atomic<long> sent_{0};
  std::atomic<long> dropouts_{0};
};

}  // namespace

int main(int argc, char** argv) {
  const bool floods = argc == 2 && argv[1] == std::string_view("flood");
  Controller peer(floods ? "soak-flood" : "soak-control", floods ? 20000 : 0);
  if (!peer.is_open() || (floods && !peer.join("animac:in"))) return 1;

  std::atomic<bool> ending{false};
  long plugged = 0;
  long taken = 0;
  std::thread plugs([&] {
    for (; !ending; std::this_thread::sleep_for(1s)) {
      const Controller guest(floods ? "nanoKONTROL2" : "soak-guest", floods ? 200 : 0);
      std::this_thread::sleep_for(3s);
      ++plugged;
      taken += guest.is_heard() ? 1 : 0;
    }
  });
  while (std::getchar() != EOF) {
  }
  ending = true;
  plugs.join();
  std::printf("%ld %ld %ld %ld\n", peer.dropouts(), peer.sent(), plugged, taken);
}
