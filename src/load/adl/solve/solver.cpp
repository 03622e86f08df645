#include "load/adl/solve/solver.hpp"

#include <map>
#include <queue>

#include "core/rig/angles.hpp"
#include "load/adl/solve/errors.hpp"
#include "load/adl/solve/scc.hpp"

namespace animac::adl {
namespace {

using namespace prop;

// The properties that adjacent segments share, in order of priority.
struct Link {
  Property start, end;
  Mask waits_for = 0;  // besides those two
};

constexpr auto links = std::to_array<Link>({
    {starttime, endtime},
    {travel.start, travel.end},
    {startpos, endpos},
    {startdir, enddir, mask_of(startpos, endpos, length)},
    {travel.start_rate, travel.end_rate},
    {startup, endup, mask_of(startdir, enddir)},
    {rotations[0].start, rotations[0].end},
    {rotations[1].start, rotations[1].end},
    {rotations[2].start, rotations[2].end},
});

// A straight with a target point but no length derives its own direction.
bool is_aimed(const Segment& segment) {
  return segment.kind == SegmentKind::straight && !segment.knows(length) &&
         (known_or_pending(segment) & mask_of(endpos)) != 0;
}

bool is_written(const Segment& segment, Property property) {
  return segment.knows(property) && segment.origins.at(property).kind == Origin::Kind::written;
}

// Whether it would pass its end and come back.
bool overshoots(const Segment& segment) {
  return is_path(segment.kind) && segment(travel.start_rate) * segment(travel.end_rate) < -1e-9;
}

// Components that refer to each other are solved together, and after all others that they refer to.
class Solver {
 public:
  Solver(Script& script, std::optional<double> end_s)
      : script_(script),
        segments_(script.segments),
        end_s_(end_s),
        missing_sources_(script.formulas.size()),
        formulas_(script.components.size()) {}

  void run() {
    std::vector<std::vector<std::size_t>> needs(script_.components.size());
    for (std::size_t index = 0; const Formula& formula : script_.formulas) {
      const std::size_t component = segments_[formula.segment].component;
      formulas_[component].push_back(index++);
      for (const Source& source : formula.sources)
        needs[component].push_back(segments_[source.segment].component);
    }
    for (const std::vector<std::size_t>& group : strongly_connected_components(needs))
      solve_group(group);
    const double length_s = script_.length_s();
    for (Scene& scene : script_.scenes) {
      if (scene.repeats && scene.loop_s == 0) scene.loop_s = length_s;
    }
  }

 private:
  enum class PendingPolicy { stop, skip, none };

  void solve_group(std::span<const std::size_t> group) {
    for (const std::size_t index : group) begin(index);
    for (const std::size_t index : group) deduce_all(script_.components[index]);
    for (const std::size_t index : group) {
      anchor(index);
      anchor_first_key(script_.components[index]);
    }
    propagate();
    const auto each = [&](auto stage, auto... how) {
      for (const std::size_t index : group) (this->*stage)(script_.components[index], how...);
    };
    // Segments that wait for a reference get their defaults last.
    for (const PendingPolicy policy :
         {PendingPolicy::stop, PendingPolicy::skip, PendingPolicy::none}) {
      each(&Solver::assume_steady, policy);
      if (policy != PendingPolicy::stop) each(&Solver::assume_start, policy);
    }
    each(&Solver::assume_no_rotation);
    each(&Solver::assume_end);
    each(&Solver::assume_upright);
    for (const std::size_t index : group) {
      for (const std::size_t formula : formulas_[index]) {
        if (missing_sources_[formula] > 0) fail_unresolved(script_, formula);
      }
    }
    for (const std::size_t index : group) {
      Component& component = script_.components[index];
      check_playable(script_, component);
      component.curve.emplace(
          std::span(segments_).subspan(component.first, component.end - component.first),
          component.rest_pose());
    }
  }

  // Written properties

