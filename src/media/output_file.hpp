#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "media/output_guard.hpp"

namespace animac {

// Why a file cannot be written, and what to do about it.
Error write_failure(std::string name, std::error_code cause);

// Where a file lies, or will, if `path` is a symbolic link.
std::filesystem::path resolve_symlinks(std::filesystem::path path);

// A file that appears whole or not at all. It grows under another name and takes its own in
// `commit`; if that never comes, it is removed and any older file stays. A device or a FIFO is
// written to, never replaced. `check_replaceable` is asked both now and in `commit`. Everything
// throws Error.
class OutputFile {
 public:
  OutputFile(std::filesystem::path path, Replace replace);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::filesystem::path& path() const noexcept { return path_; }
  // The temporary file, for another program to write. Empty for a device or a FIFO.
  const std::filesystem::path& temp_path() const noexcept { return temp_path_; }

  // Fails now if the disk lacks room for this many bytes, rather than when it fills up.
  void require_space(std::int64_t bytes) const;

  void write(std::string_view bytes);
  // For going back to patch a header, and returning to the end.
  void seek(std::int64_t position);
  std::int64_t position() const noexcept { return position_; }
  std::int64_t size() const noexcept { return size_; }

  void commit();

 private:
  struct Close {
    void operator()(std::FILE* stream) const noexcept { std::fclose(stream); }
  };
  using Stream = std::unique_ptr<std::FILE, Close>;

  Stream open(const std::filesystem::path& path, const char* mode) const;
  void open_temp_file();
  void copy_to_fifo();
  [[noreturn]] void fail(std::error_code cause) const;

  std::filesystem::path path_;
  Replace replace_;
  std::filesystem::path target_;     // `path_` with symlinks resolved
  std::filesystem::path temp_path_;  // empty if there is none to remove
  std::vector<char> buffer_;         // outlives the stream
  Stream stream_;
  bool fifo_ = false;
  std::int64_t position_ = 0;
  std::int64_t size_ = 0;
};

// Writes a small file, whole or not at all. One that the user has named needs another `replace`.
void write_file(const std::filesystem::path& path, std::string_view bytes,
                Replace replace = Replace::update);

// With the folders above it. If that fails, so will writing in it, which says why.
void create_folder(const std::filesystem::path& folder);

// Writes to standard output, and flushes it.
void write_stdout(std::string_view bytes);

}  // namespace animac
