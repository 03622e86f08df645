#include <bit>
#include <catch2/catch.hpp>

#include "core/base/maths.hpp"
#include "core/base/text.hpp"
#include "core/motion/live/humanoid.hpp"
#include "load/formats/network_file.hpp"
#include "load/resources/memory_resources.hpp"
#include "load/training/backpropagation.hpp"
#include "load/training/prediction_errors.hpp"
#include "load/training/training_set.hpp"
#include "load/training/variation.hpp"
#include "load/training/walking_clip.hpp"
#include "support/temp_dir.hpp"

namespace animac::locomotion {
namespace {

using Catch::Contains;
using test::Walk;

void no_progress(double /*done*/) {}

// The clips are named a.bvh, b.bvh and so on.
TrainingSet set_of(const std::vector<std::string>& clips, int hold_out = 0) {
  MemoryResources resources;
  for (char name = 'a'; const std::string& clip : clips)
    resources.set(fmt::format("/clips/{}.bvh", name++), clip);
  return read_training_set(resources, "/clips", hold_out, no_progress);
}

std::string refusal_of(const std::string& bytes) {
  try {
    parse_network(bytes, "n.pfnn");
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

TEST_CASE("A clip's contacts, phase, speed and slope are found, after any T-pose", "[training]") {
  const Walk walk = GENERATE(Walk{}, Walk{.speed = 0.7, .cadence_hz = 0.8, .slope = 0.15},
                             Walk{.starts_with_t_pose = true});
  const Take take = set_of({walk.bvh()}).learned.at(0);
  const std::size_t dropped = walk.starts_with_t_pose ? 1 : 0;
  REQUIRE(take.frames.size() == 180 - dropped);
  CHECK(take.usable_frames() == take.frames.size());
  for (std::size_t i = 0; i < take.frames.size(); ++i) {
    const Take::Frame& frame = take.frames[i];
    const double phase = walk.phase_at(static_cast<double>(i + dropped) / 60);
    const double cycle = phase - std::floor(phase);
    CAPTURE(i, cycle);
    REQUIRE(std::abs(std::remainder(frame.phase - phase, 1)) < 0.05);
    if (std::abs(cycle - 0.3) < 0.28) REQUIRE(frame.contacts[0] == 1);
    if (std::abs(cycle - 0.8) < 0.15) REQUIRE(frame.contacts[0] == 0);
    REQUIRE(frame.speed == Approx(walk.speed).epsilon(0.05));
    REQUIRE(glm::length(frame.pose.vector(BodyPose::arm(0))) < radians(25));
    if (i < 70 || i > 110) continue;
    REQUIRE(frame.slope.z == Approx(walk.slope).margin(0.02));
    if (frame.contacts[0] == 1) REQUIRE(std::abs(frame.pose[BodyPose::sole(0) + 1]) < 0.015);
  }
}

TEST_CASE("A mirrored pose has each joint where its twin was, reflected", "[training]") {
  Random random(1);
  BodyPose pose;
  for (float& number : pose.numbers) number = static_cast<float>(random.between(-0.3, 0.3));
  pose[BodyPose::hips + 1] = 0.8F;
  std::array<Capture::Placed, humanoid::joints.size()> own, mirrored;
  pose.place_joints(own);
  pose.mirrored().place_joints(mirrored);
  for (std::size_t i = 0; i < own.size(); ++i)
    CHECK(distance(own[i].place * glm::dvec3(-1, 1, 1), mirrored[humanoid::twin(i)].place) < 1e-6);
}

TEST_CASE("Steps that are taken again, slower, turning and over hills, stay planted",
          "[training]") {
  const TrainingSet set = set_of({Walk{}.bvh()});
  const Variation variation{.end = 180,
                            .to_pace = 0.4,
                            .pace_at_s = 1,
                            .turn = 2,
                            .turn_at_s = 0.5,
                            .hills = {0.6, 4, 1}};
  const Take take = varied(set.learned[0], variation, standing_pose(set.learned));
  CHECK(take.frames.back().speed == Approx(0.4).epsilon(0.06));
  CHECK(take.frames.back().heading - take.frames.front().heading == Approx(2).margin(0.02));
  const auto sole = [](const Take::Frame& frame) {
    return frame.root + yawed(frame.heading) * frame.pose.vector(BodyPose::sole(0)) +
           frame.ground[0] * upward;
  };
  int planted = 0;
  for (std::size_t i = 1; i < take.frames.size(); ++i) {
    const Take::Frame &last = take.frames[i - 1], &frame = take.frames[i];
    if (!last.is_usable || !frame.is_usable || last.contacts[0] * frame.contacts[0] < 0.999)
      continue;
    ++planted;
    REQUIRE(distance(sole(last), sole(frame)) < 1e-3);
    REQUIRE(sole(frame).y == Approx(variation.hills.height_at(sole(frame))).margin(1e-3));
  }
  CHECK(planted > 60);
}

TEST_CASE("Back-propagation agrees with finite differences of the running network", "[training]") {
  Random random(2);
  const auto numbers = [&](std::size_t count) {
    std::vector<float> all(count);
    for (float& each : all) each = static_cast<float>(random.between(-1, 1));
    return all;
  };
  PhaseNetwork network{{3, 5, 6, 2}, 5};
  network.weights = numbers(5 * network.point_size());
  const std::vector<float> inputs = numbers(15), wanted = numbers(10);
  constexpr double phase = 0.93;
  const auto loss = [&] {
    double sum = 0;
    for (std::size_t n = 0; n < 5; ++n) {
      std::array<float, 2> out{};
      network.run(phase, std::span(inputs).subspan(3 * n, 3), out);
      for (std::size_t i = 0; i < 2; ++i) sum += std::pow(out[i] - wanted[2 * n + i], 2) / 2;
    }
    return sum;
  };
  std::vector<float> gradient(network.weights.size());
  CHECK(Backpropagation(network).add_gradient(phase, inputs, wanted, gradient) == Approx(loss()));
  CHECK(std::ranges::max(gradient) > 0.5);
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    const float own = network.weights[i];
    network.weights[i] = own + 0.004F;
    const double above = loss();
    network.weights[i] = own - 0.004F;
    REQUIRE((above - loss()) / 0.008 == Approx(gradient[i]).margin(0.005));
    network.weights[i] = own;
  }
}

TEST_CASE("Training depends on its seed and not on what is held out, and predicts that",
          "[training]") {
  const auto with = [](const Walk& other) {
    return set_of({Walk{.speed = 0.8}.bvh(), other.bvh(), Walk{.speed = 1.1}.bvh()}, 2);
  };
  const auto bytes_of = [](const TrainingSet& set, std::uint32_t seed) {
    return network_bytes(learn(set.learned, 5, seed, no_progress));
  };
  const TrainingSet set = with({.speed = 0.95});
  CHECK(set.held_out_names == std::vector<std::string>{"b.bvh"});
  CHECK((bytes_of(set, 1) == bytes_of(with({.speed = 0.5, .slope = 0.2}), 1)));
  CHECK((bytes_of(set, 1) != bytes_of(set, 2)));

  const GaitNetwork network = learn(set.learned, 200, 1, no_progress);
  for (const std::size_t frames : {std::size_t{1}, half_second_frames}) {
    const auto errors =
        prediction_errors(network, set.held_out, frames).value_or(PredictionErrors{});
    CHECK(errors.network < errors.repeating / 2);
    CHECK(errors.network < errors.filter / 2);
  }
  CHECK(!prediction_errors(network, set.held_out, 200));
}

TEST_CASE("A clip that cannot be learned from is skipped, and the reason is given", "[training]") {
  std::string nameless = Walk{}.bvh();
  for (std::size_t at = 0; (at = nameless.find("Left")) != std::string::npos;) nameless[at] = 'X';
  const std::vector<std::string> useless{"HIERARCHY", nameless, Walk{.seconds = 0.3}.bvh(),
                                         Walk{.is_on_the_spot = true}.bvh(),
                                         Walk{.speed = -1}.bvh()};
  CHECK_THROWS_WITH(set_of(useless), Contains("skipped /clips/a.bvh") &&
                                         Contains("b.bvh: its joints are not named") &&
                                         Contains("c.bvh: it lasts under") &&
                                         Contains("skipped /clips/d.bvh") &&
                                         Contains("e.bvh: most of it does not walk") &&
                                         Contains("no clip here can be learned from"));
  const TrainingSet set = set_of({useless[0], Walk{}.bvh()});
  CHECK((set.learned.size() == 1 && set.warnings.size() == 1));
}

// The file was written from the manual. Its one hidden number is the speed, which the phase step is
// 0.01 times. The left foot's contact is 0, 0.25, 0.5 and 0.75 at the four control points.
TEST_CASE("A network of version 1 is read, and every broken one is refused", "[training]") {
  const std::string bytes = test::read_file(ANIMAC_SOURCE_DIR "/tests/load/training/version1.pfnn");
  const GaitNetwork network = parse_network(bytes, "n.pfnn");
  CHECK((network_bytes(network) == bytes));
  CHECK(network.fastest == 2.5F);
  Trajectory trajectory;
  trajectory.points[Trajectory::now].speed = 2;
  const Prediction next = network.predict(network.standing, network.standing, 0.375, trajectory);
  CHECK(next.phase_step == Approx(0.02));
  CHECK(next.contacts[0] == Approx(0.375));
  CHECK(next.pose[BodyPose::hips + 1] == Approx(0.9 * (2 * 0.73 - 0.73 * 0.73) + 0.065));

  const auto with_word = [&](std::size_t at, std::uint32_t word) {
    std::string changed = bytes.substr(0, bytes.size() - 4);
    for (std::size_t i = 0; i < 4; ++i) changed[at + i] = static_cast<char>(word >> (8 * i));
    const std::uint32_t sum = hash_of(changed);
    for (std::size_t i = 0; i < 4; ++i) changed += static_cast<char>(sum >> (8 * i));
    return changed;
  };
  CHECK_THAT(refusal_of("RIFF"), Contains("n.pfnn: this is not a network"));
  CHECK_THAT(refusal_of(with_word(8, 2)), Contains("of version 2"));
  CHECK_THAT(refusal_of(with_word(16, ~0U)), Contains("impossible sizes"));
  CHECK_THAT(refusal_of(bytes + '\0'), Contains("too long"));
  CHECK_THAT(refusal_of(std::string(bytes).replace(2000, 1, "?")), Contains("is damaged"));
  for (const float number : {NAN, INFINITY, 2000.0F})
    CHECK_THAT(refusal_of(with_word(bytes.size() - 8, std::bit_cast<std::uint32_t>(number))),
               Contains("not finite"));
  for (std::size_t size = 8; size < bytes.size(); size += 1 + size / 8)
    REQUIRE_THAT(refusal_of(bytes.substr(0, size)), Contains("cut short"));
}

}  // namespace
}  // namespace animac::locomotion
