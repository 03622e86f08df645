// locomotion [FOLDER]
//
// Drives the shipped `hiker` at random for ten minutes, on level ground and over its hills, and
// measures its posed bones. Given a folder of BVH clips, it first trains a network on them as
// `animac train` does, and drives that. Exits with 1 if a target is missed.

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <numeric>
#include <sstream>

#include "core/engine/animator.hpp"
#include "core/motion/locomotion/learned_gait.hpp"
#include "core/motion/locomotion/terrain.hpp"
#include "load/formats/network_file.hpp"
#include "load/program/load.hpp"
#include "load/training/prediction_errors.hpp"
#include "load/training/random.hpp"
#include "load/training/training_set.hpp"

namespace {

using namespace animac;
using namespace animac::locomotion;
namespace fs = std::filesystem;

constexpr int refresh_hz = 60;
constexpr const char* network_path = "/shipped/networks/cmu.pfnn";
constexpr const char* rig_path = "/shipped/hiker.toml";

std::size_t allocations = 0;
bool has_missed = false;

double cpu_s() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

void report(const char* what, double figure, std::optional<double> most = {}) {
  const bool is_met = !most || figure <= *most;
  has_missed |= !is_met;
  fmt::print("  {:62} {:7.2f}{}\n", what, figure,
             most ? fmt::format("  at most {:<4} {}", *most, is_met ? "met" : "MISSED") : "");
}

void add_files(MemoryResources& resources, const fs::path& from, const fs::path& to) {
  for (const auto& entry : fs::recursive_directory_iterator(from)) {
    if (!entry.is_regular_file()) continue;
    std::ostringstream bytes;
    bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
    resources.set(to / entry.path().lexically_relative(from), bytes.str());
  }
}

double percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(static_cast<std::size_t>(share * static_cast<double>(values.size() - 1)));
}

void train(MemoryResources& resources, const fs::path& folder) {
  add_files(resources, folder, "/clips");
  const auto quietly = [](double) {};
  const double start_s = cpu_s();
  const TrainingSet set = read_training_set(resources, "/clips", default_hold_out, quietly);
  const GaitNetwork network = learn(set.learned, default_training_steps, 1, quietly);
  fmt::print("Training on {} clips, with {} held out\n", set.learned.size(), set.held_out.size());
  report("seconds on one core", cpu_s() - start_s, 600);
  for (const std::size_t frames : {std::size_t{1}, half_second_frames}) {
    const auto errors = prediction_errors(network, set.held_out, frames);
    if (!errors) throw Error("too little is held out", "give more clips");
    fmt::print("Error on those at frame {}, mm a joint\n", frames);
    report("repeating the last pose", 1000 * errors->repeating);
    report("extrapolating the last two", 1000 * errors->extrapolating);
    report("the fixed filter alone", 1000 * errors->filter);
    report("the network", 1000 * errors->network);
    report("that as a share of repeating", errors->network / errors->repeating, 0.5);
  }
  resources.set(network_path, network_bytes(network));
}

class Drive {
 public:
  explicit Drive(Resources& resources)
      : loaded_(load_rig(resources, "hiker",
                         {{"keys.weight=0", "steer.hiker.travel=1",
                           fmt::format("clock.refresh={}", refresh_hz)}})),
        rig_(loaded_.program.rig),
        gait_(*loaded_.program.motion.steers.at(0).learned),
        terrain_(gait_.ground.height, gait_.ground.size, gait_.ground.seed),
        origin_(gait_.home + point_at(rig_.rest(), param_id("navel.x"))),
        animator_(loaded_.program) {}

  // A fifth of the orders are to stand, and about half the rest are to run.
  void run(double seconds) {
    Random random(24);
    while (static_cast<double>(times_s_.size()) < seconds * refresh_hz) {
      const double speed = random.chance(0.2) ? 0 : random.between(0.4, gait_.network->fastest);
      follow(speed, random.between(-180, 180),
             static_cast<int>(refresh_hz * random.between(2.5, 6)));
    }
  }

  void report_sliding(std::optional<double> most) const {
    report("sliding of a foot within 2 mm of the ground, worst, cm a frame", 100 * planted_slide_,
           most);
    report("within 5 mm, so also as it lands and lifts, worst", 100 * low_slide_);
    report("within 2.5 cm, weighted by height, mean",
           100 * slid_ / static_cast<double>(frames_down_), most);
    report("frames of walks with no foot within 2 mm, %",
           100.0 * unplanted_frames_ / walking_frames_);
    report("error in the speed that the legs make, median, %", 100 * percentile(leg_errors_, 0.5));
    report("worst", 100 * percentile(leg_errors_, 1), most ? std::optional(15.0) : std::nullopt);
  }

