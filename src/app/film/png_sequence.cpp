#include "app/film/png_sequence.hpp"

#include <cctype>
#include <optional>

#include "media/png_file.hpp"

namespace animac {
namespace {

std::optional<FileSeries> series_named(const std::filesystem::path& pattern) {
  const std::string name = pattern.filename().string();
  const auto is_letter = [](unsigned char byte) { return byte >= 0x80 || std::isalpha(byte) != 0; };
  for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
    const std::string rest = name.substr(at + 1);
    if (rest.starts_with('d') && !is_letter(rest[1]))
      return FileSeries{name.substr(0, at), 1, rest.substr(1)};
    if (rest.size() > 2 && rest[0] == '0' && rest[1] >= '1' && rest[1] <= '9' && rest[2] == 'd')
      return FileSeries{name.substr(0, at), rest[1] - '0', rest.substr(3)};
  }
  return std::nullopt;
}

}  // namespace

bool is_numbered(const std::string& path) { return series_named(path).has_value(); }

PngSequence::PngSequence(const std::filesystem::path& pattern, std::int64_t pictures,
                         Replace replace)
    : folder_(pattern.parent_path(), pattern.string(),
              {series_named(pattern).value_or(FileSeries{})}, pictures, replace) {}

void PngSequence::encode(const Picture& picture, std::string& bytes) const {
  bytes = encode_png(picture.width, picture.height, picture.rgb);
}

void PngSequence::add_picture(std::string_view bytes) { folder_.write(0, count_++, bytes); }

}  // namespace animac