  void begin(std::size_t component) {
    for (const std::size_t index : formulas_[component]) {
      const Formula& formula = script_.formulas[index];
      for (const auto& [segment, property] : formula.sources) {
        if (property ? segments_[segment].knows(*property)
                     : script_.components[segments_[segment].component].curve.has_value())
          continue;
        ++missing_sources_[index];
        waiting_[{segment, property.value_or(count)}].push_back(index);
      }
      segments_[formula.segment].pending |= mask_of(formula.property);
      if (missing_sources_[index] == 0) write(index);
    }
  }

  void write(std::size_t index) {
    const Formula& formula = script_.formulas[index];
    const Operand result = formula.value.evaluate([&](std::size_t nth, double time_s) -> Value {
      const auto& [at, property] = formula.sources[nth];
      const Component& component = script_.components[segments_[at].component];
      const Vector value = property ? segments_[at][*property] : component.solved().at(time_s);
      return (property ? is_vector(*property) : component.moves) ? Value(value) : Value(value.x);
    });
    const Vector value =
        is_vector(formula.property) ? result.vector() : Vector(result.number(), 0, 0);
    Segment& segment = segments_[formula.segment];
    if (is_path(segment.kind) &&
        (formula.property == length || formula.property == travel.start_rate) &&
        value.x < -negligible)
      formula.location.fail(name_of(segment.kind, formula.property) + " cannot be negative",
                            "turn the direction round instead");
    segment.pending &= ~mask_of(formula.property);
    const Origin origin{Origin::Kind::written, static_cast<std::uint32_t>(index)};
    if (const auto conflict = assign(segment, formula.property, value, origin))
      fail_conflict(script_, formula.segment, *conflict);
  }

  void deduce_all(const Component& component) {
    for (std::size_t index = component.first; index < component.end; ++index) {
      if (segments_[index].kind == SegmentKind::linear)
        assign(segments_[index], travel.acceleration, Vector(0), {});
      propagate_from(index, 0);
    }
  }

  // Propagates whatever the segment has learned beyond `before`.
  void propagate_from(std::size_t index, Mask before, Rule::Rank max_rank = Rule::Rank::least) {
    Segment& segment = segments_[index];
    if (const auto conflict = deduce(segment, max_rank)) fail_conflict(script_, index, *conflict);
    const Mask fresh = segment.known & ~before;
    const Component& component = script_.components[segment.component];
    for (std::size_t level = 0; const Link& link : links) {
      if (index > component.first && (fresh & (mask_of(link.start) | link.waits_for)) != 0)
        seams_.emplace(level, index - 1);
      if (index + 1 < component.end && (fresh & (mask_of(link.end) | link.waits_for)) != 0)
        seams_.emplace(level, index);
      ++level;
    }
    for (auto entry = waiting_.lower_bound({index, 0});
         entry != waiting_.end() && entry->first.first == index;) {
      if (!segment.knows(entry->first.second)) {
        ++entry;
        continue;
      }
      for (const std::size_t formula : entry->second) {
        if (--missing_sources_[formula] == 0) ready_.push(formula);
      }
      entry = waiting_.erase(entry);
    }
  }

  // Sets a property that is still unknown. With `may_decline`, only if it causes no conflict.
  void propose(std::size_t index, Property property, const Vector& value, Origin origin,
               bool may_decline) {
    Segment& segment = segments_[index];
    if ((known_or_pending(segment) & mask_of(property)) != 0) return;
    const Mask before = segment.known;
    std::optional<Conflict> conflict = assign(segment, property, value, origin);
    if (!conflict) conflict = deduce(segment);
    if (conflict && !may_decline) fail_conflict(script_, index, *conflict);
    if (!conflict &&
        !(property == travel.start_rate || property == travel.end_rate ? overshoots(segment)
                                                                       : false))
      return propagate_from(index, before);
    for_each_property(segment.known & ~before,
                      [&](Property undone) { segment.values.at(undone) = Vector(0); });
    segment.known = segment.used = before;
  }

  // Properties from neighbours

