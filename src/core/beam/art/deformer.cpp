#include "core/beam/art/deformer.hpp"

#include <glm/matrix.hpp>

namespace animac {

Deformer::Deformer(const Rig& rig, std::size_t bone, const ArtLayout& layout, const Values& values,
                   const ViewScene& scene) noexcept
    : art_(*rig.artwork()[bone].lines), layout_(layout) {
  for (std::size_t i = 0; i < art_.blends.size(); ++i)
    weights_[i] = values[rig.params().ids<spec::blend_rows>(art_.blends[i]).first];

  const BoneEnd& carrier = scene.posed()[bone].start;
  const glm::dmat3 from_world = scene.zoom() * glm::transpose(carrier.axes);
  for (std::size_t i = 0; i < art_.binds.size(); ++i) {
    const LineArt::Bind& bind = art_.binds[i];
    const BoneEnd& start = scene.posed()[bind.bone].start;
    const double girth = 1 / std::sqrt(double{values[param_id("bone.*.stretch", bind.bone)]});
    const double swell = bind.r > 0 ? values[param_id("bone.*.r", bind.bone)] / bind.r : 1;
    glm::dmat3 axes = from_world * start.axes;
    axes[0] *= girth * swell;
    axes[1] *= stretched_length(values, bind.bone) / bind.length;
    axes[2] *= girth * swell;
    to_sheet_[i] = glm::mat3(axes) * bind.to_bone;
    to_sheet_[i][3] += glm::vec3(from_world * (start.position - carrier.position));
  }
}

SheetPoint Deformer::mark(const LineArt::Level& level, std::size_t point) const noexcept {
  glm::vec3 at = level.points[point];
  for (std::size_t i = 0; i < level.shifts.size(); ++i) at += weights_[i] * level.shifts[i][point];
  return mark(at, level.skin_weights.empty() ? nullptr : &level.skin_weights[point]);
}

SheetPoint Deformer::mark(const glm::vec3& at, const LineArt::SkinWeights* skin) const noexcept {
  if (skin == nullptr) return layout_.mark(at * layout_.scale());

  const LineArt::SkinWeights& skin_weight = *skin;
  glm::vec3 sum(0);
  for (std::size_t i = 0; i < skin_weight.binds.size(); ++i)
    sum += skin_weight.weights[i] * (to_sheet_[skin_weight.binds[i]] * glm::vec4(at, 1));
  constexpr float farthest = 1e4F;
  return glm::dot(sum, sum) < farthest * farthest ? SheetPoint{sum.y, sum.x, sum.z} : SheetPoint{};
}

glm::mat4x3 Deformer::without_skin() const noexcept {
  const auto place = [this](const glm::vec3& at) {
    const SheetPoint point = mark(at, nullptr);
    return glm::vec3(point.u, point.along, point.v);
  };
  const glm::vec3 middle = place({0, 0, 0});
  return {place({1, 0, 0}) - middle, place({0, 1, 0}) - middle, place({0, 0, 1}) - middle, middle};
}

}  // namespace animac
