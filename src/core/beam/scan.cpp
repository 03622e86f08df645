#include "core/beam/scan.hpp"

#include "core/beam/hot.hpp"
#include "core/beam/spacing.hpp"
#include "core/beam/speed/painted_skin.hpp"

namespace animac {
namespace {

// A line, or a facet's run of them, in the direction that the beam draws it.
struct LinePass {
  const Line* line;
  const Ring* ring;
  bool whole;
  float from_angle, to_angle;  // of the first line
  float dwell;  // 1 keeps to the ring's middle and turns at the ends; 0 slants across, as a spiral
  float area;   // of one line, in proportion to its neighbours'

  float last_angle() const noexcept {
    return whole || ring->count % 2 == 1 ? to_angle : from_angle;
  }
};

// One end of a stroke.
struct End {
  ProfilePoint profile_point;
  float angle;
  float speed;  // round the bone, as a fraction of the stroke's mean
};

// Plain rigs get their own instantiation, since much of their time is spent here.
template <bool TurnsAtSpeed>
class PatchPainter {
 public:
  PatchPainter(const Hatch& hatch, const Solid& solid, float spacing, const DrawStyle& style,
               Strokes& strokes) noexcept
      : rings_(hatch.rings()),
        solid_(solid),
        can_blank_(style.can_blank),
        tours_(style.tours()),
        turn_speed_(0.8F * style.evenness),
        row_shift_(style.tours() ? 1 : 0),
        per_spacing_(1 / spacing),
        slack_(style.tours() ? 1.4F * spacing : spacing),
        // In perspective this leaves a line as bright near the eye as far from it.
        area_scale_(solid.scale),
        // A thin bone is brightened to match a wire, so that it fades smoothly into one.
        extra_width_(std::max(wire_width - 2 * solid.widest, 0.0F) * solid.eye_away),
        strokes_(strokes) {}

  void paint_open(std::span<const Line* const> lines) noexcept {
    LinePass now = pass(*lines.front());
    End from{mix(now.ring->near_edge, now.ring->middle, now.dwell), now.from_angle, 0};
    for (const Line* line : lines.subspan(1)) {
      const LinePass next = pass(*line);
      from = paint_and_turn(now, from, next);
      now = next;
    }
    sweep(now, from,
          {mix(now.ring->far_edge, now.ring->last_middle(), now.dwell), now.last_angle(), 0});
  }

  void paint_loop(std::span<const Line* const> lines) noexcept {
    LinePass now = pass(*lines.front());
    End from = turn(pass(*lines.back()), now).resume;
    for (std::size_t i = 1; i <= lines.size(); ++i) {
      const LinePass next = pass(*lines[i % lines.size()]);
      from = paint_and_turn(now, from, next);
      now = next;
    }
  }

 private:
  // How one line leads into the next. If their ends are near they meet in a U-turn. If not, they
  // stop short of that and a link runs between them; one case blends into the other as the gap
  // grows.
  struct Turn {
    End stop, resume;
    float link_angle;  // 0 for none
  };

  // The direction depends only on the row, so a line keeps its shape when its neighbours come and
  // go.
  LinePass pass(const Line& line) const noexcept {
    const Ring& ring = rings_[line.ring];
    const float radius = (ring.middle.radius + ring.last_middle().radius) / 2;
    const float area = positive_part(line.breadth * ring.width * radius) + 1e-12F;
    if (line.whole()) {
      const Facing& facing = ring.facing;
      const float dwell = saturate(2 * facing.swing / (facing.swing + facing.lean));
      const bool homeward = (ring.row & row_shift_) != 0;
      return {&line, &ring, true, homeward ? pi : -pi, homeward ? -pi : pi, dwell, area};
    }
    const float dwell = saturate((line.to - line.from) * radius * per_spacing_ - 1);
    const bool back = ((ring.row >> row_shift_) & 1) != 0;
    return {&line, &ring, false, back ? line.to : line.from, back ? line.from : line.to,
            dwell, area};
  }

