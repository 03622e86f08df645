#include "show/film/numbered_pngs.hpp"

#include <fmt/core.h>

#include <utility>

#include "formats/output_file.hpp"
#include "formats/png_file.hpp"

namespace animac {
namespace {

struct NumberPlace {
  std::size_t first = std::string::npos;
  std::size_t size = 0;
  int digits = 1;
};

NumberPlace number_place_in(std::string_view name) {
  for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
    const std::string_view rest = name.substr(at + 1);
    if (rest.starts_with('d')) return {at, 2, 1};
    if (rest.size() > 2 && rest[0] == '0' && rest[1] >= '1' && rest[1] <= '9' && rest[2] == 'd') {
      return {at, 4, rest[1] - '0'};
    }
  }
  return {};
}

}  // namespace

bool is_numbered(const std::string& path) {
  return number_place_in(std::filesystem::path(path).filename().string()).size > 0;
}

NumberedPngs::NumberedPngs(std::filesystem::path pattern)
    : pattern_(std::move(pattern)), folder_(pattern_.parent_path(), pattern_.string()) {}

void NumberedPngs::encode(const Picture& picture, std::string& bytes) const {
  bytes = encode_png(picture.width, picture.height, picture.rgb);
}

void NumberedPngs::add_picture(std::string_view bytes) {
  std::string name = pattern_.filename().string();
  const NumberPlace place = number_place_in(name);
  name.replace(place.first, place.size, fmt::format("{:0{}}", count_++, place.digits));
  write_file(folder_.add(name), bytes);
}

}  // namespace animac
