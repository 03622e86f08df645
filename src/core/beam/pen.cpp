#include "core/beam/pen.hpp"

#include <glm/geometric.hpp>

#include "core/base/hot.hpp"
#include "core/beam/skin/surface.hpp"

namespace animac {
namespace {

constexpr float fastest = 0.05F;  // screen units in a sample

Pen::Place between(const Pen::Place& from, const Pen::Place& to, float share) noexcept {
  return {mix(from.profile_point, to.profile_point, share), mix(from.angle, to.angle, share)};
}

void retrace(Strokes& strokes, std::size_t first) noexcept {
  const auto reversed = [](const Cubic& c) { return Cubic{c.c0, -c.c1, c.c2, -c.c3}; };
  for (std::size_t i = strokes.size(); i-- > first;) {
    Stroke& out = strokes[i];
    out.area /= 2;
    strokes.push_back({reversed(out.along), reversed(out.radius), reversed(out.angle), out.area,
                       out.min_samples});
  }
}

}  // namespace

Pen::Pen(const ViewScene& scene, Visibility& visibility, std::size_t max_arcs)
    : scene_(scene), visibility_(visibility), arcs_(max_arcs), carries_on_(max_arcs) {}

void Pen::start(const Solid& solid) noexcept {
  solid_ = &solid;
  arcs_.clear();
  carries_on_.clear();
}

void Pen::move_to(const Place& place) noexcept {
  place_ = place;
  lifted_ = true;
}

// Splits the line into pieces that are nearly straight on the screen, so that each one's length can
// be measured.
ANIMAC_HOT void Pen::line_to(const Place& place, float most_pieces) noexcept {
  constexpr float pieces_in_bend = 48;
  constexpr float pieces_in_radian = 2.5F;
  const Surface* surface = solid_->shaped ? solid_->surface : nullptr;
  float wanted = surface != nullptr && surface->is_sheet
                     ? 0
                     : pieces_in_radian * std::abs(place.angle - place_.angle);
  if (surface != nullptr) {
    const float share =
        std::abs(place.profile_point.along - place_.profile_point.along) * surface->per_length;
    wanted += share * (surface->ribs.empty() ? pieces_in_radian * std::abs(surface->wring)
                                             : pieces_in_bend);
  }
  wanted = std::min(wanted, most_pieces);
  const int pieces = 1 + static_cast<int>(pieces_in_bend * saturate(wanted / pieces_in_bend));
  const Place from = place_;
  for (int i = 1; i <= pieces; ++i) {
    const Place next =
        i == pieces ? place
                    : between(from, place, static_cast<float>(i) / static_cast<float>(pieces));
    arcs_.push_back({place_.profile_point, next.profile_point, place_.angle, next.angle});
    carries_on_.push_back(!std::exchange(lifted_, false));
    place_ = next;
  }
  yield_.after(10 * static_cast<std::size_t>(pieces));
}

ANIMAC_HOT void Pen::finish(StrokeKind stroke_kind, float width, Hide hide, bool looped,
                            Drawing& drawing) noexcept {
  const auto spot_of = [&](const Place& place) {
    return scene_.lens().project(solid_->point(place.profile_point, place.angle));
  };
  std::size_t first = drawing.strokes.size();
  const auto end_chain = [&] {
    if (looped) retrace(drawing.strokes, first);
    drawing.end_chain(*solid_, first, stroke_kind);
    first = drawing.strokes.size();
  };

  glm::vec2 spot{0};
  std::size_t reached = arcs_.size();  // the arc at whose start the beam stands, if any
  const auto draw = [&](const VisibleSpan& visible) {
    const Arc& arc = arcs_[visible.arc];
    const Place from = between({arc.from, arc.from_angle}, {arc.to, arc.to_angle}, visible.from);
    const Place to = between({arc.from, arc.from_angle}, {arc.to, arc.to_angle}, visible.to);
    if (reached != visible.arc || visible.from > 0 || !carries_on_[visible.arc]) {
      end_chain();
      spot = spot_of(from);
    }
    reached = visible.to == 1 ? visible.arc + 1 : arcs_.size();
    const glm::vec2 last_spot = std::exchange(spot, spot_of(to));
    const float length = std::min(glm::distance(last_spot, spot), 3.0F);
    Stroke& stroke = drawing.strokes.append();
    stroke.along = Cubic::line(from.profile_point.along, to.profile_point.along);
    stroke.radius = Cubic::line(from.profile_point.radius, to.profile_point.radius);
    stroke.angle = Cubic::line(from.angle, to.angle);
    stroke.area = length * width;
    stroke.min_samples = length * (1 / fastest);
    stroke.look = {};
    yield_.after(solid_->shaped ? 100 : 25);
  };

  if (visibility_.select_solid(*solid_, hide,
                               stroke_kind == StrokeKind::wire ? Visibility::SelfOcclusion::ignored
                               : stroke_kind == StrokeKind::outline
                                   ? Visibility::SelfOcclusion::grazed
                                   : Visibility::SelfOcclusion::counted,
                               !solid_->shaped)) {
    for (const VisibleSpan& visible : visibility_.visible_spans(arcs_)) draw(visible);
  } else {
    for (std::uint32_t arc = 0; arc < arcs_.size(); ++arc) draw({arc, 0, 1});
  }
  end_chain();
}

}  // namespace animac