  Turn turn(const LinePass& a, const LinePass& b) const noexcept {
    const float stop_angle = a.last_angle();
    float gap = b.from_angle - stop_angle;
    gap += a.whole || b.whole ? -two_pi * std::floor(gap / two_pi + 0.5F)
                              : alongside(*a.line, *b.line);

    const Ring* lower = std::min(a.ring, b.ring);
    const std::ptrdiff_t apart = std::max(a.ring, b.ring) - lower;
    const ProfilePoint half_way = apart == 1 ? lower->far_edge : lower[apart / 2].middle;
    // If one line is far the shorter, it makes the whole turn, so that the other's end stays put as
    // it comes and goes.
    const float a_share = saturate(2 * b.area / a.area);
    const float b_share = saturate(2 * a.area / b.area);
    const ProfilePoint corner = a_share < 1 ? mix(a.ring->last_middle(), half_way, a_share)
                                            : mix(b.ring->middle, half_way, b_share);
    const float ahead = gap * (1 + a_share - b_share) / 2;
    const float distance = std::abs(gap) * corner.radius;
    if (distance <= slack_) {
      const bool spirals = a.whole && b.whole && a.from_angle == b.from_angle;
      const float speed = spirals ? 1 : turning_speed(a.ring->facing, stop_angle + ahead);
      return {{corner, stop_angle + ahead, speed}, {corner, b.from_angle + ahead - gap, speed}, 0};
    }
    const float met = slack_ / distance;
    return {{mix(a.ring->last_middle(), corner, met), stop_angle + met * ahead, 0},
            {mix(b.ring->middle, corner, met), b.from_angle + met * (ahead - gap), 0},
            (1 - met) * gap};
  }

  // At the silhouette the beam reverses on the screen without slowing on the skin. When Z evens out
  // the light, a pause there is wasted, and the time is better spent on the middle.
  float turning_speed(const Facing& facing, float angle) const noexcept {
    if constexpr (!TurnsAtSpeed) return 0;
    if (facing.half_arc >= pi) return 0;
    return turn_speed_ *
           saturate(1 - 2 * (facing.swing * std::cos(angle - facing.centre) + facing.lean) /
                            (facing.swing + 1e-6F));
  }

  End paint_and_turn(const LinePass& now, const End& from, const LinePass& next) noexcept {
    const Turn between = turn(now, next);
    sweep(now, from, between.stop);
    if (between.link_angle != 0) {
      // The link follows whichever line reaches farther, since only that skin is known to be
      // visible.
      const bool ran_up = now.last_angle() > now.line->centre();
      const bool doubles_back = ran_up == (between.link_angle < 0);
      const ProfilePoint via =
          doubles_back ? between.stop.profile_point : between.resume.profile_point;
      const End to{between.resume.profile_point, between.stop.angle + between.link_angle, 0};
      const Facing& facing = (doubles_back ? now : next).ring->facing;
      strokes_.push_back(stroke(between.stop, via, to, 1, 0, facing));
    }
    return between.resume;
  }

  void sweep(const LinePass& pass, const End& from, const End& to) noexcept {
    const Ring& ring = *pass.ring;
    const float area_per_radius = pass.line->breadth * area_scale_ * ring.width;
    const auto area = [&](ProfilePoint at) {
      return positive_part(area_per_radius * at.radius + extra_width_ * ring.width);
    };
    const auto line = [&](const End& start, ProfilePoint middle, const End& end) {
      return stroke(start, middle, end, pass.dwell, area(middle), ring.facing);
    };
    if (ring.count == 1) {
      const Stroke only = line(from, ring.middle, to);
      if (!pass.whole || !tours_) return strokes_.push_back(only);
      // A tour steps off only between strokes, and must not have to cross the ring to do so.
      strokes_.push_back(only.half(-0.5F));
      return strokes_.push_back(only.half(0.5F));
    }

    const ProfilePoint step = ring.step;
    const ProfilePoint last = ring.last_middle();
    const float speed = pass.whole ? 1 : turning_speed(ring.facing, pass.to_angle);
    const Stroke opening =
        line(from, ring.middle, {ring.middle + step * 0.5F, pass.to_angle, speed});
    const float last_from = pass.whole ? pass.from_angle : -pass.last_angle();
    const Stroke closing = line({last - step * 0.5F, last_from, speed}, last, to);
    strokes_.push_back(opening);

    // The lines between differ only by a step each, and by turning round.
    Cubic along = Cubic::through(-step.along / 2, 0, step.along / 2, pass.dwell);
    Cubic radius = Cubic::through(-step.radius / 2, 0, step.radius / 2, pass.dwell);
    Cubic angle = Cubic::eased(pass.from_angle, pass.to_angle, speed, speed);
    const float turn_round = pass.whole ? 1 : -1;
    const float share_step = 1 / static_cast<float>(ring.count - 1);
    float share = 0;
    const auto least_at = [&](ProfilePoint middle) {
      return least_for(pass.to_angle - pass.from_angle, middle, ring.facing);
    };
    const float first_least = least_at(ring.middle);
    const float last_least = least_at(last);
    along.c0 = ring.middle.along;
    radius.c0 = ring.middle.radius;
    for (Stroke& between : strokes_.append(static_cast<std::size_t>(ring.count - 2))) {
      along.c0 += step.along;
      radius.c0 += step.radius;
      angle = angle * turn_round;
      share += share_step;
      between = {along, radius, angle, mix(opening.area, closing.area, share),
                 mix(first_least, last_least, share)};
    }
    strokes_.push_back(closing);
  }

