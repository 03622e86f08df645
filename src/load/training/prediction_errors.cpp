#include "load/training/prediction_errors.hpp"

#include <utility>

#include "core/motion/live/humanoid.hpp"

namespace animac::locomotion {
namespace {

double mean_joint_distance(const BodyPose& one, const BodyPose& other) {
  std::array<Capture::Placed, humanoid::joints.size()> ones, others;
  one.place_joints(ones);
  other.place_joints(others);
  double sum = 0;
  for (std::size_t i = 0; i < ones.size(); ++i)
    sum += glm::distance(ones[i].place, others[i].place);
  return sum / static_cast<double>(ones.size());
}

// The pose at frame `to`, from those at `from` and just before it.
BodyPose predicted_pose(const GaitNetwork& network, const Take& take, std::size_t from,
                        std::size_t to) {
  BodyPose earlier = take.frames[from - 1].pose, pose = take.frames[from].pose;
  double phase = take.frames[from].phase;
  for (std::size_t i = from + 1; i <= to; ++i) {
    const Prediction next = network.predict(earlier, pose, phase, take.trajectory_at(i));
    earlier = std::exchange(pose, next.pose);
    phase += next.phase_step;
  }
  return pose;
}

}  // namespace

std::optional<PredictionErrors> prediction_errors(const GaitNetwork& network,
                                                  std::span<const Take> takes, std::size_t frames) {
  GaitNetwork filter = network;
  std::ranges::fill(filter.layers.weights, 0.0F);
  PredictionErrors sums;
  double count = 0;
  for (const Take& take : takes) {
    for (std::size_t from = 1; from + frames < take.frames.size(); from += 1 + frames / 8) {
      const auto run = std::span(take.frames).subspan(from - 1, frames + 2);
      if (!std::ranges::all_of(run, &Take::Frame::is_usable)) continue;
      const auto error = [&](const BodyPose& pose) {
        return mean_joint_distance(pose, run.back().pose);
      };
      sums.network += error(predicted_pose(network, take, from, from + frames));
      sums.filter += error(predicted_pose(filter, take, from, from + frames));
      sums.extrapolating += error(mixed(run[0].pose, run[1].pose, static_cast<double>(frames + 1)));
      sums.repeating += error(run[1].pose);
      ++count;
    }
  }
  if (count == 0) return std::nullopt;
  return PredictionErrors{sums.network / count, sums.filter / count, sums.extrapolating / count,
                          sums.repeating / count};
}

}  // namespace animac::locomotion
