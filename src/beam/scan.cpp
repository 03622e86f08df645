#include "beam/scan.hpp"

#include "beam/spacing.hpp"

namespace animac {
namespace {

// A line, in the direction that the beam takes it.
struct Pass {
  const Line* line;
  const Ring* ring;
  float from_angle, to_angle;
  float dwell;  // 1 keeps to the ring's middle and turns at the ends; 0 slants across, as a spiral
};

// One end of a stroke.
struct End {
  Station station;
  float angle;
  float speed;  // round the bone, as a share of the stroke's mean
};

class PatchPainter {
 public:
  PatchPainter(const Hatch& hatch, const Solid& solid, std::size_t bone, float spacing, bool loops,
               Strokes& strokes) noexcept
      : rings_(hatch.rings()),
        solid_(solid),
        bone_(static_cast<std::uint32_t>(bone)),
        row_shift_(loops ? 1 : 0),
        per_spacing_(1 / spacing),
        slack_(loops ? 2 * spacing : spacing),
        // In perspective this leaves a line as bright near the eye as far from it.
        area_scale_(solid.scale * solid.scale),
        // A thin bone is topped up to the light of a wire, so that it shades into one.
        extra_width_(std::max(wire_width - 2 * solid.widest, 0.0F) * solid.eye_away),
        strokes_(strokes) {}

  void paint_open(std::span<const Line* const> lines) noexcept {
    Pass now = pass(*lines.front());
    End from{mix(now.ring->near_edge, now.ring->middle, now.dwell), now.from_angle, 0};
    for (const Line* line : lines.subspan(1)) {
      const Pass next = pass(*line);
      from = paint_and_turn(now, from, next);
      now = next;
    }
    sweep(now, from, {mix(now.ring->far_edge, now.ring->middle, now.dwell), now.to_angle, 0});
  }

  void paint_loop(std::span<const Line* const> lines) noexcept {
    Pass now = pass(*lines.front());
    End from = turn(pass(*lines.back()), now).resume;
    for (std::size_t i = 1; i <= lines.size(); ++i) {
      const Pass next = pass(*lines[i % lines.size()]);
      from = paint_and_turn(now, from, next);
      now = next;
    }
  }

 private:
  // How one line leads into the next. If their ends are near they meet in a U-turn. If not, they
  // stop short of that and a link runs between them; one shades into the other as the gap grows.
  struct Turn {
    End stop, resume;
    float link_angle;  // 0 for none
  };

  // The direction goes by the row alone, so a line keeps its shape when its neighbours come and go.
  Pass pass(const Line& line) const noexcept {
    const Ring& ring = rings_[line.ring];
    if (line.whole()) {
      const Facing& facing = ring.facing;
      const float dwell = saturate(2 * facing.swing / (facing.swing + facing.lean));
      const bool homeward = (ring.row & row_shift_) != 0;
      return {&line, &ring, homeward ? pi : -pi, homeward ? -pi : pi, dwell};
    }
    const float dwell = saturate((line.to - line.from) * ring.middle.radius * per_spacing_ - 1);
    const bool back = ((ring.row >> row_shift_) & 1) != 0;
    return {&line, &ring, back ? line.to : line.from, back ? line.from : line.to, dwell};
  }

  Turn turn(const Pass& a, const Pass& b) const noexcept {
    const bool a_whole = a.line->whole();
    const bool b_whole = b.line->whole();
    float gap = b.from_angle - a.to_angle;
    gap = a_whole || b_whole ? std::remainder(gap, two_pi) : gap + alongside(*a.line, *b.line);

    const Ring* lower = std::min(a.ring, b.ring);
    const std::ptrdiff_t apart = std::max(a.ring, b.ring) - lower;
    const Station corner = apart == 1 ? lower->far_edge : lower[apart / 2].middle;
    const float distance = std::abs(gap) * std::max(a.ring->middle.radius, b.ring->middle.radius);
    if (distance <= slack_) {
      const float speed = a_whole && b_whole && a.from_angle == b.from_angle ? 1 : 0;
      return {{corner, a.to_angle + gap / 2, speed}, {corner, b.from_angle - gap / 2, speed}, 0};
    }
    const float met = slack_ / distance;
    return {{mix(a.ring->middle, corner, met), a.to_angle + met * gap / 2, 0},
            {mix(b.ring->middle, corner, met), b.from_angle - met * gap / 2, 0},
            (1 - met) * gap};
  }

  End paint_and_turn(const Pass& now, const End& from, const Pass& next) noexcept {
    const Turn between = turn(now, next);
    sweep(now, from, between.stop);
    if (between.link_angle != 0) {
      // The link keeps to whichever line reaches farther, since only that skin is surely in view.
      const bool doubles_back = between.link_angle * (now.to_angle - now.from_angle) < 0;
      const Station via = doubles_back ? between.stop.station : between.resume.station;
      const End to{between.resume.station, between.stop.angle + between.link_angle, 0};
      add(between.stop, via, to, 1, 0);
    }
    return between.resume;
  }

  void sweep(const Pass& pass, const End& from, const End& to) noexcept {
    const Ring& ring = *pass.ring;
    const float width = pass.line->breadth * ring.middle.radius * area_scale_ + extra_width_;
    add(from, ring.middle, to, pass.dwell, width * ring.width);
  }

  void add(const End& from, Station via, const End& to, float dwell, float area) noexcept {
    Stroke& stroke = strokes_.append();
    stroke.kind = Stroke::Kind::skin;
    stroke.backward = false;
    stroke.bone = bone_;
    stroke.path[0] = Cubic::through(from.station.along, via.along, to.station.along, dwell);
    stroke.path[1] = Cubic::through(from.station.radius, via.radius, to.station.radius, dwell);
    stroke.path[2] = Cubic::eased(from.angle, to.angle, from.speed, to.speed);
    stroke.area = std::max(area, 0.0F);
    stroke.least_samples =
        least_samples_to_sweep(to.angle - from.angle, std::abs(via.radius) * solid_.scale);
    stroke.level = solid_.brightness;
  }

  std::span<const Ring> rings_;
  const Solid& solid_;
  std::uint32_t bone_;
  int row_shift_;  // a loop takes every second row
  float per_spacing_;
  float slack_;  // how far apart two ends may be and still meet
  float area_scale_;
  float extra_width_;
  Strokes& strokes_;
};

}  // namespace

void Scanner::scan(const Hatch& hatch, const Solid& solid, std::size_t bone, float spacing,
                   bool loops, Strokes& strokes) noexcept {
  PatchPainter painter(hatch, solid, bone, spacing, loops, strokes);
  const std::span<const Line> lines = hatch.lines();
  const auto is_even = [&](const Line* line) { return (hatch.rings()[line->ring].row & 1) == 0; };

  for (const Line& first : lines) {
    if (first.continues) continue;
    patch_.clear();
    patch_.push_back(&first);
    while (patch_.back()->next != Line::none) patch_.push_back(&lines[patch_.back()->next]);

    strokes.start_chain();
    if (!loops) {
      painter.paint_open(patch_);
      continue;
    }
    order_.clear();
    for (const Line* line : patch_) {
      if (is_even(line)) order_.push_back(line);
    }
    for (std::size_t i = patch_.size(); i-- > 0;) {
      if (!is_even(patch_[i])) order_.push_back(patch_[i]);
    }
    painter.paint_loop(order_);
  }
}

}  // namespace animac
