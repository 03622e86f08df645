#include "show/film/numbered_pngs.hpp"

#include <fmt/core.h>

#include <random>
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
    : pattern_(std::move(pattern)),
      drafts_(pattern_.parent_path() / fmt::format(".animac-{:08x}.part", std::random_device()())) {
  std::error_code failure;
  if (!std::filesystem::create_directory(drafts_, failure)) {
    throw unwritable(pattern_.string(),
                     failure ? failure : std::make_error_code(std::errc::file_exists));
  }
}

NumberedPngs::~NumberedPngs() {
  std::error_code ignored;
  std::filesystem::remove_all(drafts_, ignored);
}

std::string NumberedPngs::name_of(std::int64_t number) const {
  std::string name = pattern_.filename().string();
  const NumberPlace place = number_place_in(name);
  return name.replace(place.first, place.size, fmt::format("{:0{}}", number, place.digits));
}

void NumberedPngs::add_picture(const Picture& picture) {
  const std::string name = name_of(count_++);
  // Found now, this cannot stop `commit` halfway.
  std::error_code ignored;
  if (const auto target = pattern_.parent_path() / name; is_directory(target, ignored)) {
    throw unwritable(target.string(), std::make_error_code(std::errc::is_a_directory));
  }
  write_png(drafts_ / name, picture.width, picture.height, picture.rgb);
}

void NumberedPngs::commit() {
  for (std::int64_t number = 0; number < count_; ++number) {
    const std::string name = name_of(number);
    const std::filesystem::path target = pattern_.parent_path() / name;
    std::error_code failure;
    std::filesystem::rename(drafts_ / name, target, failure);
    if (failure) throw unwritable(target.string(), failure);
  }
}

}  // namespace animac