  Stroke stroke(const End& from, ProfilePoint via, const End& to, float dwell, float area,
                const Facing& facing) const noexcept {
    return {Cubic::through(from.profile_point.along, via.along, to.profile_point.along, dwell),
            Cubic::through(from.profile_point.radius, via.radius, to.profile_point.radius, dwell),
            Cubic::eased(from.angle, to.angle, from.speed, to.speed), area,
            least_for(to.angle - from.angle, via, facing)};
  }

  float least_for(float angle, ProfilePoint via, const Facing& facing) const noexcept {
    // With no Z to dim it, a sliver that took a line's least time would be a bright spark.
    constexpr float sliver = 0.05F;
    const float radius = std::abs(via.radius) * solid_.scale;
    return can_blank_ ? min_samples_to_sweep(angle, radius)
                      : min_samples_to_sweep(angle, radius, sliver) * facing.edge_on_fade();
  }

  std::span<const Ring> rings_;
  const Solid& solid_;
  bool can_blank_;
  bool tours_;
  float turn_speed_;
  int row_shift_;  // a loop takes every second row
  float per_spacing_;
  float slack_;  // how far apart two ends may be and still meet
  float area_scale_;
  float extra_width_;
  Strokes& strokes_;
};

}  // namespace

ANIMAC_HOT void Scanner::scan(const Hatch& hatch, const Solid& solid, float spacing,
                              const DrawStyle& style, Drawing& drawing) noexcept {
  if (style.evenness > 0) {
    paint(PatchPainter<true>(hatch, solid, spacing, style, drawing.strokes), hatch, solid, style,
          drawing);
  } else {
    paint(PatchPainter<false>(hatch, solid, spacing, style, drawing.strokes), hatch, solid, style,
          drawing);
  }
}

template <class Painter>
void Scanner::paint(Painter painter, const Hatch& hatch, const Solid& solid, const DrawStyle& style,
                    Drawing& drawing) noexcept {
  const std::span<const Line> lines = hatch.lines();
  const auto is_even = [&](const Line* line) { return (hatch.rings()[line->ring].row & 1) == 0; };
  // A line that is edge on has no time for the way round to where a whole ring starts.
  const auto must_part = [&](const Line& a, const Line& b) {
    return a.whole() != b.whole() &&
           hatch.rings()[(a.whole() ? b : a).ring].facing.edge_on_fade() < 1;
  };

  for (const Line& first : lines) {
    if (first.continues) continue;
    patch_.clear();
    patch_.push_back(&first);
    while (patch_.back()->next != Line::none) patch_.push_back(&lines[patch_.back()->next]);

    if (!style.tours()) {
      const std::size_t first_stroke = drawing.strokes.size();
      painter.paint_open(patch_);
      if (style.returns_along_edge) return_along_edge(solid, first_stroke, drawing.strokes);
      drawing.end_chain(solid, first_stroke, StrokeKind::skin);
      continue;
    }
    for (std::size_t from = 0, end = 1; from < patch_.size(); from = end++) {
      while (end < patch_.size() && !must_part(*patch_[end - 1], *patch_[end])) ++end;
      order_.clear();
      for (std::size_t i = from; i < end; ++i) {
        if (is_even(patch_[i])) order_.push_back(patch_[i]);
      }
      for (std::size_t i = end; i-- > from;) {
        if (!is_even(patch_[i])) order_.push_back(patch_[i]);
      }
      const std::size_t first_stroke = drawing.strokes.size();
      painter.paint_loop(order_);
      drawing.end_chain(solid, first_stroke, StrokeKind::skin);
    }
  }
}

}  // namespace animac