  void report_all() const {
    report("a frame's values, median, µs", 1e6 * percentile(times_s_, 0.5), 200);
    report("99.9th percentile", 1e6 * percentile(times_s_, 0.999), 200);
    report("allocations", static_cast<double>(allocations_), 0);
    report("speed from 1.5 s after an order, worst error, %", 100 * speed_error_, 15);
    report("heading, worst error, degrees", heading_error_deg_, 10);
    report("speed when told to stand, worst, cm a second", 100 * standing_speed_, 5);
    report("orders to walk or run in which it took no step", orders_without_steps_, 0);
    report("to run, over 2.5 m/s, in which it never left the ground", runs_without_flight_, 0);
    report("to walk, under 1.6 m/s, in which it did", walks_with_flight_, 0);
    report("lowest hips above the ground, m", lowest_hips_);
    report("highest hips above the ground, m", highest_hips_, 1.1);
    report("deepest foot in the ground, cm", 100 * deepest_, 2);
    report_sliding(0.3);
  }

 private:
  double height_of(const glm::dvec3& place) const {
    return place.y - origin_.y - terrain_.height_at(place - origin_) +
           terrain_.height_at({0, 0, 0});
  }

  glm::dvec3 hip(std::size_t side) const {
    return posed_[gait_.legs[side].bones.front()].start.position;
  }

  // The heel, which is fixed to the foot's bone, and the sole under the joint at that bone's end.
  std::array<glm::dvec3, 2> sole_points(std::size_t side) const {
    const LearnedGait::Leg& leg = gait_.legs[side];
    if (!leg.foot) throw Error("the figure has no feet", "");
    const PosedBone& foot = posed_[leg.foot->bone];
    const glm::dquat turn = glm::quat_cast(foot.start.axes) * glm::conjugate(leg.foot->flat);
    const FootShape& shape = gait_.foot_shape;
    return {foot.start.position -
                turn * (leg.foot_start + gait_.scale * glm::dvec3(0, shape.ankle, shape.heel)),
            foot.end.position - gait_.scale * shape.ball_height * upward};
  }

  // Sliding is as Zhang, Starke, Komura and Saito (2018) define it: the level distance that a foot
  // moves while under 2.5 cm up, times 2 − 2^(height / 2.5 cm).
  void measure_foot(std::size_t side) {
    constexpr double near_m = 0.025;
    const std::array<glm::dvec3, 2> now = sole_points(side), was = std::exchange(soles_[side], now);
    if (times_s_.size() == 1) return;
    const std::size_t lower = height_of(now[0]) < height_of(now[1]) ? 0 : 1;
    const double height = height_of(now[lower]);
    const double moved = glm::length(level_part(now[lower] - was[lower]));
    deepest_ = std::max(deepest_, -height);
    heights_[side] = height;
    if (height >= near_m) return;
    slid_ += moved * (2 - std::exp2(std::max(height, 0.0) / near_m));
    ++frames_down_;
    const double highest = std::max(height, height_of(was[lower]));
    if (highest < 0.002) planted_slide_ = std::max(planted_slide_, moved);
    if (highest >= 0.005) return;
    low_slide_ = std::max(low_slide_, moved);
    slips_.push_back(level_part(now[lower] - was[lower]));
  }

  void play_frame() {
    const std::size_t before = allocations;
    const double start_s = cpu_s();
    animator_.advance();
    const double took_s = cpu_s() - start_s;
    allocations_ += allocations - before;
    times_s_.push_back(took_s);
    posed_ = pose(rig_, animator_.frame().values);
    const double height = height_of((hip(0) + hip(1)) / 2.0);
    lowest_hips_ = std::min(lowest_hips_, height);
    highest_hips_ = std::max(highest_hips_, std::isfinite(height) ? height : HUGE_VAL);
    for (const std::size_t side : {0, 1}) measure_foot(side);
  }

