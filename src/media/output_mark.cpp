#include "media/output_mark.hpp"

#include <fmt/format.h>
#include <stb_image.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "core/base/text.hpp"
#include "load/text/text_file.hpp"
#include "platform/files.hpp"

namespace animac {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view mark_comment = "\n// animac output ";
constexpr std::size_t mark_comment_bytes = mark_comment.size() + 9;

// Floats with padding in place of libsndfile's PEAK chunk. Only of X, Y and Z, since a song has
// fewer channels and a tape more.
bool is_unmarked_wav_render(std::string_view head) {
  return head.size() >= 96 && head.substr(8, 16) == "WAVEfmt \x10\0\0\0\3\0\3\0"sv &&
         head.substr(48, 8) == "PAD \x20\0\0\0"sv && head.substr(88, 4) == "data";
}

// Plain RGB by stb_image_write, which few other programs save with, and as dark in its corner as
// the scope is.
bool is_unmarked_png_render(const std::filesystem::path& path, std::string_view head) {
  if (head.size() < 44 || !head.starts_with("\x89PNG") || head.substr(24, 5) != "\x08\2\0\0\0"sv ||
      head.substr(37, 6) != "IDATx^" || (head[43] & 7) != 3)
    return false;
  int width = 0;
  int height = 0;
  const auto close = [](std::FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<std::FILE, decltype(close)> file(open_stream(path, "rb"));
  if (!file || stbi_info_from_file(file.get(), &width, &height, nullptr) == 0 ||
      std::max(width, height) > 4096)
    return false;
  const std::unique_ptr<stbi_uc, void (*)(void*)> rgb(
      stbi_load_from_file(file.get(), &width, &height, nullptr, 3), stbi_image_free);
  return rgb && *std::max_element(rgb.get(), rgb.get() + 3) < 32;
}

}  // namespace

std::string with_mark_comment(std::string text) {
  return text += fmt::format("{}{:08x}\n", mark_comment, hash_of(text));
}

bool is_earlier_output(const std::filesystem::path& path) {
  std::error_code unknown;
  const std::uintmax_t size = file_size(path, unknown);
  if (unknown) return false;
  std::ifstream file(path, std::ios::binary);
  const auto bytes_at = [&](std::uintmax_t first, std::uintmax_t most) {
    std::string bytes(std::min(most, size - first), '\0');
    file.seekg(static_cast<std::streamoff>(first)).read(bytes.data(), std::ssize(bytes));
    return bytes;
  };
  const auto has = [](std::string_view bytes, std::string_view part) {
    return bytes.find(part) != std::string_view::npos;
  };
  const std::string head = bytes_at(0, 1024);
  const std::string tail = bytes_at(size - std::min<std::uintmax_t>(size, mark_comment_bytes), 64);
  if (tail.starts_with(mark_comment) && size <= 2 * max_text_bytes)
    return with_mark_comment(bytes_at(0, size - tail.size())).ends_with(tail);

  // An export of voltages has a chunk of its own already, which lists its lanes.
  const bool is_wav = head.starts_with("RIFF") || head.starts_with("RF64");
  const bool is_voltages = is_wav && has(head, "animac lanes\0"sv) && has(head, "animac: start=");
  const bool is_marked = has(is_wav || head.starts_with("\x89PNG") ? head : tail, output_mark);
  return size == 0 || is_marked || is_voltages || is_unmarked_wav_render(head) ||
         is_unmarked_png_render(path, head);
}

}  // namespace animac
