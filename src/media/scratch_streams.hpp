#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animac {

// Byte streams that are appended to in any order, then each read once from the start. They are
// stored in an anonymous file, so that rows can be transposed to columns in constant memory. Every
// call may throw Error.
class ScratchStreams {
 public:
  explicit ScratchStreams(std::size_t streams);

  void append(std::size_t stream, std::string_view bytes);
  std::int64_t size(std::size_t stream) const noexcept { return chains_[stream].size; }

  // Returns the number of bytes read, which is short only at the end.
  std::size_t read(std::size_t stream, std::span<char> out);

 private:
  // Each block in the file begins with the offset of the next.
  struct Chain {
    std::string head, tail;  // before the blocks and after them
    std::size_t taken = 0;   // bytes read from the head
    std::int64_t size = 0;
    std::int64_t blocks = 0;
    std::int64_t read_offset = 0;
    std::int64_t write_offset = 0;
  };
  struct Close {
    void operator()(std::FILE* file) const noexcept { std::fclose(file); }
  };

  std::int64_t reserve() noexcept;
  void store(Chain& chain);
  void fetch(Chain& chain);
  void seek(std::int64_t offset);

  std::vector<Chain> chains_;
  std::size_t block_bytes_;
  std::int64_t reserved_ = 0;
  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace animac