  // The hips surge and sway with each step, so their velocity is taken over each whole second that
  // starts 1.5 s or more after the order. A figure that stands is judged by where its hips face.
  void follow(double speed, double heading_deg, int frames) {
    for (const auto& [path, value] :
         {std::pair("steer.hiker.speed", speed), {"steer.hiker.heading", heading_deg}}) {
      animator_.receive(SetValue{rig_.params().match(path).at(0), static_cast<float>(value)},
                        animator_.frame().start_s);
    }
    bool has_stepped = false, has_flown = false;
    std::vector<glm::dvec3> path;
    for (int frame = 1; frame <= frames; ++frame) {
      play_frame();
      if (2 * frame < 3 * refresh_hz) {
        slips_.clear();
        continue;
      }
      if (speed > 0 && speed < 1.6) {
        ++walking_frames_;
        unplanted_frames_ += std::ranges::min(heights_) < 0.002 ? 0 : 1;
      }
      has_stepped |= std::ranges::max(heights_) > 0.025;
      has_flown |= std::ranges::min(heights_) > 0.025;
      path.push_back(level_part(hip(0) + hip(1)) / 2.0);
      if (path.size() <= refresh_hz) continue;
      const glm::dvec3 velocity = path.back() - path[path.size() - 1 - refresh_hz];
      const glm::dvec3 way = speed > 0 ? velocity : glm::cross(hip(0) - hip(1), upward);
      const double off_deg = centred_deg(std::atan2(way.x, way.z) / radians(1) - heading_deg);
      heading_error_deg_ = std::max(heading_error_deg_, std::abs(off_deg));
      double& error = speed > 0 ? speed_error_ : standing_speed_;
      error = std::max(error, std::abs(glm::length(velocity) - speed) / (speed > 0 ? speed : 1));
    }
    // The path is made by rule. The legs match it if the feet that are down are not dragged along.
    if (speed > 0) {
      const glm::dvec3 slip = std::reduce(slips_.begin(), slips_.end(), glm::dvec3(0));
      leg_errors_.push_back(slips_.empty() ? 1
                                           : glm::length(slip) * refresh_hz / speed /
                                                 static_cast<double>(slips_.size()));
    }
    if (speed > 0 && !has_stepped) ++orders_without_steps_;
    if (speed > 2.5 && !has_flown) ++runs_without_flight_;
    if (speed < 1.6 && has_flown) ++walks_with_flight_;
  }

  const LoadedProgram loaded_;
  const Rig& rig_;
  const LearnedGait& gait_;
  const Terrain terrain_;
  const glm::dvec3 origin_;  // the ground where it starts
  Animator animator_;
  std::vector<PosedBone> posed_;
  std::array<std::array<glm::dvec3, 2>, 2> soles_{};
  std::array<double, 2> heights_{};  // of each foot
  std::vector<glm::dvec3> slips_;    // of soles within 5 mm of the ground, in this order

  std::vector<double> times_s_, leg_errors_;
  double planted_slide_ = 0, low_slide_ = 0;
  int walking_frames_ = 0, unplanted_frames_ = 0;
  std::size_t allocations_ = 0, frames_down_ = 0;
  int orders_without_steps_ = 0, runs_without_flight_ = 0, walks_with_flight_ = 0;
  double speed_error_ = 0, heading_error_deg_ = 0, standing_speed_ = 0, slid_ = 0, deepest_ = 0;
  double lowest_hips_ = HUGE_VAL, highest_hips_ = 0;
};

void drive_all(MemoryResources& resources) {
  const std::string rig = resources.open(rig_path, 0).take(resources.info(rig_path).bytes);
  for (const bool has_hills : {false, true}) {
    for (const bool locks : {true, false}) {
      std::string text = rig;
      if (!has_hills) text.insert(text.find("\nheight = ") + 1, "# ");
      if (!locks) text.insert(text.find("\nnetwork = "), "\nlock = false");
      resources.set(rig_path, text);
      Drive drive(resources);
      drive.run(600);
      fmt::print("{}{}\n", has_hills ? "Over hills" : "On level ground",
                 locks ? "" : ", with the feet left as the network has them");
      locks ? drive.report_all() : drive.report_sliding({});
    }
  }
}

}  // namespace

void* operator new(std::size_t bytes) {
  ++allocations;
  void* memory = std::malloc(std::max<std::size_t>(bytes, 1));
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

int main(int argc, char** argv) try {
  if (argc > 2 || (argc == 2 && !fs::is_directory(argv[1]))) {
    fmt::print(stderr, "usage: bench/run locomotion [FOLDER]\n");
    return 2;
  }
  MemoryResources resources;
  add_files(resources, ANIMAC_SOURCE_DIR "/rigs", resources.shipped_folder());
  if (argc == 2) train(resources, argv[1]);
  drive_all(resources);
  return has_missed ? 1 : 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
