#include "load/import/svg/mask.hpp"

#include <stb_image.h>

#include <algorithm>
#include <array>
#include <glm/vec2.hpp>
#include <memory>

#include "load/import/base64.hpp"
#include "load/import/join_lines.hpp"

namespace animac::svg {

TracedMask trace_mask(std::string_view address) {
  const std::string png = from_base64(address.substr(address.find(',') + 1)).value_or("");
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()),
                            static_cast<int>(png.size()), &width, &height, nullptr, 2),
      stbi_image_free);
  if (!pixels) return {};
  const auto alpha_at = [&](const glm::ivec2& at) -> float {
    if (at.x < 0 || at.y < 0 || at.x >= width || at.y >= height) return 0;
    return pixels.get()[2 * (static_cast<std::size_t>(at.y) * width + at.x) + 1];
  };
  float most = 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) most = std::max(most, alpha_at({x, y}));
  }

  // Marching squares. Each side runs the same way in both of its cells, so that their ends agree.
  constexpr std::array<std::array<glm::ivec2, 2>, 4> sides{
      {{{{0, 0}, {1, 0}}}, {{{1, 0}, {1, 1}}}, {{{0, 1}, {1, 1}}}, {{{0, 0}, {0, 1}}}}};
  const float level = most / 2 + 0.25F;
  Polylines segments;
  for (glm::ivec2 cell{-1}; cell.y < height; ++cell.y) {
    for (cell.x = -1; cell.x < width; ++cell.x) {
      for (const auto& [from, to] : sides) {
        const float a = alpha_at(cell + from);
        const float b = alpha_at(cell + to);
        if ((a > level) == (b > level)) continue;
        if (segments.empty() || segments.back().size() == 2) segments.emplace_back();
        const glm::vec2 crossing =
            glm::vec2(cell + from) + glm::vec2(to - from) * (level - a) / (b - a);
        segments.back().emplace_back(crossing + 0.5F, 0);
      }
    }
  }
  TracedMask mask{join_lines(segments, 1e-4F), most / 255};
  for (Polyline& line : mask.outlines) line = simplified(line, 0.2F);
  return mask;
}

}  // namespace animac::svg
