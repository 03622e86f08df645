#include "core/beam/mesh/mesh_detail.hpp"

#include <glm/geometric.hpp>

#include "core/base/maths.hpp"
#include "core/beam/art/layout.hpp"
#include "core/rig/solid_mesh.hpp"

namespace animac {
namespace {

// Far beyond the screen's size most of a mesh is clipped, so it need get no simpler.
constexpr float largest_mesh = 2.5F;

// Slices any closer would drown the contours.
float closest_slices(float size) noexcept { return std::clamp(size / 12, 0.018F, 0.05F); }

// What slices one unit apart would cost, as a length of contour.
float slice_cost(const SolidMesh& mesh, float size) noexcept {
  constexpr float curving = 1.2F;
  return slice_weight * curving * mesh.seen_area * size * size;
}

}  // namespace

MeshDetail::MeshDetail(const SolidMesh& mesh, float rest_size, float size, float samples) noexcept {
  constexpr float retracing = 1.3F;
  constexpr float haste = 1.35F;  // contours and creases are worth a faster beam
  rest_size = std::clamp(rest_size, 1e-3F, largest_mesh);
  size = std::clamp(size, 1e-3F, largest_mesh);
  samples = std::max(samples, 1.0F);

  // More samples go partly to more lines, and partly to a slower, cleaner beam.
  stride = 0.02F * std::pow(1000 / samples, 0.4F);
  const float length = samples * stride / retracing;
  const float contours = std::max(mesh.seen_contours * size, 1e-3F);
  const float shortage = saturate(1 - haste * length / contours);
  const float plenty = length / contours - 1;
  nearest = std::clamp(0.25F * stride, 0.0045F, 0.02F);
  const float clutter = 0.05F * std::min(size, 1.0F) * saturate(1.5F - 2 * plenty);
  least_contour = speck_length + clutter + 2 * size * shortage * shortage * shortage;
  crease_length = (haste * length - contours) / size;
  fold_growth = saturate(3 * plenty);

  const float spare = length - (mesh.seen_contours + mesh.seen_creases) * rest_size;
  const float spacing =
      std::max(slice_cost(mesh, rest_size) / std::max(spare, 1e-6F), closest_slices(rest_size));
  const float widest = std::min(0.16F, rest_size / 4);  // any fewer would not read as skin
  slice_growth = saturate(12 * (1 - spacing / widest));
  const float octaves = positive_part(std::log2(0.6F * rest_size / size));
  slice_spacing = spacing / rest_size * std::exp2(std::floor(octaves));
  odd_slice_growth = 1 - (octaves - std::floor(octaves));

  const float full = full_line_length(mesh, rest_size);
  weight = std::clamp(full / std::max(length, mesh.seen_contours * rest_size), 1.0F, 4.0F);
}

float full_line_length(const SolidMesh& mesh, float size) noexcept {
  size = std::min(size, largest_mesh);
  return (mesh.seen_contours + mesh.seen_creases) * size +
         slice_cost(mesh, size) / closest_slices(size);
}

float mesh_size(const Rig& rig, std::size_t bone, const Values& values) noexcept {
  const LineArt& art = *rig.artwork()[bone].lines;
  const bool is_backdrop = values[param_id("bone.*.backdrop", bone)] != 0;
  const float zoom = is_backdrop ? 1 : std::abs(values[param_id("camera.zoom")]);
  return zoom * (art.binds.empty()
                     ? ArtLayout(rig, bone, values[param_id("bone.*.length", bone)]).scale()
                     : glm::length(art.binds[0].to_bone[0]));
}

bool is_drawn_solid(const Rig& rig, std::size_t bone, const Values& values) noexcept {
  const LineArt* const art = rig.artwork()[bone].lines.get();
  return art != nullptr && art->solid && !art->solid->is_drawing &&
         as_choice<MeshStyle>(values[param_id("bone.*.mesh", bone)]) == MeshStyle::solid;
}

}  // namespace animac
