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

// The USB serial ports, where a board will be.
std::vector<SerialPortName> usb_serial_ports();

// Finds a connected port by path, by part of its description, or by "usb" for any.
std::optional<std::string> find_serial_port(const std::string& pattern);

// A serial port, open for reading at MIDI's 31,250 baud.
class SerialPort {
 public:
  static std::unique_ptr<SerialPort> open(const std::string& path);  // throws Error
  virtual ~SerialPort() = default;

  // Waits at most 0.1 s. Returns nullopt, rather than 0, once the port is disconnected.
  virtual std::optional<std::size_t> read(std::span<std::uint8_t> bytes) = 0;
};

}  // namespace animac
