#include "media/png_file.hpp"

#include <stb_image_write.h>
#include <zlib.h>

#include <string>

#include "core/base/diagnostic.hpp"
#include "media/big_endian.hpp"
#include "media/output_mark.hpp"

namespace animac {
namespace {

// The case of its letters makes it optional, private, and one that an editor must not copy.
std::string png_mark_chunk() {
  const std::string body = "anIM" + std::string(output_mark);
  return big_endian_bytes(output_mark.size(), 4) + body +
         big_endian_bytes(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()), 4);
}

}  // namespace

std::string encode_png(int width, int height, std::span<const std::uint8_t> rgb) {
  constexpr int colours = 3;
  const auto append = [](void* bytes, void* data, int size) {
    static_cast<std::string*>(bytes)->append(static_cast<const char*>(data), size);
  };
  std::string bytes;
  const bool whole =
      width > 0 && height > 0 && std::ssize(rgb) == std::int64_t{colours} * width * height;
  if (!whole ||
      stbi_write_png_to_func(append, &bytes, width, height, colours, rgb.data(), 0) == 0) {
    throw Error("cannot encode the picture", "try another size");
  }
  constexpr std::size_t header_bytes = 33;
  return bytes.insert(header_bytes, png_mark_chunk());
}

}  // namespace animac
