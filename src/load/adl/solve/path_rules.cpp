// A circle turns about its normal by the right-hand rule, so its center lies from any point of it
// toward normal × direction.

#include <glm/geometric.hpp>

#include "core/base/maths.hpp"
#include "load/adl/curve.hpp"
#include "load/adl/solve/rules.hpp"

namespace animac::adl {
namespace {

using namespace prop;
using enum Rule::Rank;
using S = const Segment&;

RuleResult unit(const Vector& vector) {
  return glm::length(vector) > 1e-9 ? RuleResult(glm::normalize(vector)) : std::nullopt;
}

Vector chord(S s) { return s[endpos] - s[startpos]; }

// From -180 to 180.
double degrees_between(const Vector& from, const Vector& to, const Vector& axis) {
  return std::atan2(dot(axis, cross(from, to)), dot(from, to) - dot(from, axis) * dot(to, axis)) /
         radians(1);
}

void add_straight_rules(std::vector<Rule>& rules) {
  rules.insert(
      rules.end(),
      {
          {enddir, mask_of(startdir), constraint, [](S s) { return s[startdir]; }},
          {startdir, mask_of(enddir), inverse, [](S s) { return s[enddir]; }},
          {endpos, mask_of(startpos, startdir, length), constraint,
           [](S s) { return s[startpos] + s(length) * s[startdir]; }},
          {startpos, mask_of(endpos, startdir, length), inverse,
           [](S s) { return s[endpos] - s(length) * s[startdir]; }},
          {length, mask_of(startpos, endpos), inverse, [](S s) { return glm::length(chord(s)); }},
          {startdir, mask_of(startpos, endpos), inverse,
           [](S s) { return unit(s(length) < 0 ? -chord(s) : chord(s)); }},
      });
}

// One end of an arc. The rules for the start also hold at the end, with the rotation reversed.
struct ArcEnd {
  Property position, direction;
  double way;  // 1 if the arc leads away from it
};

void add_arc_end_rules(std::vector<Rule>& rules, const ArcEnd& near, const ArcEnd& far) {
  const Property p = near.position, d = near.direction, q = far.position, e = far.direction;
  const double way = near.way;
  const Rule::Rank forward = way > 0 ? constraint : inverse;
  const auto inward = [=](S s) { return s(radius) * cross(s[normal], s[d]); };
  const auto sideways = [=](S s) { return cross(s[d], way * chord(s)); };
  rules.insert(
      rules.end(),
      {
          {normal, mask_of(normal, d), constraint,
           [=](S s) {
             return is_parallel(s[normal], s[d]) ? impossible
                                                 : unit(s[normal] - dot(s[normal], s[d]) * s[d]);
           }},
          {d, mask_of(d, p, center), constraint,
           [=](S s) {
             const Vector spoke = s[p] - s[center];
             return is_parallel(spoke, s[d]) ? impossible : unit(cross(cross(spoke, s[d]), spoke));
           }},
          {radius, mask_of(p, center), constraint, [=](S s) { return distance(s[p], s[center]); }},
          {center, mask_of(p, d, normal, radius), constraint,
           [=](S s) { return s[p] + inward(s); }},
          {p, mask_of(center, d, normal, radius), inverse,
           [=](S s) { return s[center] - inward(s); }},
          {normal, mask_of(p, d, center), inverse,
           [=](S s) { return unit(cross(s[d], s[center] - s[p])); }},
          {d, mask_of(p, center, normal), inverse,
           [=](S s) { return unit(cross(s[normal], s[p] - s[center])); }},
          {e, mask_of(d, normal, angle), forward,
           [=](S s) { return rotate_about(s[d], s[normal], way * s(angle)); }},
          {q, mask_of(p, center, normal, angle), forward,
           [=](S s) {
             return s[center] + rotate_about(s[p] - s[center], s[normal], way * s(angle));
           }},
          // Only one circle leaves a point in a given direction and passes through another.
          {normal, mask_of(p, q, d), inverse, [=](S s) { return unit(sideways(s)); }},
          {radius, mask_of(p, q, d), inverse,
           [=](S s) -> RuleResult {
             if (glm::length(chord(s)) < 1e-9) return std::nullopt;
             return is_parallel(s[d], chord(s))
                        ? impossible
                        : dot(chord(s), chord(s)) / (2 * glm::length(sideways(s)));
           }},
      });

  // The far direction is cos(angle) of the near one, and sin(angle) of the way to the center.
  const auto square = [=](S s) { return cross(s[p] - s[center], s[e]); };
  rules.insert(rules.end(),
               {
                   {normal, mask_of(p, center, e, angle), inverse,
                    [=](S s) { return unit(square(s) * std::cos(radians(s(angle)))); }},
                   {normal, mask_of(p, center, e), assumption,
                    [=](S s) {
                      return unit(way * dot(s[center] - s[p], s[e]) >= 0 ? square(s) : -square(s));
                    }},
               });
}

// The angle of an arc with this length and chord, by bisection: their ratio is monotonic up to a
// full turn.
RuleResult angle_over_chord(S s) {
  const double share = glm::length(chord(s)) / s(length);
  if (!(share >= 0 && share < 1)) return impossible;
  double low = 0, high = 360;
  for (int step = 0; step < 60; ++step) {
    const double middle = (low + high) / 2;
    (std::sin(radians(middle / 2)) > share * radians(middle / 2) ? low : high) = middle;
  }
  return high;
}

void add_circle_rules(std::vector<Rule>& rules) {
  const ArcEnd start{startpos, startdir, 1}, end{endpos, enddir, -1};
  add_arc_end_rules(rules, start, end);
  add_arc_end_rules(rules, end, start);

  const auto sine = [](S s, double share) { return std::sin(radians(share * s(angle))); };
  const auto of_directions = [](S s) { return cross(s[startdir], s[enddir]); };
  const auto of_spokes = [](S s) { return cross(s[startpos] - s[center], s[endpos] - s[center]); };
  rules.insert(rules.end(),
               {
                   {length, mask_of(radius, angle), constraint,
                    [](S s) { return s(radius) * radians(s(angle)); }},
                   {radius, mask_of(length, angle), inverse,
                    [](S s) { return ratio(s(length), radians(s(angle))); }},
                   {angle, mask_of(length, radius), inverse,
                    [](S s) { return ratio(s(length), radians(s(radius))); }},
                   {radius, mask_of(startpos, endpos, angle), inverse,
                    [=](S s) { return ratio(glm::length(chord(s)), 2 * std::abs(sine(s, 0.5))); }},
                   {startdir, mask_of(startpos, endpos, normal, angle), inverse,
                    [=](S s) {
                      return unit(rotate_about(chord(s), s[normal], -s(angle) / 2) * sine(s, 0.5));
                    }},
                   {normal, mask_of(startdir, enddir, angle), inverse,
                    [=](S s) { return unit(of_directions(s) * sine(s, 1)); }},
                   {normal, mask_of(startpos, endpos, center, angle), inverse,
                    [=](S s) { return unit(of_spokes(s) * sine(s, 1)); }},
                   {angle, mask_of(startdir, enddir, normal), least,
                    [](S s) {
                      const double degrees = degrees_between(s[startdir], s[enddir], s[normal]);
                      return degrees > 1e-7 ? degrees : degrees + 360;
                    }},
                   {angle, mask_of(startpos, endpos, length), least, angle_over_chord},
                   {normal, mask_of(startpos, endpos, center), assumption,
                    [=](S s) { return unit(of_spokes(s)); }},
                   {normal, mask_of(startdir, enddir), assumption,
                    [=](S s) { return unit(of_directions(s)); }},
                   {angle, mask_of(startpos, endpos, radius), assumption,
                    [](S s) {
                      const double share = glm::length(chord(s)) / (2 * s(radius));
                      if (share < 1e-9) return 360.0;
                      return share > 1.001 ? impossible
                                           : 2 * std::asin(std::min(share, 1.0)) / radians(1);
                    }},
               });
}

// The up vector is transported around the bend, and rolled about the direction of travel.
void add_up_rules(std::vector<Rule>& rules, bool bends) {
  const Mask shape = mask_of(startdir, enddir) | (bends ? mask_of(normal, angle) : 0);
  const auto carried = [bends](S s, const Vector& up, double way) {
    return bends ? rotate_about(up, s[normal], way * s(angle)) : up;
  };
  for (const auto& [up, ahead] : {std::pair(startup, startdir), std::pair(endup, enddir)}) {
    rules.push_back({up, mask_of(up, ahead), constraint, [up = up, ahead = ahead](S s) {
                       return is_parallel(s[up], s[ahead]) ? RuleResult(impossible) : std::nullopt;
                     }});
  }
  rules.insert(
      rules.end(),
      {
          {endup, shape | mask_of(startup, up_roll), inverse,
           [=](S s) {
             return rotate_about(carried(s, axes_for(s[startdir], s[startup])[2], 1), s[enddir],
                                 s(up_roll));
           }},
          {startup, shape | mask_of(endup, up_roll), inverse,
           [=](S s) {
             return carried(
                 s, rotate_about(axes_for(s[enddir], s[endup])[2], s[enddir], -s(up_roll)), -1);
           }},
          {up_roll, shape | mask_of(startup, endup), constraint,
           [=](S s) {
             const double degrees = degrees_between(carried(s, s[startup], 1), s[endup], s[enddir]);
             return s(up_roll) + centred_deg(degrees - s(up_roll));  // keeps any whole turns
           }},
      });
}

}  // namespace

void add_path_rules(std::vector<Rule>& rules, SegmentKind kind) {
  (kind == SegmentKind::circle ? add_circle_rules : add_straight_rules)(rules);
  add_up_rules(rules, kind == SegmentKind::circle);
}

}  // namespace animac::adl
