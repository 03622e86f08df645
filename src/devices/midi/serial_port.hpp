#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace animac {

struct SerialPortName {
  std::string path;
  std::string description;
};

// Those on USB, which is where a board will be.
std::vector<SerialPortName> usb_serial_ports();

// The port that is meant by a path, by part of a description, or by "usb" for any, if it is there.
std::optional<std::string> find_serial_port(const std::string& pattern);

// A serial port, open for reading at MIDI's 31,250 baud.
class SerialPort {
 public:
  static std::unique_ptr<SerialPort> open(const std::string& path);  // throws Error
  virtual ~SerialPort() = default;

  // Waits a tenth of a second at most. Nothing, rather than 0, once the port has gone.
  virtual std::optional<std::size_t> read(std::span<std::uint8_t> bytes) = 0;
};

}  // namespace animac
