#include "core/beam/mesh/surface_lines.hpp"

namespace animac {
namespace {

// For rounding, and so that a face does not hide what is drawn on its twin.
constexpr float least_slack = 0.0015F;

float distance_from_chord(const glm::vec3& point, const glm::vec3& from,
                          const glm::vec3& to) noexcept {
  const glm::vec3 way = to - from;
  return glm::distance(point,
                       from + way * saturate(glm::dot(point - from, way) / glm::dot(way, way)));
}

std::uint16_t limb_of(const std::vector<LineArt::SkinWeights>& weights, std::size_t i) noexcept {
  return static_cast<std::uint16_t>(weights.empty() ? 0 : weights[i].binds[0] + 1);
}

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

SurfaceLines::SurfaceLines(LineClipper& clipper, std::size_t max_corners, std::size_t max_points)
    : clipper_(clipper),
      ends_(2 * max_corners),
      first_ends_(max_corners + max_points, none),
      crossings_(max_corners + 16384),
      levels_(max_points),
      line_(max_corners + 4096) {}

void SurfaceLines::select(const PosedMesh& posed, float size, const Shading* shading,
                          Hide hide) noexcept {
  posed_ = &posed;
  mesh_ = &posed.mesh();
  size_ = size;
  shading_ = shading;
  skips_backs_ = hide != Hide::none && posed.is_before_eye();
}

LinePoint SurfaceLines::point_at(EdgePoint place, Role role) const noexcept {
  const auto [edge, share] = place;
  const SolidMesh::Corner& from = mesh_->corners[edge];
  const SolidMesh::Corner& to = mesh_->corners[SolidMesh::next(edge)];
  LinePoint point{glm::mix(posed_->point(from.point), posed_->point(to.point), share), least_slack,
                  1, limb_of(mesh_->skin_weights, share < 0.5F ? from.point : to.point)};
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
  if (facing < 0 && role == Role::slice && !(from.is_closed && skips_backs_)) {
    normal = -normal;
    facing = -facing;
  }
  point.light = light_on_mesh(*shading_, normal, saturate(facing), role != Role::slice);
  return point;
}

// A contour crosses a smooth edge at one place, but may cross each side of a seam at its own.
SurfaceLines::Index SurfaceLines::key_across(Index edge) const noexcept {
  const std::vector<SolidMesh::Corner>& corners = mesh_->corners;
  const Index twin = corners[edge].twin;
  const bool is_smooth = twin != none &&
                         corners[edge].normal == corners[SolidMesh::next(twin)].normal &&
                         corners[twin].normal == corners[SolidMesh::next(edge)].normal;
  return is_smooth ? std::min(edge, twin) : edge;
}

SurfaceLines::Index SurfaceLines::key_at(Index point) const noexcept {
  return static_cast<Index>(mesh_->corners.size()) + point;
}

void SurfaceLines::add_segment(EdgePoint from, Index from_key, EdgePoint to,
                               Index to_key) noexcept {
  if (ends_.room() < 2) return;
  for (const auto& [place, key] : {std::pair(from, from_key), std::pair(to, to_key)}) {
    const Index next = std::exchange(first_ends_[key], static_cast<Index>(ends_.size()));
    ends_.push_back({place, key, next, false});
  }
}

void SurfaceLines::follow(Index end, Role role) noexcept {
  line_.clear();
  line_.push_back(point_at(ends_[end].place, role));
  float error = 0;
  while (end != none) {
    End& far = ends_[end ^ 1U];
    ends_[end].is_used = far.is_used = true;
    const LinePoint next = point_at(far.place, role);
    // A fine mesh gives far more points than the line needs, and each must be tested.
    if (line_.size() > 1) {
      const glm::vec3& anchor = line_[line_.size() - 2].at;
      error += distance_from_chord(line_.back().at, anchor, next.at);
      if (error < least_slack / 2 && glm::distance(anchor, next.at) < LineClipper::longest_step) {
        line_.pop_back();
      } else {
        error = 0;
      }
    }
    line_.push_back(next);
    Index& onward = first_ends_[far.key];
    while (onward != none && ends_[onward].is_used) onward = ends_[onward].next;
    end = onward;
  }
  clipper_.clip(line_);
}

// Open lines first, each from a loose end, and then the loops.
void SurfaceLines::chain_segments(Role role) noexcept {
  for (Index i = 0; i < ends_.size(); ++i) {
    const End& end = ends_[i];
    if (!end.is_used && end.next == none && first_ends_[end.key] == i) follow(i, role);
  }
  for (Index i = 0; i < ends_.size(); i += 2) {
    if (!ends_[i].is_used) follow(i, role);
  }
  for (const End& end : ends_) first_ends_[end.key] = none;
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
void SurfaceLines::find_contours() noexcept {
  for (Index first = 0; first < mesh_->corners.size(); first += 3) {
    const std::array facing{posed_->facing(first), posed_->facing(first + 1),
                            posed_->facing(first + 2)};
    const int fronts = (facing[0] > 0 ? 1 : 0) + (facing[1] > 0 ? 1 : 0) + (facing[2] > 0 ? 1 : 0);
    if (fronts % 3 == 0) continue;
    std::array<EdgePoint, 2> cuts{};
    for (Index i = 0; i < 3; ++i) {
      const float here = facing[i], there = facing[(i + 1) % 3];
      if ((here > 0) != (there > 0))
        cuts[here > 0 ? 0 : 1] = {first + i, zero_between(here, there)};
    }
    add_segment(cuts[0], key_across(cuts[0].edge), cuts[1], key_across(cuts[1].edge));
  }
  for (const Index seam : mesh_->seams) add_seam(seam);
  chain_segments(Role::contour);

  for (const auto& wire : mesh_->wires) {
    line_.clear();
    for (const Index point : wire)
      line_.push_back({posed_->point(point), least_slack + size_ * mesh_->error, 1,
                       limb_of(mesh_->skin_weights, point)});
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
    for (; next < end; ++next)
      line_.push_back({posed_->placement()(deformer.mark(level, next)), slack, 1,
                       limb_of(level.skin_weights, next)});
    clipper_.clip(line_);
  }
}

}  // namespace animac
