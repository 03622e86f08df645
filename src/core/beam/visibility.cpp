#include "core/beam/visibility.hpp"

#include "core/base/maths.hpp"
#include "core/beam/skin/surface.hpp"
#include "core/beam/sparse_rays.hpp"

namespace animac {
namespace {

// Probes lie close enough that the thinnest occluder cannot fall between them.
constexpr float widest_step = 0.018F;
constexpr float finest_step = 0.006F;

}  // namespace

Visibility::Visibility(const ViewScene& scene, std::size_t max_spans, TriangleGrid* triangles)
    : scene_(scene),
      triangles_(triangles),
      shadows_(scene.solids().size()),
      nearer_(shadows_.size()),
      occluders_(shadows_.size()),
      counts_(Probes::capacity),
      edges_(Probes::capacity),
      visible_spans_(max_spans) {}

void Visibility::build_shadow_volumes(Yield yield) noexcept {
  for (std::size_t i = 0; i < shadows_.size(); ++i) {
    const Solid& solid = scene_.solids()[i];
    if (solid.exists) shadows_[i] = ShadowVolume(solid, scene_.lens());
    if (i % 128 == 127) yield();
  }
}

bool Visibility::select_solid(const Solid& solid, Hide hide, SelfOcclusion self_occlusion,
                              bool is_outlined) noexcept {
  solid_ = &solid;
  occluders_.clear();
  probes_.triangles = nullptr;
  // Without this margin, rounding would hide all of a shaped bone. An outline only grazes it, and
  // is placed roughly, so it gets more.
  if (solid.shaped) {
    probes_.own_margin =
        ray_lift / 2 + (solid.surface->ribs.empty() ? 0 : 0.04F * solid.surface->r);
    if (self_occlusion == SelfOcclusion::grazed)
      probes_.own_margin += (0.04F + 0.3F * solid.surface->roughness) * solid.surface->r;
  }
  const bool hides_itself =
      (solid.concave || solid.folds_over) && self_occlusion != SelfOcclusion::ignored;
  if (hide == Hide::back && hides_itself && solid.folds_over) add_self_occluder(self_occlusion);

  float step = widest_step;
  if (hide == Hide::all) {
    const bool is_line = self_occlusion == SelfOcclusion::ignored;
    if (is_line) step *= probe_widening(scene_);
    for (const std::uint32_t bone : is_line
                                        ? solids_before_line(solid, is_outlined, scene_, nearer_)
                                        : scene_.before(solid.box, nearer_)) {
      const Solid& other = scene_.solids()[bone];
      if (&other == &solid && !hides_itself) continue;
      step = std::clamp(other.widest * other.scale, finest_step, step);
      &other == &solid ? add_self_occluder(self_occlusion) : add_occluder(other, shadows_[bone]);
    }
    if (triangles_ != nullptr) select_triangles();
  }
  probe_density_ = solid.scale / step;
  return solid.clipped || !occluders_.empty() || probes_.triangles != nullptr;
}

// A mesh cuts its own lines against them exactly, and a raster does not hide itself.
void Visibility::select_triangles() noexcept {
  const Surface* const surface = solid_->surface;
  if (surface == nullptr || surface->is_mesh || !triangles_->may_hide(solid_->box, scene_.lens()))
    return;
  probes_.triangles = triangles_;
  probes_.filter = {static_cast<std::uint32_t>(surface->bone), !surface->is_sheet, true};
}

void Visibility::add_occluder(const Solid& other, const ShadowVolume& shadow) noexcept {
  const Extent extent = solid_->shaped ? Extent{0, solid_->length} : shadow.falls_on(*solid_);
  if (extent.empty()) return;
  std::span<const Cone> cones = other.cones;
  if (!other.shaped && !solid_->shaped && &other != solid_) {
    const auto [from, to] = shadow_of(*solid_).in_line(other);
    while (!cones.empty() && cones.front().to < from) cones = cones.subspan(1);
    while (!cones.empty() && cones.back().from > to) cones = cones.first(cones.size() - 1);
    if (cones.empty()) return;
  }
  Occluder& occluder = occluders_.append();
  occluder.solid = &other;
  occluder.shadow = &shadow;
  occluder.extent = extent;
  occluder.cones = cones;
}

void Visibility::add_self_occluder(SelfOcclusion self_occlusion) noexcept {
  if (self_occlusion == SelfOcclusion::faced && !solid_->shaped) {
    const Extent extent = own_shadow(*solid_, scene_.lens());
    if (extent.empty()) return;
    own_shadow_ = ShadowVolume(*solid_, extent);
  } else {
    own_shadow_ = {};
  }
  add_occluder(*solid_, own_shadow_);
}

}  // namespace animac
