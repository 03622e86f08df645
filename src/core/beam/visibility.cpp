#include "core/beam/visibility.hpp"

#include "core/base/maths.hpp"
#include "core/beam/occluders.hpp"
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
    if (solid.exists && solid.widest > 0) shadows_[i] = ShadowVolume(solid, scene_.lens());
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
  if (hide == Hide::back && hides_itself && solid.folds_over) {
    own_shadow_ = {};
    occluders_.push_back({&solid, &own_shadow_, {0, solid.length}, solid.cones});
  }

  float step = widest_step;
  if (hide == Hide::all) {
    const bool is_line = self_occlusion == SelfOcclusion::ignored;
    if (is_line) step *= probe_widening(scene_);
    const std::span<const std::uint32_t> bones =
        is_line ? solids_before_line(solid, is_outlined, scene_, nearer_)
                : scene_.before(solid.box, nearer_);
    if (!bones.empty()) {
      const Candidates candidates{bones, scene_.solids(), shadows_,
                                  hides_itself ? build_own_shadow(self_occlusion) : nullptr};
      const Choice choice =
          choose_occluders(solid, shadow_of(solid), candidates, occluders_.append(bones.size()));
      occluders_.truncate(choice.count);
      step = std::clamp(choice.thinnest, finest_step, step);
      // Its own width counts even where it has no shadow.
      if (hides_itself) step = std::clamp(solid.widest * solid.scale, finest_step, step);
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

// A shaped solid may be one that a bone only carries, and anything may be in line with it.
ShadowVolume Visibility::shadow_of(const Solid& solid) const noexcept {
  if (solid.shaped) return {};
  if (solid.widest > 0) return shadows_[static_cast<std::size_t>(&solid - scene_.solids().data())];
  return {solid, scene_.lens()};
}

// Where the selected bone may hide itself, or null if nowhere.
const ShadowVolume* Visibility::build_own_shadow(SelfOcclusion self_occlusion) noexcept {
  if (self_occlusion == SelfOcclusion::faced && !solid_->shaped) {
    const Extent extent = own_shadow(*solid_, scene_.lens());
    if (extent.empty()) return nullptr;
    own_shadow_ = ShadowVolume(*solid_, extent);
  } else {
    own_shadow_ = {};
  }
  return &own_shadow_;
}

}  // namespace animac
