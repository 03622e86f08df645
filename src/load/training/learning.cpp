#include "load/training/learning.hpp"

#include "core/base/diagnostic.hpp"
#include "load/training/backpropagation.hpp"
#include "load/training/variation.hpp"

namespace animac::locomotion {
namespace {

constexpr std::size_t hidden_width = 64;
constexpr std::size_t control_points = 8;
constexpr std::size_t groups_in_step = 8, group_size = 24;

struct Example {
  float phase;
  GaitNetwork::Inputs inputs;
  GaitNetwork::Outputs outputs;
};

// Returns how many there were.
std::size_t add_examples(const Take& take, std::vector<Example>& examples) {
  const std::size_t before = examples.size();
  for (std::size_t i = 2; i < take.frames.size(); ++i) {
    const Take::Frame &earlier = take.frames[i - 2], &last = take.frames[i - 1],
                      &next = take.frames[i];
    if (!earlier.is_usable || !last.is_usable || !next.is_usable) continue;
    examples.push_back(
        {static_cast<float>(last.phase - std::floor(last.phase)),
         GaitNetwork::inputs_for(last.pose, take.trajectory_at(i)),
         GaitNetwork::outputs_for(earlier.pose, last.pose,
                                  {next.pose, next.phase - last.phase, next.contacts})});
  }
  return examples.size() - before;
}

// Short clips get more variations for their length than long ones, since runs are short.
std::vector<Example> make_examples(std::span<const Take> takes, const BodyPose& standing,
                                   std::size_t variation_frames, Random& random,
                                   const ProgressCallback& progress) {
  const auto claim = [](const Take& take) { return std::cbrt(take.usable_frames()); };
  double claims = 0;
  for (const Take& take : takes) claims += claim(take);

  std::vector<Example> examples;
  double done = 0;
  for (const Take& take : takes) {
    const std::array sides{take, take.mirrored()};
    const auto add = [&](const Variation& variation) {
      progress(done);
      std::size_t count = 0;
      for (const Take& side : sides) {
        Variation own = variation;
        if (&side != sides.data()) own.turn = -own.turn;
        count += add_examples(varied(side, own, standing), examples);
      }
      return count;
    };
    add({.end = take.frames.size()});
    const double wanted = static_cast<double>(variation_frames) * claim(take) / claims;
    for (double made = 0; made < wanted;)
      made += std::max(static_cast<double>(add(random_variation(take, random))), rate_hz);
    done += claim(take) / claims;
  }
  return examples;
}

// Measures one side of the examples, and normalises it.
template <std::size_t Size>
void normalise(std::span<Example> examples, std::array<float, Size> Example::* side,
               std::array<GaitNetwork::Spread, Size>& spreads, const auto& scale_of) {
  std::array<double, Size> sums{}, squares{};
  spreads.fill({.least = HUGE_VALF, .most = -HUGE_VALF});
  for (Example& example : examples) {
    for (std::size_t i = 0; i < Size; ++i) {
      float& value = (example.*side)[i];
      value = std::clamp(value, -100.0F, 100.0F);
      sums[i] += value;
      squares[i] += double{value} * value;
      spreads[i].least = std::min(spreads[i].least, value);
      spreads[i].most = std::max(spreads[i].most, value);
    }
  }
  const auto count = static_cast<double>(examples.size());
  for (std::size_t i = 0; i < Size; ++i) {
    const double mean = sums[i] / count;
    const double deviation = std::sqrt(std::max(squares[i] / count - mean * mean, 1e-8));
    spreads[i].mean = static_cast<float>(mean);
    spreads[i].deviation = static_cast<float>(deviation * scale_of(i));
  }
  for (Example& example : examples) {
    for (std::size_t i = 0; i < Size; ++i)
      (example.*side)[i] = spreads[i].normalised((example.*side)[i]);
  }
}

// An output counts for more in the loss if it is given a smaller scale. What moves the feet must
// be right to a centimetre, and the trunk's small turns are mostly noise.
double output_scale(std::size_t output) {
  for (const std::size_t side : {0, 1}) {
    if (output == BodyPose::sole(side) + 2) return 0.3;
    if (output == BodyPose::sole(side) + 1 || output == BodyPose::foot_pitch(side)) return 0.5;
  }
  if (output == BodyPose::hips + 1 || output > BodyPose::size) return 0.5;
  return output >= BodyPose::pelvis && output < BodyPose::arm(0) ? 1.5 : 1;
}

// Every control point starts alike, so the network starts smooth in the phase.
PhaseNetwork untrained(Random& random) {
  PhaseNetwork network{{std::tuple_size_v<GaitNetwork::Inputs>, hidden_width, hidden_width,
                        std::tuple_size_v<GaitNetwork::Outputs>},
                       control_points};
  for (std::size_t layer = 0; layer < PhaseNetwork::layers; ++layer) {
    const std::size_t in = network.widths[layer], out = network.widths[layer + 1];
    const double most = std::sqrt(2 / static_cast<double>(in));
    for (std::size_t i = 0; i < (in + 1) * out; ++i)
      network.weights.push_back(i < in * out ? static_cast<float>(random.between(-most, most)) : 0);
  }
  const std::vector<float> point = network.weights;
  for (std::size_t i = 1; i < control_points; ++i)
    network.weights.insert(network.weights.end(), point.begin(), point.end());
  return network;
}

// Draws groups of examples that have nearly one phase.
class GroupSampler {
 public:
  GroupSampler(std::span<const Example> examples, Random& random)
      : examples_(examples), random_(random) {
    for (std::size_t i = 0; i < examples.size(); ++i) order_.emplace_back(examples[i].phase, i);
    std::ranges::sort(order_);
  }

