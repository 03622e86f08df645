#include "formats/png_file.hpp"

#include <stb_image_write.h>

#include <string>

#include "base/diagnostic.hpp"

namespace animac {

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
  return bytes;
}

}  // namespace animac
