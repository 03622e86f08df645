#pragma once

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <span>

namespace animac::test {

// The board's end of a serial line: a pseudo-terminal, linked at `path` until this is destroyed.
class FakeSerialPort {
 public:
  explicit FakeSerialPort(std::filesystem::path path)
      : path_(std::move(path)), file_(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)) {
    termios mode{};
    if (file_ < 0 || grantpt(file_) != 0 || unlockpt(file_) != 0 || tcgetattr(file_, &mode) != 0)
      throw std::runtime_error("no pseudo-terminal");
    cfmakeraw(&mode);
    tcsetattr(file_, TCSANOW, &mode);
    std::filesystem::create_symlink(ptsname(file_), path_);
  }
  FakeSerialPort(const FakeSerialPort&) = delete;
  FakeSerialPort& operator=(const FakeSerialPort&) = delete;
  ~FakeSerialPort() {
    unlink(path_.c_str());
    close(file_);
  }

  // As on a real line, unread bytes are lost.
  void send(std::span<const std::uint8_t> bytes) const {
    std::ignore = write(file_, bytes.data(), bytes.size());
  }

 private:
  std::filesystem::path path_;
  int file_;
};

}  // namespace animac::test
