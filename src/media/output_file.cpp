#include "media/output_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <utility>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"
#include "platform/files.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

// Batches libsndfile's small writes of integer samples. Larger writes mostly bypass it.
constexpr std::size_t buffer_bytes = 65536;

std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace

// Renaming over a link would replace the link and not its file, which need not exist yet.
fs::path resolve_symlinks(fs::path path) {
  constexpr int most_links = 40;
  std::error_code failure;
  for (int i = 0; i < most_links; ++i) {
    const fs::path link = fs::read_symlink(path, failure);
    if (failure) break;
    path = path.parent_path() / link;
  }
  return path;
}

Error write_failure(std::string name, std::error_code cause) {
  const char* remedy = "choose another name or place";
  if (cause == std::errc::no_such_file_or_directory) remedy = "make its folder first";
  if (cause == std::errc::no_space_on_device) remedy = "free some space or use another disk";
  if (cause == std::errc::file_too_large) remedy = "make it shorter or use another disk";
  if (cause == std::errc::device_or_resource_busy) remedy = "close it in any other program";
  if (cause == std::errc::broken_pipe) remedy = "check the program that reads it";
  return {
      {std::move(name)}, fmt::format("cannot write it ({})", lower_case(cause.message())), remedy};
}

OutputFile::OutputFile(fs::path path, Replace replace)
    : path_(std::move(path)), replace_(replace), buffer_(buffer_bytes) {
  check_replaceable(path_, replace_);
  std::error_code failure;
  const fs::file_status old = fs::status(path_, failure);
  if (!fs::status_known(old)) fail(failure);
  fifo_ = fs::is_fifo(old);
  if (fifo_) {
    // A FIFO cannot seek, so the data is buffered in an anonymous file.
    stream_.reset(open_temporary_stream());
    if (!stream_) fail(last_error());
  } else if (fs::exists(old) && !fs::is_regular_file(old)) {
    stream_ = open(path_, "wb");
  } else {
    open_temp_file();
    if (fs::exists(old))
      fs::permissions(temp_path_, old.permissions() | fs::perms::owner_write, failure);
  }
  std::setvbuf(stream_.get(), buffer_.data(), _IOFBF, buffer_.size());
}

OutputFile::~OutputFile() {
  stream_.reset();
  std::error_code ignored;
  if (!temp_path_.empty()) fs::remove(temp_path_, ignored);
}

OutputFile::Stream OutputFile::open(const fs::path& path, const char* mode) const {
  Stream stream(open_stream(path, mode));
  if (!stream) fail(last_error());
  return stream;
}

// In the target's own folder, because a rename is atomic only within one file system.
void OutputFile::open_temp_file() {
  target_ = resolve_symlinks(path_);
  fs::path temp_path = target_;
  temp_path.replace_filename(fmt::format(".animac-{:08x}.part", std::random_device()()));
  stream_ = open(temp_path, "wbx");
  temp_path_ = std::move(temp_path);
}

void OutputFile::require_space(std::int64_t bytes) const {
  if (temp_path_.empty()) return;
  std::error_code failure;
  const fs::space_info space = fs::space(temp_path_, failure);
  // Some network file systems claim to have no size at all.
  if (failure || space.capacity == 0 || std::cmp_less_equal(bytes, space.available)) return;
  throw Error({path_.string()},
              fmt::format("cannot write it (it needs {} MB, and the disk has space for {})",
                          bytes / 1000000 + 1, space.available / 1000000),
              "make it shorter or use another disk");
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) < bytes.size()) fail(last_error());
  position_ += static_cast<std::int64_t>(bytes.size());
  size_ = std::max(size_, position_);
}

void OutputFile::seek(std::int64_t position) {
  if (position == position_) return;
  if (!seek_stream(stream_.get(), position)) fail(last_error());
  position_ = position;
}

void OutputFile::commit() {
  if (fifo_) copy_to_fifo();
  if (std::fclose(stream_.release()) != 0) fail(last_error());
  if (temp_path_.empty()) return;
  check_replaceable(path_, replace_);
  std::error_code failure;
  rename_over(temp_path_, target_, failure);
  if (failure) fail(failure);
  temp_path_.clear();
}

void OutputFile::copy_to_fifo() {
  seek(0);
  const Stream waiting = std::exchange(stream_, open(path_, "wb"));
  std::vector<char> block(buffer_bytes);
  while (std::feof(waiting.get()) == 0) {
    const std::size_t size = std::fread(block.data(), 1, block.size(), waiting.get());
    if (std::ferror(waiting.get()) != 0) fail(last_error());
    write({block.data(), size});
  }
}

void OutputFile::fail(std::error_code cause) const { throw write_failure(path_.string(), cause); }

void write_file(const fs::path& path, std::string_view bytes, Replace replace) {
  OutputFile file(path, replace);
  file.write(bytes);
  file.commit();
}

void create_folder(const fs::path& folder) {
  std::error_code ignored;
  create_directories(folder, ignored);
}

void write_stdout(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) < bytes.size() ||
      std::fflush(stdout) != 0) {
    throw write_failure("standard output", last_error());
  }
}

}  // namespace animac
