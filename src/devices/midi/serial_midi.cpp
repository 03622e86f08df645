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
class SerialReader {
 public:
  SerialReader(std::string source, const std::string& path, std::function<void(MidiBytes)> receive)
      : source_(std::move(source)),
        port_(SerialPort::open(path)),
        receive_(std::move(receive)),
        thread_([this] { run(); }) {}
  SerialReader(const SerialReader&) = delete;
  SerialReader& operator=(const SerialReader&) = delete;
  ~SerialReader() {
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
          for (const MidiMessage& message : *pair) receive_(midi_bytes(message));
        }
      }
    }
  }

  std::string source_;
  std::unique_ptr<SerialPort> port_;
  std::function<void(MidiBytes)> receive_;
  std::atomic<bool> is_open_{true};
  std::thread thread_;
};

class SerialMidiBackend final : public MidiBackend {
 public:
  SerialMidiBackend(std::vector<std::string> patterns, ReceiveCallback receive,
                    std::function<void(const std::string&)> on_error)
      : receive_(std::move(receive)), on_error_(std::move(on_error)) {
    for (std::string& pattern : patterns) reported_errors_[std::move(pattern)];
  }

  std::string driver() const override { return std::string(serial_driver); }

  std::vector<std::string> sources() override {
    std::vector<std::string> names;
    for (const auto& entry : reported_errors_) {
      std::string name = std::string(serial_prefix) + entry.first;
      const auto has_it = [&](const auto& line) { return line.second.source() == name; };
      if (std::ranges::any_of(connections_, has_it) || find_serial_port(entry.first)) {
        names.push_back(std::move(name));
      } else {
        on_error(entry.first, Error({entry.first}, "there is no such serial port yet",
                                    "plug the board in, or see \"animac devices\""));
      }
    }
    return names;
  }

  bool connect_input(int slot, const std::string& source, int /*nth*/) override {
    const std::string pattern = source.substr(serial_prefix.size());
    const std::optional<std::string> path = find_serial_port(pattern);
    try {
      const auto deliver = [receive = receive_, slot](MidiBytes bytes) { receive(slot, bytes, 0); };
      if (path) connections_.try_emplace(slot, source, *path, deliver);
    } catch (const Error& error) {
      on_error(pattern, error);
    }
    return connections_.contains(slot);
  }

  bool is_input_connected(int slot) override { return connections_.at(slot).is_open(); }
  void disconnect(int slot) override { connections_.erase(slot); }

  std::vector<std::string> destinations() override { return {}; }
  bool open_own_ports(int /*slot*/) override { return false; }
  bool connect_output(int /*slot*/, const std::string& /*destination*/, int /*nth*/) override {
    return false;
  }
  void send(int /*slot*/, MidiMessage /*message*/) override {}

 private:
  void on_error(const std::string& pattern, const Error& error) {
    if (reported_errors_[pattern].insert(error.what()).second) on_error_(error.what());
  }

  ReceiveCallback receive_;
  std::function<void(const std::string&)> on_error_;
  std::map<std::string, std::set<std::string>> reported_errors_;  // for each pattern
  std::map<int, SerialReader> connections_;
};

}  // namespace

std::unique_ptr<MidiBackend> open_serial_midi(std::vector<std::string> patterns,
                                              MidiBackend::ReceiveCallback receive,
                                              std::function<void(const std::string&)> on_error) {
  return std::make_unique<SerialMidiBackend>(std::move(patterns), std::move(receive),
                                             std::move(on_error));
}

}  // namespace animac
