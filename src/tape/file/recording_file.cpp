#include "tape/file/recording_file.hpp"

#include <sndfile.h>

#include <bit>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <utility>

#include "core/base/diagnostic.hpp"
#include "media/output_file.hpp"
#include "platform/files.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little, "samples are reread as they lie");

void write_metadata(SNDFILE* sound, const RecordingFormat& format) {
  SF_BROADCAST_INFO info{};
  format.description.copy(info.description, sizeof info.description - 1);
  std::string_view("animac").copy(info.originator, sizeof info.originator);
  const auto sample = static_cast<std::uint64_t>(std::llround(format.stamp_s * format.rate_hz));
  info.time_reference_low = static_cast<std::uint32_t>(sample);
  info.time_reference_high = static_cast<std::uint32_t>(sample >> 32U);
  sf_command(sound, SFC_SET_BROADCAST_INFO, &info, sizeof info);

  for (auto [id, bytes] : format.chunks) {
    bytes.append(4 - bytes.size() % 4, '\0');  // libsndfile reads on to a multiple of four
    SF_CHUNK_INFO chunk{
        .id_size = 4, .datalen = static_cast<unsigned>(bytes.size()), .data = bytes.data()};
    id.copy(chunk.id, 4);
    sf_set_chunk(sound, &chunk);
  }
}

}  // namespace

void check_recordable(const fs::path& path, bool overwrite) {
  std::error_code unknown;
  if (exists(path, unknown) && !is_regular_file(path, unknown))
    throw Error({path.string()}, "this is not a plain file", "record to a file on a disk");
  const OutputFile trial(path, unless_overwriting(Replace::nothing, overwrite));
}

// libsndfile writes through this, so that after a short write the file can be truncated to its
// complete frames and its header updated to match.
struct RecordingFile::State {
  static State& of(void* self) { return *static_cast<State*>(self); }
  static sf_count_t size_of(void* self) { return of(self).size; }
  static sf_count_t tell(void* self) { return of(self).position; }

  static sf_count_t seek(sf_count_t offset, int whence, void* self) {
    offset += whence == SEEK_CUR ? tell(self) : whence == SEEK_END ? size_of(self) : 0;
    return of(self).position = offset;
  }

  static sf_count_t write(const void* data, sf_count_t count, void* self) {
    State& state = of(self);
    if (!state.put(state.position, data, count)) return 0;
    state.position += count;
    state.size = std::max(state.size, state.position);
    return count;
  }

  bool put(std::int64_t place, const void* data, std::int64_t count) {
    errno = EIO;
    if (seek_stream(file, place) && std::cmp_equal(std::fwrite(data, 1, count, file), count))
      return true;
    if (!failure) failure = {errno, std::generic_category()};
    return false;
  }

  std::int64_t offset_of(std::int64_t frame) const {
    return data_offset + frame * info.channels * std::int64_t{sizeof(float)};
  }

  void close() noexcept {
    if (sound == nullptr) return;
    sf_close(std::exchange(sound, nullptr));
    std::error_code ignored;
    if (failure) resize_file(path, size, ignored);
  }

  void check() {
    if (!failure) return;
    close();
    throw write_failure(path.string(), failure);
  }

  ~State() {
    close();
    if (file != nullptr) std::fclose(file);
  }

  fs::path path;
  std::FILE* file = nullptr;
  SF_INFO info{};
  SNDFILE* sound = nullptr;
  std::int64_t position = 0;
  std::int64_t size = 0;
  std::int64_t data_offset = 0;
  std::int64_t frames = 0;
  std::error_code failure;
};

RecordingFile::RecordingFile(const fs::path& path, const RecordingFormat& format, bool overwrite)
    : state_(std::make_unique<State>()) {
  check_recordable(path, overwrite);
  State& state = *state_;
  state.path = path;
  // An older file is unlinked and not emptied, which would empty its other names too.
  const fs::path target = resolve_symlinks(path);
  std::error_code absent;
  const fs::file_status old = status(target, absent);
  if (overwrite) remove(target, absent);
  state.file = open_stream(target, "w+bx");
  if (state.file == nullptr) throw write_failure(path.string(), {errno, std::generic_category()});
  std::setvbuf(state.file, nullptr, _IONBF, 0);
  if (exists(old)) permissions(target, old.permissions() | fs::perms::owner_write, absent);
  note_input(path);  // so that no other output of this command takes its place

  state.info = {.samplerate = format.rate_hz,
                .channels = format.channels,
                .format = SF_FORMAT_RF64 | SF_FORMAT_FLOAT};
  SF_VIRTUAL_IO io{.get_filelen = State::size_of,
                   .seek = State::seek,
                   .write = State::write,
                   .tell = State::tell};
  state.sound = sf_open_virtual(&io, SFM_WRITE, &state.info, &state);
  state.check();
  if (state.sound == nullptr)
    throw Error({path.string()}, sf_strerror(nullptr), "use fewer tracks");
  sf_command(state.sound, SFC_RF64_AUTO_DOWNGRADE, nullptr, SF_TRUE);
  write_metadata(state.sound, format);
  flush_header();
  state.data_offset = state.size = state.position;
}

RecordingFile::~RecordingFile() = default;

const fs::path& RecordingFile::path() const noexcept { return state_->path; }
int RecordingFile::rate_hz() const noexcept { return state_->info.samplerate; }
int RecordingFile::channels() const noexcept { return state_->info.channels; }
std::int64_t RecordingFile::frames() const noexcept { return state_->frames; }

void RecordingFile::read(std::int64_t first, std::span<float> out) {
  std::ranges::fill(out, 0.0F);
  const std::int64_t from = std::max<std::int64_t>(first, 0);
  const std::int64_t to = std::min(first + std::ssize(out) / channels(), frames());
  if (from >= to) return;
  if (!seek_stream(state_->file, state_->offset_of(from))) return;
  [[maybe_unused]] const std::size_t count = std::fread(
      &out[(from - first) * channels()], sizeof(float), (to - from) * channels(), state_->file);
}

void RecordingFile::append(std::span<const float> interleaved) {
  State& state = *state_;
  state.check();
  sf_write_float(state.sound, interleaved.data(), std::ssize(interleaved));
  state.check();
  state.frames += std::ssize(interleaved) / channels();
}

void RecordingFile::rewrite(std::int64_t first, std::span<const float> interleaved) {
  state_->put(state_->offset_of(first), interleaved.data(),
              static_cast<std::int64_t>(interleaved.size_bytes()));
  state_->check();
}

void RecordingFile::flush_header() {
  if (state_->sound != nullptr) sf_command(state_->sound, SFC_UPDATE_HEADER_NOW, nullptr, 0);
  state_->check();
}

void RecordingFile::close() {
  state_->close();
  state_->check();
}

}  // namespace animac
