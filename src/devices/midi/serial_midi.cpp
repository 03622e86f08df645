#include "devices/midi/serial_midi.hpp"

#include <atomic>
#include <map>
#include <set>
#include <thread>

#include "core/base/diagnostic.hpp"
#include "devices/midi/serial_decoder.hpp"
#include "devices/midi/serial_port.hpp"

namespace animac {
namespace {

constexpr std::string_view serial_prefix = "serial harness ";

// An open port, and the thread that reads it.
class SerialLine {
 public:
  SerialLine(std::string source, const std::string& path, std::function<void(MidiBytes)> hear)
      : source_(std::move(source)),
        port_(SerialPort::open(path)),
        hear_(std::move(hear)),
        thread_([this] { run(); }) {}
  SerialLine(const SerialLine&) = delete;
  SerialLine& operator=(const SerialLine&) = delete;
  ~SerialLine() {
    is_open_ = false;
    thread_.join();
  }

  const std::string& source() const noexcept { return source_; }
  bool is_open() const noexcept { return is_open_; }

 private:
  void run() {
    SerialDecoder decoder;
    std::array<std::uint8_t, 256> bytes{};
    while (is_open_) {
      const std::optional<std::size_t> count = port_->read(bytes);
      if (!count) is_open_ = false;
      for (const std::uint8_t byte : std::span(bytes).first(count.value_or(0))) {
        if (const auto pair = decoder.take(byte)) {
          for (const MidiMessage& message : *pair) hear_(midi_bytes(message));
        }
      }
    }
  }

  std::string source_;
  std::unique_ptr<SerialPort> port_;
  std::function<void(MidiBytes)> hear_;
  std::atomic<bool> is_open_{true};
  std::thread thread_;
};

class SerialMidi final : public MidiSystem {
 public:
  SerialMidi(std::vector<std::string> wishes, Hear hear,
             std::function<void(const std::string&)> complain)
      : hear_(std::move(hear)), complain_(std::move(complain)) {
    for (std::string& wish : wishes) complaints_[std::move(wish)];
  }

  std::string driver() const override { return std::string(serial_driver); }

  std::vector<std::string> sources() override {
    std::vector<std::string> names;
    for (const auto& entry : complaints_) {
      std::string name = std::string(serial_prefix) + entry.first;
      const auto has_it = [&](const auto& line) { return line.second.source() == name; };
      if (std::ranges::any_of(lines_, has_it) || find_serial_port(entry.first)) {
        names.push_back(std::move(name));
      } else {
        complain(entry.first, Error({entry.first}, "there is no such serial port yet",
                                    "plug the board in, or see \"animac devices\""));
      }
    }
    return names;
  }

  bool listen(int slot, const std::string& source, int /*nth*/) override {
    const std::string wish = source.substr(serial_prefix.size());
    const std::optional<std::string> path = find_serial_port(wish);
    try {
      if (path) lines_.try_emplace(slot, source, *path, std::bind_front(hear_, slot));
    } catch (const Error& error) {
      complain(wish, error);
    }
    return lines_.contains(slot);
  }

  bool is_listening(int slot) override { return lines_.at(slot).is_open(); }
  void hang_up(int slot) override { lines_.erase(slot); }

  std::vector<std::string> destinations() override { return {}; }
  bool open_own_ports(int /*slot*/) override { return false; }
  bool speak(int /*slot*/, const std::string& /*destination*/, int /*nth*/) override {
    return false;
  }
  void send(int /*slot*/, MidiMessage /*message*/) override {}

 private:
  void complain(const std::string& wish, const Error& error) {
    if (complaints_[wish].insert(error.what()).second) complain_(error.what());
  }

  Hear hear_;
  std::function<void(const std::string&)> complain_;
  std::map<std::string, std::set<std::string>> complaints_;  // for each wish
  std::map<int, SerialLine> lines_;
};

}  // namespace

std::unique_ptr<MidiSystem> open_serial_midi(std::vector<std::string> wishes, MidiSystem::Hear hear,
                                             std::function<void(const std::string&)> complain) {
  return std::make_unique<SerialMidi>(std::move(wishes), std::move(hear), std::move(complain));
}

}  // namespace animac
