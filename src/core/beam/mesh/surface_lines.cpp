#include "core/beam/mesh/surface_lines.hpp"

#include "core/base/hot.hpp"

namespace animac {
namespace {

// For rounding, and so that a face does not hide what is drawn on its twin.
constexpr float least_slack = 0.0015F;

// As the shader lights a bone's skin.
float light_on_mesh(const Shading& shading, const glm::vec3& normal, float facing,
                    bool is_steep) noexcept {
  const auto dimmed = [](float factor, float amount) { return mix(1.0F, factor, amount); };
  const float lit = saturate(0.15F + 0.85F * glm::dot(normal, shading.toward_light));
  const float round = shading.rounding > 0 ? facing : 1 - facing;
  float glint = saturate(glm::dot(normal, shading.halfway));
  for (int i = 0; i < 5; ++i) glint *= glint;
  const float gain = dimmed(lit * (0.3F + 0.7F * lit), shading.light) *
                     dimmed(round * round, std::abs(shading.rounding)) *
                     dimmed(is_steep == (shading.slope > 0) ? 1 : 0, std::abs(shading.slope));
  return saturate(gain * (1 - 0.6F * shading.shine) + glint * shading.shine);
}

}  // namespace

SurfaceLines::SurfaceLines(LineClipper& clipper, PacedYield& paced, std::size_t max_corners,
                           std::size_t max_points)
    : clipper_(clipper),
      paced_(paced),
      ends_(2 * max_corners),
      first_ends_(max_corners + max_points, none),
      crossings_(max_corners + 16384),
      places_(max_corners + 1),
      thinner_(max_corners + 1, paced),
      line_(max_corners + 4096) {}

void SurfaceLines::select(const PosedMesh& posed, float size, const Shading* shading) noexcept {
  posed_ = &posed;
  mesh_ = &posed.mesh();
  size_ = size;
  shading_ = shading;
}

glm::vec3 SurfaceLines::position_of(EdgePoint place) const noexcept {
  return glm::mix(posed_->point(mesh_->start_of(place.edge)),
                  posed_->point(mesh_->end_of(place.edge)), place.share);
}

LinePoint SurfaceLines::point_at(EdgePoint place, Role role) const noexcept {
  const auto [edge, share] = place;
  const SolidMesh::Corner& from = mesh_->corners[edge];
  const SolidMesh::Corner& to = mesh_->corners[SolidMesh::next(edge)];
  LinePoint point{position_of(place), least_slack, 1,
                  posed_->packed().limbs[(share < 0.5F ? from : to).point]};
  point.row = row_;
  if (shading_ == nullptr && role != Role::contour) return point;

  glm::vec3 normal = glm::mix(posed_->normal(edge), posed_->normal(SolidMesh::next(edge)), share);
  if (role == Role::contour) {
    const float slack =
        size_ * mix(mesh_->normals[from.normal].slack, mesh_->normals[to.normal].slack, share);
    point.slack += slack / 2;
    point.outward = glm::vec2(normal) * std::min(slack, 0.006F);
  }
  if (shading_ == nullptr) return point;

  if (from.twin != none && role != Role::slice)
    normal +=
        glm::mix(posed_->normal(SolidMesh::next(from.twin)), posed_->normal(from.twin), share);
  normal /= glm::length(normal) + 1e-9F;
  float facing = glm::dot(normal, posed_->placement().lens().toward_eye(point.at));
  if (facing < 0 && role == Role::slice && !(from.is_closed && posed_->hides_backs())) {
    normal = -normal;
    facing = -facing;
  }
  point.light = light_on_mesh(*shading_, normal, saturate(facing), role != Role::slice);
  return point;
}

SurfaceLines::Index SurfaceLines::key_at(Index point) const noexcept {
  return static_cast<Index>(mesh_->corners.size()) + point;
}

void SurfaceLines::add_segment(EdgePoint from, Index from_key, EdgePoint to,
                               Index to_key) noexcept {
  if (ends_.room() < 2) return;
  const auto add_end = [this](EdgePoint place, Index key) {
    const Index next = std::exchange(first_ends_[key], static_cast<Index>(ends_.size()));
    ends_.append() = {place, key, next, false};
  };
  add_end(from, from_key);
  add_end(to, to_key);
}

ANIMAC_HOT void SurfaceLines::follow(Index end, Role role) noexcept {
  places_.clear();
  places_.push_back(ends_[end].place);
  while (end != none) {
    End& far = ends_[end ^ 1U];
    ends_[end].is_used = far.is_used = true;
    places_.push_back(far.place);
    Index& onward = first_ends_[far.key];
    while (onward != none && ends_[onward].is_used) onward = ends_[onward].next;
    end = onward;
    paced_.after(20);
  }
  // The eye's ray grazes the surface at a contour, so an error along it does not bury the line.
  const glm::vec3 weights(1, 1, role == Role::contour ? 0.15F : 1);
  const std::span kept = thinner_.thin(
      places_.size(), [&](std::size_t i) { return weights * position_of(places_[i]); },
      least_slack / 2, Runs::longest_step);
  line_.clear();
  paced_.each(kept.size(), 40,
              [&](std::size_t i) { line_.push_back(point_at(places_[kept[i]], role)); });
  clipper_.clip(line_);
}

// Open lines first, each from a loose end, and then the loops.
void SurfaceLines::chain_segments(Role role) noexcept {
  paced_.each(ends_.size(), 2, [&](std::size_t i) {
    const End& end = ends_[i];
    if (!end.is_used && end.next == none && first_ends_[end.key] == i)
      follow(static_cast<Index>(i), role);
  });
  paced_.each(ends_.size() / 2, 2, [&](std::size_t i) {
    if (!ends_[2 * i].is_used) follow(static_cast<Index>(2 * i), role);
  });
  paced_.each(ends_.size(), 2, [&](std::size_t i) { first_ends_[ends_[i].key] = none; });
  ends_.clear();
}

// A seam is a contour wherever just one of its sides faces the eye.
void SurfaceLines::add_seam(Index edge) noexcept {
  const Index twin = mesh_->corners[edge].twin;
  const Index start = key_at(mesh_->start_of(edge));
  const Index end = key_at(mesh_->end_of(edge));
  if (twin == none) return add_segment({edge, 0}, start, {edge, 1}, end);

  struct Mark {
    float share;
    Index key;
  };
  std::array<Mark, 4> marks{{{0, start}}};
  std::size_t count = 1;
  const auto faces_eye_at_start = [&](Index side, Index from, Index to) {
    const float here = posed_->facing(from), there = posed_->facing(to);
    if ((here > 0) != (there > 0)) marks[count++] = {zero_between(here, there), side};
    return here > 0;
  };
  bool is_contour = faces_eye_at_start(edge, edge, SolidMesh::next(edge));
  is_contour = is_contour != faces_eye_at_start(twin, SolidMesh::next(twin), twin);
  if (count == 3 && marks[1].share > marks[2].share) std::swap(marks[1], marks[2]);
  marks[count] = {1, end};
  for (std::size_t i = 0; i < count; ++i, is_contour = !is_contour) {
    if (is_contour)
      add_segment({edge, marks[i].share}, marks[i].key, {edge, marks[i + 1].share},
                  marks[i + 1].key);
  }
}

// The zero crossings of interpolated facing (Hertzmann and Zorin, 2000). Unlike the edges between
// front and back faces, they form smooth loops that slide over the surface as it turns.
ANIMAC_HOT void SurfaceLines::find_contours() noexcept {
  const std::vector<Index>& keys = posed_->packed().contour_keys;
  for (const Index triangle : posed_->turning()) {
    const Index first = 3 * triangle;
    const std::array facing{posed_->facing(first), posed_->facing(first + 1),
                            posed_->facing(first + 2)};
    std::array<EdgePoint, 2> cuts{};
    for (Index i = 0; i < 3; ++i) {
      const float here = facing[i], there = facing[(i + 1) % 3];
      if ((here > 0) != (there > 0))
        cuts[here > 0 ? 0 : 1] = {first + i, zero_between(here, there)};
    }
    add_segment(cuts[0], keys[cuts[0].edge], cuts[1], keys[cuts[1].edge]);
    paced_.after(60);
  }
  for (const Index seam : mesh_->seams) {
    add_seam(seam);
    paced_.after(30);
  }
  chain_segments(Role::contour);

  for (const auto& wire : mesh_->wires) {
    line_.clear();
    for (const Index point : wire)
      line_.push_back({posed_->point(point), least_slack + size_ * mesh_->error, 1,
                       posed_->packed().limbs[point]});
    clipper_.clip(line_);
  }
}

void SurfaceLines::find_creases(const MeshDetail& detail) noexcept {
  float left = detail.crease_length;
  for (const SolidMesh::Crease& crease : mesh_->creases) {
    if (left <= 0) break;
    // The last that fits is drawn only in part, so it grows as the budget does.
    float length = left < crease.seen_length ? size_ * crease.length * left / crease.seen_length
                                             : std::numeric_limits<float>::max();
    left -= crease.seen_length;
    line_.clear();
    line_.push_back(point_at(mesh_->crease_points[crease.first], Role::crease));
    for (Index i = crease.first + 1; i < crease.end && length > 0; ++i) {
      const LinePoint next = point_at(mesh_->crease_points[i], Role::crease);
      const float step = glm::distance(line_.back().at, next.at);
      line_.push_back(step <= length ? next : line_.back().toward(next, length / step));
      length -= step;
      paced_.after(25);
    }
    clipper_.clip(line_);
  }
  find_coming_folds(detail.fold_growth);
}

// A flat face turns away all at once, so its edge would pop into being a contour. Instead the edge
// grows from one end, as the face comes to be seen edge on.
void SurfaceLines::find_coming_folds(float growth) noexcept {
  constexpr float edge_on = 0.1F;
  if (growth == 0) return;
  for (const Index edge : mesh_->seams) {
    paced_.after(10);
    const SolidMesh::Corner& corner = mesh_->corners[edge];
    if (corner.twin == none || !corner.is_sharp) continue;
    const Index across = SolidMesh::next(corner.twin);
    const float near = std::min(posed_->facing(edge), posed_->facing(SolidMesh::next(edge)));
    const float far = std::min(posed_->facing(across), posed_->facing(corner.twin));
    const float share = growth * (1 - std::min(near, far) / edge_on);
    if (std::min(near, far) <= 0 || share <= 0) continue;
    const glm::vec3 beyond =
        posed_->point(mesh_->end_of(across)) - posed_->point(mesh_->start_of(edge));
    if (glm::dot(beyond, posed_->normal(edge)) > 0) continue;  // a valley never is one
    const std::array ends{point_at({edge, 0}, Role::crease), point_at({edge, share}, Role::crease)};
    clipper_.clip(ends);
  }
}

void SurfaceLines::find_edges(const LineArt::Level& level, const Deformer& deformer) noexcept {
  const float slack = 2 * least_slack + size_ * (mesh_->error + level.error);
  std::uint32_t next = 0;
  for (const std::uint32_t end : level.ends) {
    line_.clear();
    for (; next < end; ++next) {
      line_.push_back({posed_->placement()(deformer.mark(level, next)), slack, 1,
                       limb_of(level.skin_weights, next)});
      paced_.after(30 + 2 * level.shifts.size());
    }
    clipper_.clip(line_);
  }
}

}  // namespace animac
