#include "load/import/markers/tracking.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "load/import/markers/pose_solver.hpp"

namespace animac::markers {
namespace {

// A marker that is in view is expected to keep its velocity. One that was hidden is looked for
// where the skeleton, fitted to the others, has carried it.
class Tracker {
 public:
  Tracker(const Recognition& start, double frame_s)
      : subject_(start.subject),
        solver_(subject_),
        frame_s_(frame_s),
        pose_(start.pose),
        now_(start.points),
        last_(now_.size(), unseen),
        hidden_s_(now_.size()) {}

  Row next(Row row) {
    cloud_ = cloud_of(row, pose_.place);
    continue_paths();
    double cost = solver_.follow(now_, pose_);
    release_misfits();
    if (find_hidden()) cost = solver_.follow(now_, pose_);
    if (should_search(cost)) search(row);
    for (std::size_t i = 0; i < now_.size(); ++i)
      hidden_s_[i] = is_seen(now_[i]) ? 0 : hidden_s_[i] + frame_s_;
    return now_;
  }

 private:
  struct Guess {
    std::size_t marker;
    glm::vec3 place;
    double reach_m;
  };

  // Moves points from the cloud to the markers. Returns whether there were any.
  bool claim(std::span<const Guess> guesses) {
    std::vector<double> costs;
    costs.reserve(guesses.size() * cloud_.size());
    for (const Guess& guess : guesses) {
      for (const glm::vec3& point : cloud_) {
        const glm::dvec3 miss = point - guess.place;
        const double squared = glm::dot(miss, miss);
        costs.push_back(squared < guess.reach_m * guess.reach_m ? squared - farthest_m * farthest_m
                                                                : 0);
      }
    }
    const std::vector<Pair> pairs = cheapest_pairs(costs, cloud_.size());
    for (const auto [guess, point] : pairs)
      now_[guesses[guess].marker] = std::exchange(cloud_[point], unseen);
    std::erase_if(cloud_, [](const glm::vec3& point) { return !is_seen(point); });
    return !pairs.empty();
  }

  void continue_paths() {
    constexpr double noise_m = 0.02, most_speed = 5, most_acceleration = 120;
    const double reach_m = noise_m + most_acceleration * frame_s_ * frame_s_;
    std::vector<Guess> guesses;
    for (std::size_t i = 0; i < now_.size(); ++i) {
      if (is_seen(now_[i])) {
        guesses.push_back(is_seen(last_[i]) ? Guess{i, 2.0F * now_[i] - last_[i], reach_m}
                                            : Guess{i, now_[i], noise_m + most_speed * frame_s_});
      }
      last_[i] = std::exchange(now_[i], unseen);
    }
    claim(guesses);
  }

  // A path can pass from one marker to another.
  void release_misfits() {
    constexpr double most_errors = 4;
    const Posed posed(subject_.stretch, pose_);
    for (std::size_t i = 0; i < now_.size(); ++i) {
      const Marker& marker = subject_.markers[i];
      if (distance(glm::dvec3(now_[i]), subject_.place_of(marker, posed)) >
          most_errors * marker.error)
        cloud_.push_back(std::exchange(now_[i], unseen));
    }
  }

  bool find_hidden() {
    constexpr double least_reach_m = 0.1, drift_speed = 1.5;
    const Posed posed(subject_.stretch, pose_);
    std::vector<Guess> guesses;
    for (std::size_t i = 0; i < now_.size(); ++i) {
      if (is_seen(now_[i])) continue;
      guesses.push_back({i, subject_.place_of(subject_.markers[i], posed),
                         std::min(least_reach_m + drift_speed * hidden_s_[i], farthest_m)});
    }
    return claim(guesses);
  }

  // If the markers fit badly, or several are missing while points are spare. A search is slow, so
  // one that does not help is repeated less and less often.
  bool should_search(double cost) {
    constexpr double poor_cost = 6;  // for each marker
    constexpr double least_wait_s = 0.02, most_wait_s = 2;
    const std::size_t seen = count_seen(now_);
    const bool is_doubtful =
        std::min(cloud_.size(), now_.size() - seen) >= 3 ||
        (2 * seen > now_.size() && cost > poor_cost * static_cast<double>(seen));
    since_search_s_ += frame_s_;
    if (!is_doubtful) wait_s_ -= frame_s_;
    if (!is_doubtful || since_search_s_ < wait_s_) return false;
    since_search_s_ = 0;
    wait_s_ = std::clamp(2 * wait_s_, least_wait_s, most_wait_s);
    return true;
  }

  // Matches all the points afresh, for a subject who may have moved and turned while out of view.
  void search(Row row) {
    constexpr double least_gain = 10, blur_m = 0.15;
    const std::vector<glm::vec3> cloud = cloud_of(row, middle_of(row));
    const Row points = cloud;
    Pose present = pose_;
    double least_cost = match_markers(subject_, {&points, 1}, {&present, 1}, 0).cost - least_gain;
    const auto attempt = [&](Pose trial) {
      const Match match = match_markers(subject_, {&points, 1}, {&trial, 1}, blur_m);
      if (!(match.cost < least_cost)) return;
      least_cost = match.cost;
      pose_ = trial;
      std::ranges::fill(now_, unseen);
      std::ranges::fill(last_, unseen);
      for (const auto [point, marker] : match.pairs) now_[marker] = cloud[point];
    };
    attempt(present);
    for (int quarter = 0; quarter < 4; ++quarter) {
      for (Pose trial : {present, Pose::at_rest()}) {
        trial.turn =
            present.turn * glm::angleAxis(quarter * std::numbers::pi / 2, glm::dvec3(0, 1, 0));
        const Posed posed(subject_.stretch, trial);
        std::vector<glm::vec3> expected(now_.size());
        for (std::size_t i = 0; i < now_.size(); ++i)
          expected[i] = subject_.place_of(subject_.markers[i], posed);
        trial.place += middle_of(cloud) - middle_of(expected);
        attempt(trial);
      }
    }
  }

  static constexpr double farthest_m = 0.4;

  const Subject& subject_;
  PoseSolver solver_;
  double frame_s_;
  Pose pose_;
  std::vector<glm::vec3> now_, last_;  // for each marker
  std::vector<double> hidden_s_;
  std::vector<glm::vec3> cloud_;  // the frame's points that no marker has claimed
  double since_search_s_ = 0, wait_s_ = 0;
};

}  // namespace

Take track_markers(const Take& take, const Recognition& start) {
  const std::size_t markers = start.points.size();
  Take tracked{std::vector<std::string>(markers), take.frames, take.frame_s,
               std::vector(take.frames * markers, unseen)};
  const auto keep = [&](std::size_t frame, Row row) {
    std::ranges::copy(row, &tracked.at(frame, 0));
  };
  keep(start.frame, start.points);
  Tracker forward(start, take.frame_s), backward(start, take.frame_s);
  for (std::size_t frame = start.frame + 1; frame < take.frames; ++frame)
    keep(frame, forward.next(take.row(frame)));
  for (std::size_t frame = start.frame; frame-- > 0;) keep(frame, backward.next(take.row(frame)));
  return tracked;
}

}  // namespace animac::markers
