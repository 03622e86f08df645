#include "load/adl/solve/rules.hpp"

#include <algorithm>
#include <cmath>

namespace animac::adl {
namespace {

using enum Law::Rank;

void add_sum_laws(std::vector<Law>& laws, Property start, Property end, Property gap) {
  laws.push_back(
      {end, mask_of(start, gap), binding, [=](const Segment& s) { return s(start) + s(gap); }});
  laws.push_back(
      {start, mask_of(end, gap), inverse, [=](const Segment& s) { return s(end) - s(gap); }});
  laws.push_back(
      {gap, mask_of(start, end), inverse, [=](const Segment& s) { return s(end) - s(start); }});
}

// The first time after 0 at which rate·t + acceleration·t²/2 comes to `way`.
Answer time_to_go(double way, double rate, double acceleration) {
  if (std::abs(way) < negligible && rate * acceleration >= 0)
    return std::abs(rate) + std::abs(acceleration) < negligible ? Answer(std::nullopt) : 0.0;
  const double square = rate * rate + 2 * acceleration * way;
  if (square < -1e-9 * rate * rate) return impossible;
  // This form of the roots loses no digits when the acceleration is small.
  const double sum = rate + std::copysign(std::sqrt(std::max(square, 0.0)), rate);
  double first = HUGE_VAL;
  for (const double root : {2 * way / sum, -sum / acceleration}) {
    if (root > negligible) first = std::min(first, root);
  }
  return std::isfinite(first) ? first : impossible;
}

// Any three of time, way, the two rates and the acceleration give the other two.
void add_ramp_laws(std::vector<Law>& laws, const Ramp& ramp) {
  const Property t = prop::duration, d = ramp.difference, a = ramp.acceleration;
  const Property u = ramp.start_rate, v = ramp.end_rate;
  const auto add = [&](Property gives, Mask needs, Law::Rank rank, auto answer) {
    laws.push_back({gives, needs, rank, answer});
  };
  add(v, mask_of(u, a, t), binding, [=](const Segment& s) { return s(u) + s(a) * s(t); });
  add(u, mask_of(v, a, t), inverse, [=](const Segment& s) { return s(v) - s(a) * s(t); });
  add(a, mask_of(u, v, t), inverse, [=](const Segment& s) { return ratio(s(v) - s(u), s(t)); });
  add(t, mask_of(u, v, a), special, [=](const Segment& s) {
    const bool is_steady = std::abs(s(a)) <= negligible;
    return is_steady && std::abs(s(v) - s(u)) > 1e-3 ? impossible : ratio(s(v) - s(u), s(a));
  });
  add(d, mask_of(u, v, t), binding, [=](const Segment& s) { return (s(u) + s(v)) * s(t) / 2; });
  add(t, mask_of(u, v, d), inverse, [=](const Segment& s) { return ratio(2 * s(d), s(u) + s(v)); });
  add(u, mask_of(v, d, t), inverse,
      [=](const Segment& s) { return ratio(2 * s(d) - s(v) * s(t), s(t)); });
  add(v, mask_of(u, d, t), inverse,
      [=](const Segment& s) { return ratio(2 * s(d) - s(u) * s(t), s(t)); });
  add(u, mask_of(a, d, t), inverse,
      [=](const Segment& s) { return ratio(s(d) - s(a) * s(t) * s(t) / 2, s(t)); });
  add(t, mask_of(u, a, d), least, [=](const Segment& s) { return time_to_go(s(d), s(u), s(a)); });
  add(t, mask_of(v, a, d), least, [=](const Segment& s) { return time_to_go(s(d), s(v), -s(a)); });
  add(v, mask_of(u, a), special,
      [=](const Segment& s) { return s(a) == 0 ? Answer(s(u)) : std::nullopt; });
  add(u, mask_of(v, a), special,
      [=](const Segment& s) { return s(a) == 0 ? Answer(s(v)) : std::nullopt; });
}

LawBook book_for(SegmentKind kind) {
  LawBook book;
  std::vector<Law>& laws = book.laws;
  add_sum_laws(laws, prop::starttime, prop::endtime, prop::duration);
  add_ramp_laws(laws, prop::travel);
  if (is_path(kind)) {
    add_path_laws(laws, kind);
    for (const Ramp& ramp : prop::rotations) {
      add_sum_laws(laws, ramp.start, ramp.end, ramp.difference);
      add_ramp_laws(laws, ramp);
    }
  } else {
    add_sum_laws(laws, prop::travel.start, prop::travel.end, prop::travel.difference);
  }
  for (std::uint32_t index = 0; index < laws.size(); ++index) {
    if (laws[index].rank >= least) {
      book.guesses.push_back(index);
    } else {
      each_in(laws[index].needs, [&](Property need) { book.needing.at(need).push_back(index); });
    }
  }
  return book;
}

}  // namespace

const LawBook& laws_of(SegmentKind kind) {
  static const std::array books{book_for(SegmentKind::linear), book_for(SegmentKind::accelerated),
                                book_for(SegmentKind::straight), book_for(SegmentKind::circle)};
  return books.at(static_cast<std::size_t>(kind));
}

}  // namespace animac::adl
