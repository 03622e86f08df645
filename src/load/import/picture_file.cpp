#include "load/import/picture_file.hpp"

#include <fmt/format.h>
#include <stb_image.h>

#include <algorithm>
#include <bitset>
#include <cmath>
#include <cstdint>
#include <glm/vec4.hpp>
#include <limits>
#include <memory>
#include <string_view>
#include <utility>

#include "core/base/diagnostic.hpp"
#include "load/import/import_file.hpp"
#include "load/resources/file_names.hpp"

namespace animac {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t max_picture_megabytes = 128;
constexpr double max_megapixels = 128;
constexpr std::uint32_t max_stored_side = 32768;

constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";
constexpr std::string_view jpeg_signature = "\xff\xd8\xff";

// Bytes beyond the end count as 0.
std::uint32_t number_at(std::string_view bytes, std::size_t at, std::size_t size,
                        bool big_endian = true) {
  std::uint32_t number = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const std::size_t from = at + (big_endian ? i : size - 1 - i);
    number = number << 8U | (from < bytes.size() ? static_cast<unsigned char>(bytes[from]) : 0U);
  }
  return number;
}

// What is known without decoding.
struct PictureHeader {
  std::uint32_t width = 0, height = 0;
  std::uint32_t orientation = 1;  // as EXIF numbers them
  bool whole = false;             // the end marker is present
  bool has_tables = true;
};

std::uint32_t exif_orientation(std::string_view tiff) {
  constexpr std::uint32_t orientation_tag = 0x112;
  const bool big_endian = tiff.starts_with("MM");
  const std::size_t directory = number_at(tiff, 4, 4, big_endian);
  const std::size_t entries = number_at(tiff, directory, 2, big_endian);
  for (std::size_t i = 0, at = directory + 2; i < entries && at < tiff.size(); ++i, at += 12) {
    if (number_at(tiff, at, 2, big_endian) == orientation_tag) {
      return number_at(tiff, at + 8, 2, big_endian);
    }
  }
  return 1;
}

// stb_image does not validate a JPEG's tables. It decodes with uninitialised memory if one is
// missing, as in a webcam's frame, and writes past the end of one that is too long.
class JpegTables {
 public:
  // Returns whether this segment is valid.
  bool read(std::uint32_t marker, std::string_view body) {
    if (marker == 0xc4) return read_huffman_tables(body);
    if (marker == 0xda) return has_all_for(body);
    for (std::size_t at = 0; marker == 0xdb && at < body.size();) {
      const std::uint32_t kind = number_at(body, at, 1);
      quant_tables_[kind % 16] = true;
      at += kind < 16 ? 1 + 64 : 1 + 128;
    }
    if (marker >= 0xc0 && marker <= 0xc2) {
      is_progressive_ = marker == 0xc2;
      for (std::size_t at = 6; at < body.size(); at += 3)
        needed_quant_tables_[number_at(body, at + 2, 1)] = true;
    }
    return true;
  }

  // A progressive picture needs them only once all its scans are in.
  bool has_quant_tables() const { return (needed_quant_tables_ & ~quant_tables_).none(); }

 private:
  bool read_huffman_tables(std::string_view body) {
    for (std::size_t at = 0; at < body.size();) {
      huffman_tables_[number_at(body, at++, 1)] = true;
      std::size_t count = 0;
      for (int length = 1; length <= 16; ++length) count += number_at(body, at++, 1);
      at += count;
      if (count > 256 || at > body.size()) return false;
    }
    return true;
  }

  bool has_all_for(std::string_view scan) const {
    const std::size_t end = 1 + 2 * std::size_t{number_at(scan, 0, 1)};
    const bool is_dc_scan = number_at(scan, end, 1) == 0;
    const bool refines = number_at(scan, end + 2, 1) >= 16;
    const bool needs_dc = !is_progressive_ || (is_dc_scan && !refines);
    const bool needs_ac = !is_progressive_ || !is_dc_scan;
    for (std::size_t at = 2; at < end; at += 2) {
      const std::uint32_t both = number_at(scan, at, 1);
      if ((needs_dc && !huffman_tables_[both / 16]) ||
          (needs_ac && !huffman_tables_[16 + both % 16]))
        return false;
    }
    return is_progressive_ || has_quant_tables();
  }

  std::bitset<256> huffman_tables_, quant_tables_,
      needed_quant_tables_;  // indexed by table id
  bool is_progressive_ = false;
};

PictureHeader jpeg_header(std::string_view bytes) {
  constexpr std::string_view exif = "Exif\0\0"sv;
  PictureHeader header;
  JpegTables tables;
  bool has_scan = false;
  for (std::size_t at = 2; (at = bytes.find('\xff', at)) < bytes.size() - 1;) {
    const std::uint32_t marker = number_at(bytes, at + 1, 1);
    if (marker == 0xd9) {
      header.whole = has_scan;
      break;
    }
    if (marker == 0xff || marker == 0 || (marker >= 0xd0 && marker <= 0xd7)) {
      ++at;  // padding, or among a scan's pixels
      continue;
    }
    const std::size_t size = std::max(number_at(bytes, at + 2, 2), 2U);
    const std::string_view body = bytes.substr(std::min(at + 4, bytes.size()), size - 2);
    if (marker == 0xe1 && body.starts_with(exif)) {
      header.orientation = exif_orientation(body.substr(exif.size()));
    } else if (marker >= 0xc0 && marker <= 0xc2 && header.width == 0) {
      header.height = number_at(body, 1, 2);
      header.width = number_at(body, 3, 2);
    }
    has_scan |= marker == 0xda;
    header.has_tables &= tables.read(marker, body);
    at += 2 + size;
  }
  header.has_tables &= tables.has_quant_tables();
  return header;
}

