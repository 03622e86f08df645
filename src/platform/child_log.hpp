#pragma once

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

#include "platform/files.hpp"

namespace animac {

// A child's output goes to an anonymous file, which unlike a pipe never fills and blocks it.
class ChildLog {
 public:
  ChildLog() : file_(open_temporary_stream()) {
    if (file_ == nullptr) throw std::system_error(errno, std::generic_category());
  }
  ChildLog(const ChildLog&) = delete;
  ChildLog& operator=(const ChildLog&) = delete;
  ~ChildLog() { std::fclose(file_); }

  std::FILE* file() const noexcept { return file_; }

  std::string tail(std::size_t most_bytes) const {
    if (std::fseek(file_, -static_cast<long>(most_bytes), SEEK_END) != 0 &&
        std::fseek(file_, 0, SEEK_SET) != 0) {
      return {};
    }
    std::string text(most_bytes, '\0');
    text.resize(std::fread(text.data(), 1, text.size(), file_));
    return text;
  }

 private:
  std::FILE* file_;
};

}  // namespace animac
