// soak_peer flood|control
//
// The soak's JACK clients. Each runs until its input ends, and then prints what it counted.
//   flood    sends animac:in 20,000 messages a second, with chords among them, while a second
//            client with a controller's name is plugged in and pulled out again
//   control  is plugged in and out likewise, and only reads locked memory, which is renewed as a
//            reload renews animac's. So its dropouts, waits and slow callbacks are the machine's.

#include <jack/jack.h>
#include <jack/midiport.h>
#include <malloc.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <memory>
#include <random>
#include <string_view>
#include <thread>

namespace {

using namespace std::chrono_literals;

using Memory = std::array<char, std::size_t{8} << 20U>;
constexpr std::size_t page_bytes = 4096;

using Message = std::array<jack_midi_data_t, 3>;

// A client whose one port turns the knobs of CC 16 to 23 at random. Every 10,000 messages it plays
// a new chord of eight notes.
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

  // Each callback from now on reads a byte of each of its pages.
  void keep_reading(const Memory& memory) { memory_ = memory.data(); }

 private:
  static int process(jack_nframes_t frames, void* data) {
    auto& self = *static_cast<Controller*>(data);
    void* buffer = jack_port_get_buffer(self.port_, frames);
    jack_midi_clear_buffer(buffer);
    self.frames_ += frames;
    const long due = self.frames_ * self.per_s_ / jack_get_sample_rate(self.client_);
    for (; self.sent_ < due; ++self.sent_) {
      const Message message = self.next_message();
      if (jack_midi_event_write(buffer, 0, message.data(), message.size()) != 0) break;
    }
    if (const volatile char* memory = self.memory_) {
      for (std::size_t at = 0; at < sizeof(Memory); at += page_bytes) (void)memory[at];
    }
    return 0;
  }

  Message next_message() {
    const auto any = [this](std::size_t least, std::size_t choices) {
      return static_cast<jack_midi_data_t>(least + random_() % choices);
    };
    const auto step = static_cast<std::size_t>((sent_ + 5000) % 10'000);
    if (step < chord_.size()) return {0x80, chord_[step], 0};
    const std::size_t note = step - chord_.size();
    if (note >= chord_.size()) return {0xb0, any(16, 8), any(0, 128)};
    chord_[note] = any(40 + 5 * note, 5);
    return {0x90, chord_[note], any(64, 64)};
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
  std::array<jack_midi_data_t, 8> chord_{};
  std::atomic<const char*> memory_{nullptr};
  std::atomic<long> sent_{0};
  std::atomic<long> dropouts_{0};
};

}  // namespace

int main(int argc, char** argv) {
  const bool floods = argc == 2 && argv[1] == std::string_view("flood");
  if (!floods) mlockall(MCL_CURRENT);
  mallopt(M_MMAP_THRESHOLD, 128 << 10);             // so that each Memory has new pages
  std::array<std::unique_ptr<Memory>, 2> memories;  // the one before may still be in use
  Controller peer(floods ? "soak-flood" : "soak-control", floods ? 20000 : 0);
  if (!peer.is_open() || (floods && !peer.join("animac:in"))) return 1;

  std::atomic<bool> ending{false};
  long plugged = 0;
  long taken = 0;
  std::thread plugs([&] {
    for (; !ending; std::this_thread::sleep_for(1s)) {
      if (!floods) {
        const Memory& memory = *(memories[plugged % 2] = std::make_unique<Memory>());
        mlock(&memory, sizeof memory);
        peer.keep_reading(memory);
      }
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
