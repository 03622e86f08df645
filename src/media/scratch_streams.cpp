#include "media/scratch_streams.hpp"

#include <algorithm>
#include <cerrno>
#include <utility>

#include "media/output_file.hpp"
#include "platform/files.hpp"

namespace animac {
namespace {

constexpr std::size_t scratch_memory_bytes = std::size_t{2} << 20U;

void check_scratch_io(bool done) {
  if (!done) throw write_failure("a temporary file", {errno, std::generic_category()});
}

}  // namespace

ScratchStreams::ScratchStreams(std::size_t streams)
    : chains_(streams),
      block_bytes_(std::clamp<std::size_t>(scratch_memory_bytes / (streams + 1), 256, 16384)) {}

void ScratchStreams::append(std::size_t stream, std::string_view bytes) {
  Chain& chain = chains_[stream];
  chain.tail += bytes;
  chain.size += std::ssize(bytes);
  while (chain.tail.size() >= block_bytes_) store(chain);
}

std::size_t ScratchStreams::read(std::size_t stream, std::span<char> out) {
  Chain& chain = chains_[stream];
  std::size_t done = 0;
  while (done < out.size()) {
    if (chain.taken == chain.head.size()) fetch(chain);
    if (chain.head.empty()) break;
    const std::size_t count = chain.head.copy(&out[done], out.size() - done, chain.taken);
    chain.taken += count;
    done += count;
  }
  return done;
}

std::int64_t ScratchStreams::reserve() noexcept {
  const auto size = static_cast<std::int64_t>(sizeof(std::int64_t) + block_bytes_);
  return std::exchange(reserved_, reserved_ + size);
}

void ScratchStreams::store(Chain& chain) {
  if (!file_) file_.reset(open_temporary_stream());
  check_scratch_io(file_ != nullptr);
  if (chain.blocks++ == 0) chain.read_offset = chain.write_offset = reserve();
  seek(std::exchange(chain.write_offset, reserve()));
  check_scratch_io(std::fwrite(&chain.write_offset, sizeof chain.write_offset, 1, file_.get()) ==
                       1 &&
                   std::fwrite(chain.tail.data(), block_bytes_, 1, file_.get()) == 1);
  chain.tail.erase(0, block_bytes_);
}

void ScratchStreams::fetch(Chain& chain) {
  chain.taken = 0;
  if (chain.blocks == 0) {
    chain.head = std::exchange(chain.tail, {});
    return;
  }
  --chain.blocks;
  chain.head.resize(block_bytes_);
  seek(chain.read_offset);
  check_scratch_io(std::fread(&chain.read_offset, sizeof chain.read_offset, 1, file_.get()) == 1 &&
                   std::fread(chain.head.data(), block_bytes_, 1, file_.get()) == 1);
}

void ScratchStreams::seek(std::int64_t offset) {
  check_scratch_io(seek_stream(file_.get(), offset));
}

}  // namespace animac