  // `place` is from 0 to 1, through the examples in order of phase. Returns their mean phase.
  //
  // When it plays, the network is fed its own poses. So here each is moved part of the way to
  // another's, and has noise added: it learns to lead a wrong pose back to what the trajectory
  // asks.
  double draw(double place) {
    const std::size_t window = order_.size() / 300 + 1;
    const auto first =
        static_cast<std::size_t>(place * static_cast<double>(order_.size() - window));
    const auto pick = [&] { return &examples_[order_[first + random_.below(window)].second]; };
    constexpr double most_mix = 0.8, pose_noise = 0.7, path_noise = 0.08;
    inputs.clear();
    wanted.clear();
    double phase = 0;
    const Example* other = pick();
    for (std::size_t n = 0; n < group_size; ++n) {
      const Example* example = pick();
      const double share = most_mix * random_.between(0, 1) * random_.between(0, 1);
      for (std::size_t i = 0; i < example->inputs.size(); ++i) {
        const double value = example->inputs[i], noise = random_.between(-1, 1);
        inputs.push_back(static_cast<float>(
            i < BodyPose::size ? value + share * (other->inputs[i] - value) + pose_noise * noise
                               : value + path_noise * noise));
      }
      wanted.insert(wanted.end(), example->outputs.begin(), example->outputs.end());
      phase += example->phase / double{group_size};
      other = example;
    }
    return phase;
  }

  std::vector<float> inputs, wanted;

 private:
  std::span<const Example> examples_;
  Random& random_;
  std::vector<std::pair<float, std::size_t>> order_;
};

void descend(PhaseNetwork& network, std::span<const Example> examples, int steps, Random& random,
             const ProgressCallback& progress) {
  constexpr double highest_rate = 0.003;
  GroupSampler sampler(examples, random);
  Backpropagation backpropagation(network);
  Adam adam(network.weights.size());
  std::vector<float> gradient(network.weights.size());
  for (int step = 0; step < steps; ++step) {
    const double done = static_cast<double>(step) / steps;
    progress(done);
    for (std::size_t group = 0; group < groups_in_step; ++group) {
      const double phase =
          sampler.draw((static_cast<double>(group) + random.between(0, 1)) / groups_in_step);
      backpropagation.add_gradient(phase, sampler.inputs, sampler.wanted, gradient);
    }
    adam.step(network.weights, gradient, highest_rate * std::min(50 * done + 0.1, 1 - done));
  }
}

// One fast frame, or the ends of a clip, should not set the top speed.
float top_speed(std::span<const Take> takes) {
  std::vector<double> speeds;
  for (const Take& take : takes) {
    for (const Take::Frame& frame : take.frames) {
      if (frame.is_usable) speeds.push_back(frame.speed);
    }
  }
  std::ranges::sort(speeds);
  return static_cast<float>(std::max(speeds[speeds.size() * 49 / 50], 0.1));
}

}  // namespace

GaitNetwork learn(std::span<const Take> takes, int steps, std::uint32_t seed,
                  const ProgressCallback& progress) {
  constexpr double preparing = 0.05;  // of the time
  Random random(seed);
  GaitNetwork network{
      .layers = untrained(random), .standing = standing_pose(takes), .fastest = top_speed(takes)};
  const std::size_t variation_frames = std::min<std::size_t>(steps, 10'000) * 40;
  std::vector<Example> examples = make_examples(takes, network.standing, variation_frames, random,
                                                [&](double done) { progress(preparing * done); });
  if (examples.empty())
    throw Error("the clips have no three usable frames in a row", "add some of a steady walk");
  normalise(examples, &Example::inputs, network.inputs, [](std::size_t) { return 1.0; });
  normalise(examples, &Example::outputs, network.outputs, output_scale);
  descend(network.layers, examples, steps, random,
          [&](double done) { progress(std::lerp(preparing, 1.0, done)); });
  return network;
}

}  // namespace animac::locomotion
