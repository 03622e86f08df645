#include "media/wav_file.hpp"

#include <fmt/format.h>
#include <sndfile.h>

#include <exception>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"
#include "media/output_file.hpp"
#include "media/output_mark.hpp"

namespace animac {
namespace {

struct SndfileCloser {
  void operator()(SNDFILE* sound) const noexcept { sf_close(sound); }
};
using SndfilePtr = std::unique_ptr<SNDFILE, SndfileCloser>;

std::string sndfile_error(SNDFILE* sound) {
  std::string_view text = sf_strerror(sound);
  if (text.ends_with('.')) text.remove_suffix(1);
  if (const std::size_t colon = text.find(" : "); colon != std::string_view::npos) {
    text.remove_prefix(colon + 3);
  }
  return lower_case(text);
}

// Plain WAV has 32-bit sizes, which overflow silently. This leaves room for a header.
constexpr std::int64_t max_riff_bytes = 0xffffffffLL - 65536;

}  // namespace

// libsndfile writes through the OutputFile. No exception may cross its C frames, and it ignores
// failures in closing, so the first is kept here.
struct WavWriter::State {
  State(const std::filesystem::path& path, Replace replace) : file(path, replace) {}

  static State& of(void* self) { return *static_cast<State*>(self); }
  static sf_count_t size(void* self) { return of(self).file.size(); }
  static sf_count_t tell(void* self) { return of(self).file.position(); }

  static sf_count_t seek(sf_count_t offset, int whence, void* self) {
    offset += whence == SEEK_CUR ? tell(self) : whence == SEEK_END ? size(self) : 0;
    return of(self).attempt([&] { of(self).file.seek(offset); }) ? offset : -1;
  }

  static sf_count_t write(const void* data, sf_count_t count, void* self) {
    const std::string_view bytes(static_cast<const char*>(data), static_cast<std::size_t>(count));
    return of(self).attempt([&] { of(self).file.write(bytes); }) ? count : 0;
  }

  bool attempt(auto&& step) noexcept {
    try {
      if (!failure) step();
    } catch (...) {
      failure = std::current_exception();
    }
    return !failure;
  }

  void check(bool done) const {
    if (failure) std::rethrow_exception(failure);
    if (done) return;
    throw Error({file.path().string()},
                fmt::format("cannot write it ({})", sndfile_error(sound.get())),
                "try another rate or fewer channels");
  }

  OutputFile file;
  std::exception_ptr failure;
  SndfilePtr sound;  // last, because closing it writes
};

WavWriter::WavWriter(const std::filesystem::path& path, const WavFormat& format,
                     std::optional<std::int64_t> frames, Replace replace)
    : state_(std::make_unique<State>(path, replace)) {
  const std::int64_t bytes = frames.value_or(0) * format.channels * (format.bits / 8);
  state_->file.require_space(bytes);
  const bool plain = frames && bytes <= max_riff_bytes;
  const int encoding = format.bits == 16   ? SF_FORMAT_PCM_16
                       : format.bits == 24 ? SF_FORMAT_PCM_24
                                           : SF_FORMAT_FLOAT;
  SF_INFO info{.samplerate = format.rate_hz,
               .channels = format.channels,
               .format = (plain ? SF_FORMAT_WAV : SF_FORMAT_RF64) | encoding};
  SF_VIRTUAL_IO io{
      .get_filelen = State::size, .seek = State::seek, .write = State::write, .tell = State::tell};
  SNDFILE* sound = sf_open_virtual(&io, SFM_WRITE, &info, state_.get());
  state_->sound.reset(sound);
  state_->check(sound != nullptr);

  // A PEAK chunk holds the time of day. RF64 has none, and there the call to drop it adds one.
  if (plain) sf_command(sound, SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
  if (!plain) sf_command(sound, SFC_RF64_AUTO_DOWNGRADE, nullptr, SF_TRUE);
  sf_command(sound, SFC_SET_CLIPPING, nullptr, SF_TRUE);

  std::string mark(output_mark);
  mark.append(4, '\0');  // libsndfile reads on to the next multiple of four
  const SF_CHUNK_INFO chunk{
      .id = "JUNK", .id_size = 4, .datalen = output_mark.size(), .data = mark.data()};
  sf_set_chunk(sound, &chunk);
}

WavWriter::~WavWriter() = default;

void WavWriter::write(std::span<const float> interleaved) {
  const auto count = static_cast<sf_count_t>(interleaved.size());
  state_->check(sf_write_float(state_->sound.get(), interleaved.data(), count) == count);
}

void WavWriter::commit() {
  state_->check(sf_close(state_->sound.release()) == 0);
  state_->file.commit();
}

struct WavReader::State {
  [[noreturn]] void fail() const {
    throw Error(place, fmt::format("cannot read it as sound ({})", sndfile_error(sound.get())),
                "name a whole WAV file");
  }

  SourceLocation place;
  SF_INFO info{};
  SndfilePtr sound;
};

WavReader::WavReader(const std::filesystem::path& path) : state_(std::make_unique<State>()) {
  note_input(path);
  state_->place.file = path.string();
#ifdef _WIN32
  state_->sound.reset(sf_wchar_open(path.c_str(), SFM_READ, &state_->info));
#else
  state_->sound.reset(sf_open(path.c_str(), SFM_READ, &state_->info));
#endif
  if (!state_->sound) state_->fail();
}

WavReader::~WavReader() = default;

int WavReader::rate_hz() const noexcept { return state_->info.samplerate; }
int WavReader::channels() const noexcept { return state_->info.channels; }
std::int64_t WavReader::frames() const noexcept { return state_->info.frames; }

bool WavReader::has_8_bits() const noexcept {
  const int encoding = state_->info.format & SF_FORMAT_SUBMASK;
  return encoding == SF_FORMAT_PCM_S8 || encoding == SF_FORMAT_PCM_U8;
}

std::optional<std::string> WavReader::chunk(std::string_view id, std::size_t most_bytes) {
  SF_CHUNK_INFO info{.id_size = 4};
  id.copy(info.id, 4);
  const SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(state_->sound.get(), &info);
  if (found == nullptr || sf_get_chunk_size(found, &info) != 0 || info.datalen > most_bytes)
    return std::nullopt;
  std::string bytes(info.datalen, '\0');
  info.data = bytes.data();
  return sf_get_chunk_data(found, &info) == 0 ? std::optional(bytes) : std::nullopt;
}

void WavReader::seek(std::int64_t frame) {
  if (sf_seek(state_->sound.get(), frame, SEEK_SET) < 0) state_->fail();
}

std::size_t WavReader::read(std::span<float> interleaved) {
  const sf_count_t room = static_cast<sf_count_t>(interleaved.size()) / channels();
  const sf_count_t count = sf_readf_float(state_->sound.get(), interleaved.data(), room);
  if (sf_error(state_->sound.get()) != SF_ERR_NO_ERROR) state_->fail();
  return static_cast<std::size_t>(count);
}

}  // namespace animac