  void propagate() {
    while (!ready_.empty() || !seams_.empty()) {
      if (ready_.empty()) {
        const auto [level, seam] = seams_.top();
        seams_.pop();
        join(links.at(level), seam);
      } else {
        const std::size_t formula = ready_.front();
        ready_.pop();
        write(formula);
        propagate_from(script_.formulas[formula].segment,
                       0);  // pending properties may still be unknown
      }
    }
  }

  // Whether it has a pending reference that does not depend on the segment itself.
  bool has_external_reference(std::size_t index) const {
    const auto entry = waiting_.lower_bound({index, 0});
    return segments_[index].pending != 0 &&
           (entry == waiting_.end() || entry->first.first != index);
  }

  void join(const Link& link, std::size_t seam) {
    const bool forward = segments_[seam].knows(link.end);
    if (forward == segments_[seam + 1].knows(link.start)) return;
    const std::size_t to = forward ? seam + 1 : seam;
    const Segment& donor = segments_[forward ? seam : seam + 1];
    const Segment& recipient = segments_[to];
    const auto near = [&](Property start, Property end) { return forward ? start : end; };
    const auto far = [&](Property start, Property end) { return forward ? end : start; };

    const Property given = far(link.start, link.end);
    Vector value = donor[given];
    if (link.start == startdir && is_aimed(recipient)) return;
    if (link.start == travel.start_rate && has_external_reference(to)) return;
    if (link.start == startup) {  // at a sharp corner, use the smallest rotation
      if (!donor.knows(far(startdir, enddir)) || !recipient.knows(near(startdir, enddir))) return;
      value =
          rotation_between(donor[far(startdir, enddir)], recipient[near(startdir, enddir)], value) *
          value;
    }
    propose(
        to, near(link.start, link.end), value,
        {forward ? Origin::Kind::before : Origin::Kind::after, static_cast<std::uint32_t>(given)},
        link.start == travel.start_rate);
  }

  // Defaults

  void assume(std::size_t index, Property property, const Vector& value = Vector(0)) {
    propose(index, property, value, {}, true);
    propagate();
  }

  void assume_shorter_way(std::size_t index) {
    if (segments_[index].kind != SegmentKind::circle) return;
    propagate_from(index, segments_[index].known, Rule::Rank::assumption);
    propagate();
  }

  // A component with no given time or position gets that default at once, since no neighbour could
  // supply another, and references may be waiting for it.
  void anchor(std::size_t index) {
    const Component& component = script_.components[index];
    Mask tied = 0;
    for (const std::size_t each : formulas_[index]) {
      const Formula& formula = script_.formulas[each];
      const auto is_own = [&](const Source& source) {
        return segments_[source.segment].component == index;
      };
      if (missing_sources_[each] == 0 || !std::ranges::all_of(formula.sources, is_own))
        tied |= mask_of(formula.property);
    }
    if ((tied & mask_of(starttime, endtime)) == 0)
      propose(component.first, starttime, Vector(0), {}, true);
    if ((tied & mask_of(startpos, endpos, center, travel.start, travel.end)) == 0)
      propose(component.first, component.moves ? startpos : travel.start, component.rest, {}, true);
  }

  // "Be at 10 at four seconds" starts from the defaults, whatever the next key's slope turns out to
  // be.
  void anchor_first_key(const Component& component) {
    const std::size_t index = component.first;
    const Segment& first = segments_[index];
    if (component.moves || first.pending != 0 || first.knows(travel.start_rate) ||
        first.knows(travel.end_rate))
      return;
    if (index + 1 < component.end && is_written(segments_[index + 1], travel.start_rate)) return;
    if (is_written(first, travel.end)) propose(index, travel.start, component.rest, {}, true);
    if (is_written(first, endtime)) propose(index, starttime, Vector(0), {}, true);
  }

  void assume_place(const Component& component) {
    if (component.moves) assume(component.first, startdir, {1, 0, 0});
    assume(component.first, component.moves ? startpos : travel.start, component.rest);
  }