PictureHeader png_header(std::string_view bytes) {
  const bool whole = bytes.rfind("IEND") != std::string_view::npos;
  if (bytes.find("IHDR") != 12) return {.whole = whole};
  return {.width = number_at(bytes, 16, 4), .height = number_at(bytes, 20, 4), .whole = whole};
}

// Each new pixel is the mean of the old ones that fall in it. Colours count by their alpha, so
// that what is transparent leaves no fringe.
template <class Channel>
Image downscale(const Channel* rgba, int width, int height) {
  const double scale = std::min(1.0, double{max_picture_side} / std::max(width, height));
  const auto side = [&](int old) {
    return std::max(1, static_cast<int>(std::lround(old * scale)));
  };
  Image image{side(width), side(height)};
  image.rgba.reserve(std::size_t{4} * image.width * image.height);

  constexpr double gain = 65535.0 / std::numeric_limits<Channel>::max();
  for (int y = 0; y < image.height; ++y) {
    const int top = y * height / image.height;
    const int bottom = (y + 1) * height / image.height;
    for (int x = 0; x < image.width; ++x) {
      const int left = x * width / image.width;
      const int right = (x + 1) * width / image.width;
      glm::dvec4 sum{0};
      for (int row = top; row < bottom; ++row) {
        const Channel* pixel = rgba + 4 * (static_cast<std::size_t>(row) * width + left);
        for (int column = left; column < right; ++column, pixel += 4) {
          const double weight = pixel[3] + 1e-6;  // so that a clear pixel keeps its colour
          sum += weight * glm::dvec4(pixel[0], pixel[1], pixel[2], 1);
        }
      }
      const double alpha = sum.a / (bottom - top) / (right - left);
      for (const double value : {sum.r / sum.a, sum.g / sum.a, sum.b / sum.a, alpha}) {
        image.rgba.push_back(static_cast<std::uint16_t>(std::lround(value * gain)));
      }
    }
  }
  return image;
}

Image apply_orientation(Image stored, std::uint32_t orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Image image{stored.width, stored.height};
  if (transposed) std::swap(image.width, image.height);
  image.rgba.reserve(stored.rgba.size());
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      int column = transposed ? y : x;
      int row = transposed ? x : y;
      if (from_right) column = stored.width - 1 - column;
      if (from_bottom) row = stored.height - 1 - row;
      const auto pixel = stored.rgba.begin() + 4 * (std::ptrdiff_t{row} * stored.width + column);
      image.rgba.insert(image.rgba.end(), pixel, pixel + 4);
    }
  }
  return image;
}

}  // namespace

bool is_still(Resources& resources, const std::filesystem::path& path) {
  const std::string ending = file_extension(path);
  if (ending == ".png" || ending == ".jpg" || ending == ".jpeg") return true;
  const std::string start = read_file_head(resources, path, png_signature.size());
  return start == png_signature || start.starts_with(jpeg_signature);
}

Image read_picture(Resources& resources, const std::filesystem::path& path) {
  const SourceLocation place{path.string()};
  const std::string bytes = read_import_file(resources, path, max_picture_megabytes);
  const bool png = bytes.starts_with(png_signature);
  if (!png && !bytes.starts_with(jpeg_signature)) {
    throw Error(place, "this is not a PNG or JPEG picture", "save it as one");
  }
  const auto broken = [&](std::string_view why) {
    return Error(place, fmt::format("the {} picture is broken ({})", png ? "PNG" : "JPEG", why),
                 "save it again");
  };
  if (bytes.size() < 24) throw broken("cut short");

  const PictureHeader header = png ? png_header(bytes) : jpeg_header(bytes);
  if (std::max(header.width, header.height) > max_stored_side ||
      1e-6 * header.width * header.height > max_megapixels) {
    throw Error(
        place,
        fmt::format("the picture is {} by {} pixels, over the limit of {} million or {} a side",
                    header.width, header.height, max_megapixels, max_stored_side),
        "scale it down");
  }
  if (!header.whole) throw broken("cut short");  // stb_image would make up the rest of a JPEG
  if (header.width == 0 || header.height == 0) throw broken("no size, or an unusual coding");
  if (!header.has_tables) throw broken("a table is missing or damaged");

  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const int size = static_cast<int>(bytes.size());
  const auto decoded_by =
      [&]<class Channel>(Channel* (*load)(const stbi_uc*, int, int*, int*, int*, int)) {
        int width = 0;
        int height = 0;
        const std::unique_ptr<Channel, void (*)(void*)> rgba(
            load(data, size, &width, &height, nullptr, 4), stbi_image_free);
        if (!rgba) {
          const char* why = stbi_failure_reason();
          throw broken(why != nullptr && *why != 0 ? why : "bad data");
        }
        return apply_orientation(downscale(rgba.get(), width, height), header.orientation);
      };
  return stbi_is_16_bit_from_memory(data, size) != 0 ? decoded_by(stbi_load_16_from_memory)
                                                     : decoded_by(stbi_load_from_memory);
}

}  // namespace animac
