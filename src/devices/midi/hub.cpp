#include "devices/midi/hub.hpp"

#include <future>

#include "core/base/queue.hpp"
#include "devices/midi/port_manager.hpp"
#include "devices/sound/driver_thread.hpp"
#include "platform/stderr_silencer.hpp"
#include "platform/stop_signals.hpp"

namespace animac {
namespace {

constexpr std::chrono::milliseconds send_period{5};
constexpr std::chrono::milliseconds scan_period{200};
constexpr std::size_t waiting_messages = 4096;

struct Outgoing {
  int slot;
  MidiMessage message;
};

}  // namespace

struct MidiHub::Impl {
  explicit Impl(Hooks hooks) : dispatcher(std::move(hooks)) {}

  // [hub] Polls, so that `send` needs no system call to wake it.
  void run(std::promise<void>& scanned) {
    using Clock = std::chrono::steady_clock;
    MidiPortManager port_manager(dispatcher, native_midi_factories(), jack_midi_factory());
    port_manager.scan();
    scanned.set_value();

    std::vector<Outgoing> batch(outgoing.capacity());
    for (auto scan_due = Clock::now() + scan_period; !closing;) {
      for (const Outgoing& each : std::span(batch).first(outgoing.pop(batch))) {
        port_manager.send(each.slot, each.message);
      }
      if (Clock::now() >= scan_due) {
        port_manager.scan();
        scan_due = Clock::now() + scan_period;
      }
      std::this_thread::sleep_for(send_period);
    }
  }

  Queue<Outgoing> outgoing{waiting_messages};
  MidiDispatcher dispatcher;
  std::atomic<bool> closing{false};
  std::promise<void> ended;
};

MidiHub::MidiHub(Hooks hooks) : impl_(std::make_shared<Impl>(std::move(hooks))) {
  silence_audio_libraries();
  const StderrSilencer silencer;
  std::promise<void> scanned;
  const std::future<void> first_scan = scanned.get_future();
  thread_ = std::thread([impl = impl_, scanned = std::move(scanned)]() mutable {
    // The drivers' threads inherit this, and do not expect interruption.
    block_signals_in_this_thread();
    impl->run(scanned);
    impl->ended.set_value();
  });
  first_scan.wait_for(driver_timeout);  // a stuck server's ports appear when it recovers
}

MidiHub::~MidiHub() { close(); }

// It waits for the ports to close: a JACK client that ends without closing stalls its server.
void MidiHub::close() noexcept {
  if (!thread_.joinable()) return;
  impl_->dispatcher.close();
  impl_->closing = true;
  if (impl_->ended.get_future().wait_for(driver_timeout) == std::future_status::ready) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

void MidiHub::send(int slot, MidiMessage message) noexcept {
  const auto bytes = midi_bytes(message);
  const bool well_formed = read_midi(std::span(bytes).first(midi_size(message.status))).has_value();
  if (well_formed && slot >= 0 && slot < slots) impl_->outgoing.push({slot, message});
}

std::vector<std::string> MidiHub::names() const { return impl_->dispatcher.names(); }
std::int64_t MidiHub::received() const noexcept { return impl_->dispatcher.received(); }
std::int64_t MidiHub::dropped() const noexcept { return impl_->dispatcher.dropped(); }

}  // namespace animac
