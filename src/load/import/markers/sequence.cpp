#include "load/import/markers/sequence.hpp"

#include <algorithm>

#include "load/import/markers/pose_solver.hpp"

namespace animac::markers {
namespace {

constexpr double brief_s = 0.1;  // for a marker to be hidden, or to be seen

enum class Direction { forward, backward };

// Each frame starts from the one before, and now and then from scratch if that fits badly.
std::vector<Pose> follow_take(const Subject& subject, const Take& take, Direction direction) {
  constexpr double poor_cost = 8;  // for each marker
  constexpr double search_every_s = 0.2;
  PoseSolver solver(subject);
  std::vector<Pose> poses(take.frames);
  Pose pose = Pose::at_rest();
  double since_search_s = HUGE_VAL;
  for (std::size_t i = 0; i < take.frames; ++i) {
    const std::size_t frame = direction == Direction::forward ? i : take.frames - 1 - i;
    const Row row = take.row(frame);
    const std::size_t seen = count_seen(row);
    if (seen > 0) {
      const double cost = solver.follow(row, pose);
      const bool is_first = since_search_s == HUGE_VAL;
      if (is_first ||
          (since_search_s > search_every_s && cost > poor_cost * static_cast<double>(seen))) {
        since_search_s = 0;
        if (Pose fresh; solver.search(row, fresh) < (is_first ? HUGE_VAL : 0.8 * cost))
          pose = fresh;
      }
    }
    since_search_s += take.frame_s;
    poses[frame] = pose;
  }
  return poses;
}

// A point that is far from its place on the body is a reflection, or has the wrong label for a
// while. Returns the mean miss of all.
double drop_outliers(const Subject& subject, std::span<const Pose> poses, Take& take) {
  constexpr double most_errors = 9;
  const auto seen = static_cast<double>(count_seen(take.points));
  double mean_m = 0;
  for (std::size_t frame = 0; frame < take.frames; ++frame) {
    const Posed posed(subject.stretch, poses[frame]);
    for (std::size_t i = 0; i < take.columns(); ++i) {
      glm::vec3& point = take.at(frame, i);
      if (!is_seen(point)) continue;
      const Marker& marker = subject.markers[i];
      const double miss = glm::distance(glm::dvec3(point), subject.place_of(marker, posed));
      mean_m += miss / seen;
      if (miss > most_errors * marker.error) point = unseen;
    }
  }
  return mean_m;
}

// Frames in which one marker is not seen.
struct Gap {
  std::size_t marker, first, end;

  double share_at(std::size_t frame) const {
    return static_cast<double>(frame + 1 - first) / static_cast<double>(end + 1 - first);
  }
};

std::vector<Gap> gaps_in(const Take& take) {
  std::vector<Gap> gaps;
  for (std::size_t marker = 0; marker < take.columns(); ++marker) {
    for (std::size_t frame = 0; frame < take.frames; ++frame) {
      const std::size_t first = frame;
      while (frame < take.frames && !is_seen(take.row(frame)[marker])) ++frame;
      if (frame > first && frame - first < take.frames) gaps.push_back({marker, first, frame});
    }
  }
  return gaps;
}

// By the cubic that keeps the marker's velocity at both ends.
void bridge_short_gaps(Take& take) {
  for (const Gap& gap : gaps_in(take)) {
    const auto steps = static_cast<float>(gap.end + 1 - gap.first);
    if (gap.first < 2 || gap.end + 2 > take.frames || steps * take.frame_s > brief_s) continue;
    const glm::vec3 from = take.at(gap.first - 1, gap.marker), to = take.at(gap.end, gap.marker);
    const glm::vec3 leaving = steps * (from - take.at(gap.first - 2, gap.marker)) - (to - from);
    const glm::vec3 arriving = steps * (take.at(gap.end + 1, gap.marker) - to) - (to - from);
    for (std::size_t frame = gap.first; frame < gap.end; ++frame) {
      const auto t = static_cast<float>(gap.share_at(frame));
      take.at(frame, gap.marker) =
          glm::mix(from, to, t) + t * (1 - t) * glm::mix(leaving, -arriving, t);
    }
  }
}

// The skeleton carries a hidden marker on from where it was last seen, and back from where it is
// next seen. Fading from one to the other meets both ends, even if a whole limb was hidden.
void bridge_long_gaps(const Subject& subject, Take& take) {
  const std::vector<Gap> gaps = gaps_in(take);
  if (gaps.empty()) return;
  const std::vector<Pose> forward = follow_take(subject, take, Direction::forward);
  const std::vector<Pose> backward = follow_take(subject, take, Direction::backward);
  for (const Gap& gap : gaps) {
    const auto as_seen = [&](std::span<const Pose> poses, std::size_t frame) {
      Marker marker = subject.markers[gap.marker];
      const Posed posed(subject.stretch, poses[frame]);
      marker.offset += (glm::dvec3(take.at(frame, gap.marker)) - subject.place_of(marker, posed)) *
                       posed.turn[marker.landmark.segment];
      return marker;
    };
    const bool has_start = gap.first > 0, has_end = gap.end < take.frames;
    const Marker before = has_start ? as_seen(forward, gap.first - 1) : subject.markers[gap.marker];
    const Marker after = has_end ? as_seen(backward, gap.end) : subject.markers[gap.marker];
    for (std::size_t frame = gap.first; frame < gap.end; ++frame) {
      const double share = !has_start ? 1 : has_end ? gap.share_at(frame) : 0;
      take.at(frame, gap.marker) =
          glm::mix(subject.place_of(before, {subject.stretch, forward[frame]}),
                   subject.place_of(after, {subject.stretch, backward[frame]}), share);
    }
  }
}

}  // namespace

void drop_glimpses(Take& take) {
  const auto is_brief = [&](std::size_t first, std::size_t end) {
    return static_cast<double>(end - first) * take.frame_s < brief_s;
  };
  const std::vector<Gap> gaps = gaps_in(take);
  for (std::size_t i = 1; i < gaps.size(); ++i) {
    const Gap &before = gaps[i - 1], &after = gaps[i];
    if (before.marker != after.marker || !is_brief(before.end, after.first) ||
        (is_brief(before.first, before.end) && is_brief(after.first, after.end)))
      continue;
    for (std::size_t frame = before.end; frame < after.first; ++frame)
      take.at(frame, before.marker) = unseen;
  }
}

Sequence solve_sequence(const Subject& subject, Take take) {
  Sequence sequence{follow_take(subject, take, Direction::forward)};
  sequence.mean_miss_m = drop_outliers(subject, sequence.poses, take);
  if (count_seen(take.points) == take.points.size()) return sequence;
  bridge_short_gaps(take);
  bridge_long_gaps(subject, take);
  sequence.poses = follow_take(subject, take, Direction::forward);
  return sequence;
}

}  // namespace animac::markers
