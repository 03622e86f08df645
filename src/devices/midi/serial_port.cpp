#include "devices/midi/serial_port.hpp"

#include <fmt/format.h>
#include <libserialport.h>

#include <filesystem>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>
#endif

namespace animac {
namespace {

constexpr int midi_baud = 31250;
constexpr int read_timeout_ms = 100;

Error serial_open_error(const std::string& path, int code) {
  const std::error_code cause(code, std::system_category());
  return {{path},
          fmt::format("cannot open this serial port ({})", lower_case(cause.message())),
          cause == std::errc::permission_denied
              ? "join the group that owns it, often dialout, and log in again"
              : "check its name, and close any other program that has it"};
}

class HardwarePort final : public SerialPort {
 public:
  HardwarePort(sp_port* port, const std::string& path) : port_(port) {
    // The rate comes last: on macOS an odd one is set by an ioctl, and tcsetattr then refuses it.
    if (sp_open(port, SP_MODE_READ) != SP_OK || sp_set_bits(port, 8) != SP_OK ||
        sp_set_parity(port, SP_PARITY_NONE) != SP_OK || sp_set_stopbits(port, 1) != SP_OK ||
        sp_set_flowcontrol(port, SP_FLOWCONTROL_NONE) != SP_OK ||
        sp_set_baudrate(port, midi_baud) != SP_OK)
      throw serial_open_error(path, sp_last_error_code());
    sp_flush(port, SP_BUF_INPUT);  // buffered bytes came at another baud rate
  }

  // An unplugged port reads as empty, but fails to report how many bytes are waiting.
  std::optional<std::size_t> read(std::span<std::uint8_t> bytes) override {
    const int count =
        sp_blocking_read_next(port_.get(), bytes.data(), bytes.size(), read_timeout_ms);
    if (count < 0 || (count == 0 && sp_input_waiting(port_.get()) < 0)) return std::nullopt;
    return count;
  }

 private:
  struct Close {
    void operator()(sp_port* port) const noexcept {
      sp_close(port);
      sp_free_port(port);
    }
  };
  std::unique_ptr<sp_port, Close> port_;
};

#ifndef _WIN32
// A terminal with no hardware behind it, such as socat's end of a radio or a network link.
// libserialport does not take those.
class PseudoTerminalPort final : public SerialPort {
 public:
  explicit PseudoTerminalPort(const std::string& path)
      : file_(::open(path.c_str(), O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)) {
    termios mode{};
    if (file_ < 0 || tcgetattr(file_, &mode) != 0) {
      const int code = errno;
      if (file_ >= 0) close(file_);
      throw code == ENOTTY ? Error({path}, "this is not a serial port", "see \"animac devices\"")
                           : serial_open_error(path, code);
    }
    cfmakeraw(&mode);
    tcsetattr(file_, TCSAFLUSH, &mode);
  }
  PseudoTerminalPort(const PseudoTerminalPort&) = delete;
  PseudoTerminalPort& operator=(const PseudoTerminalPort&) = delete;
  ~PseudoTerminalPort() override { close(file_); }

  std::optional<std::size_t> read(std::span<std::uint8_t> bytes) override {
    pollfd watch{file_, POLLIN, 0};
    if (poll(&watch, 1, read_timeout_ms) <= 0) return 0;
    const ssize_t count = ::read(file_, bytes.data(), bytes.size());
    if (count > 0) return count;
    return count < 0 && (errno == EAGAIN || errno == EINTR) ? std::optional<std::size_t>(0)
                                                            : std::nullopt;
  }

 private:
  int file_;
};
#endif

}  // namespace

std::vector<SerialPortName> usb_serial_ports() {
  std::vector<SerialPortName> names;
  sp_port** ports = nullptr;
  if (sp_list_ports(&ports) != SP_OK) return names;
  for (sp_port** port = ports; *port != nullptr; ++port) {
    const char* description = sp_get_port_description(*port);
    if (sp_get_port_transport(*port) == SP_TRANSPORT_USB)
      names.push_back({sp_get_port_name(*port), description != nullptr ? description : ""});
  }
  sp_free_port_list(ports);
  return names;
}

std::optional<std::string> find_serial_port(const std::string& pattern) {
  if (pattern.find('/') != std::string::npos) {
    std::error_code absent;
    const std::filesystem::path path = std::filesystem::canonical(pattern, absent);
    return absent ? std::nullopt : std::optional(path.string());
  }
  for (const auto& [path, description] : usb_serial_ports()) {
    if (lower_case(fmt::format("usb {} {}", path, description)).find(lower_case(pattern)) !=
        std::string::npos)
      return path;
  }
  return std::nullopt;
}

std::unique_ptr<SerialPort> SerialPort::open(const std::string& path) {
  if (sp_port* port = nullptr; sp_get_port_by_name(path.c_str(), &port) == SP_OK)
    return std::make_unique<HardwarePort>(port, path);
#ifdef _WIN32
  throw serial_open_error(path, sp_last_error_code());
#else
  return std::make_unique<PseudoTerminalPort>(path);
#endif
}

}  // namespace animac