  void assume_first_steady(const Component& component) {
    const std::size_t index = component.first;
    const Segment& first = segments_[index];
    const Property start = component.moves ? startpos : travel.start,
                   goal = component.moves ? endpos : travel.end;
    if ((is_written(first, goal) || is_written(first, center)) && !first.knows(startdir))
      assume(index, start, component.rest);
    assume(index, travel.acceleration);
    if (first.knows(goal) && !first.knows(travel.difference)) assume(index, start, component.rest);
    if (first.knows(endtime)) assume(index, starttime);
    if (first(travel.acceleration) != 0 && !first.knows(travel.end_rate))
      assume(index, travel.start_rate);
  }

  void assume_steady(const Component& component, PendingPolicy policy) {
    for (std::size_t index = component.first; index < component.end; ++index) {
      const Segment& segment = segments_[index];
      if (segment.pending != 0 && policy == PendingPolicy::stop) return;
      if (segment.pending != 0 && policy == PendingPolicy::skip) continue;
      assume_shorter_way(index);
      if (index == component.first) assume_first_steady(component);
      // Its shape depends on where it starts, so that is settled before its speed.
      const bool has_orientation = segment.knows(startdir) &&
                                   (segment.kind == SegmentKind::straight || segment.knows(normal));
      if ((segment.knows(endpos) || segment.knows(center)) && !segment.knows(startpos) &&
          !has_orientation)
        assume_place(component);
      assume(index, travel.acceleration);
    }
  }

  void assume_start(const Component& component, PendingPolicy policy) {
    if (segments_[component.first].pending != 0 && policy != PendingPolicy::none) return;
    assume_place(component);
    for (std::size_t index = component.first; index < component.end; ++index)
      assume_shorter_way(index);
    assume(component.first, starttime);
  }

  void assume_no_rotation(const Component& component) {
    for (const Ramp& ramp :
         component.moves ? std::span<const Ramp>(rotations) : std::span<const Ramp>()) {
      assume(component.first, ramp.start);
      for (std::size_t index = component.first; index < component.end; ++index) {
        const Segment& segment = segments_[index];
        assume(index, ramp.acceleration);
        if (segment(ramp.difference) == 0 && !segment.knows(ramp.end_rate))
          assume(index, ramp.start_rate);
      }
    }
  }

  void assume_end(const Component& component) {
    const Segment& last = segments_[component.end - 1];
    if (!end_s_ || last.knows(endtime)) return;
    if (last(starttime) > *end_s_ && last.knows(travel.difference))
      last.location.fail("this has no end, and starts after the animation is over",
                         "give it a duration, or raise --seconds");
    assume(component.end - 1, endtime, {*end_s_, 0, 0});
  }

  void assume_upright(const Component& component) {
    const Segment& first = segments_[component.first];
    if (!first.knows(startdir)) return;
    const glm::dmat3 own = component.rest_pose().axes;
    const Vector& ahead = first[startdir];
    assume(component.first, startup,
           is_parallel(ahead, own[2]) ? rotation_between(own[0], ahead) * own[2]
                                      : axes_for(ahead, own[2])[2]);
    for (std::size_t index = component.first; index < component.end; ++index)
      assume(index, up_roll);
  }

  using Seam = std::pair<std::size_t, std::size_t>;  // a link, and the segment before it

  Script& script_;
  std::vector<Segment>& segments_;
  std::optional<double> end_s_;
  std::vector<std::size_t> missing_sources_;        // how many sources each formula waits for
  std::vector<std::vector<std::size_t>> formulas_;  // of each component
  std::map<std::pair<std::size_t, Property>, std::vector<std::size_t>> waiting_;
  std::queue<std::size_t> ready_;
  std::priority_queue<Seam, std::vector<Seam>, std::greater<>> seams_;
};

}  // namespace

void solve(Script& script, std::optional<double> end_s) { Solver(script, end_s).run(); }

}  // namespace animac::adl
