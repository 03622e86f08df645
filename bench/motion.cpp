// motion
//
// Times the values of a 70-joint clip with four reaches and springs, and the import of a 100 MB
// BVH. Both captures are made here. Exits with 1 if a target is missed.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <random>

#include "app/edit/import/import_rig.hpp"
#include "app/files/load_program.hpp"
#include "core/engine/animator.hpp"

namespace {

using namespace animac;
namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr int joints = 70;

// Each joint is from the one before.
std::string joint_run(const std::vector<std::string>& names, const char* offset,
                      const std::string& tip = "") {
  std::string text;
  for (const std::string& name : names)
    text += fmt::format("JOINT {}\n{{\nOFFSET {}\nCHANNELS 3 Zrotation Xrotation Yrotation\n", name,
                        offset);
  text += tip.empty() ? fmt::format("End Site\n{{\nOFFSET {}\n}}\n", offset) : tip;
  for (std::size_t i = 0; i < names.size(); ++i) text += "}\n";
  return text;
}

// A person with fingers and a tail.
std::string hierarchy() {
  std::string arms, legs;
  for (const std::string side : {"Left", "Right"}) {
    const bool is_left = side == "Left";
    std::string fingers;
    for (const char finger : {'A', 'B', 'C', 'D', 'E'})
      fingers += joint_run(
          {side + finger + '1', side + finger + '2', side + finger + '3', side + finger + '4'},
          is_left ? "2 0 0" : "-2 0 0");
    arms += joint_run({side + "Collar", side + "Arm", side + "ForeArm", side + "Hand"},
                      is_left ? "18 0 0" : "-18 0 0", fingers);
    legs += joint_run({side + "UpLeg", side + "Leg", side + "Foot", side + "Toe"},
                      is_left ? "4 -30 0" : "-4 -30 0");
  }
  return "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition "
         "Zrotation Xrotation Yrotation\n" +
         joint_run({"Spine1", "Spine2", "Spine3"}, "0 15 0",
                   arms + joint_run({"Neck", "Head"}, "0 10 0")) +
         legs +
         joint_run({"Tail1", "Tail2", "Tail3", "Tail4", "Tail5", "Tail6", "Tail7", "Tail8"},
                   "0 0 -8") +
         "}\n";
}

void write_capture(const fs::path& path, int frames) {
  std::ofstream file(path, std::ios::binary);
  file << hierarchy() << "MOTION\nFrames: " << frames << "\nFrame Time: 0.00833333\n";
  for (int frame = 0; frame < frames; ++frame) {
    std::string row;
    for (int column = 0; column < 3 * joints + 3; ++column)
      fmt::format_to(std::back_inserter(row), "{:.4f} ",
                     20 * std::sin(column + frame * (0.01 + 1e-4 * column)));
    file << row << '\n';
  }
}

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

bool report(const char* what, double figure, double most) {
  fmt::print("{:44} {:7.2f}  under {:<4} {}\n", what, figure, most,
             figure < most ? "met" : "MISSED");
  return figure < most;
}

bool time_frames(const fs::path& folder) {
  const std::string rig = (folder / "short.toml").string();
  write_capture(folder / "short.bvh", 1200);
  import_rig({.file = (folder / "short.bvh").string(), .output = rig});
  std::ofstream(rig, std::ios::app) << R"(
[[reach]]
bone = "LeftFoot"
x = 0.15
y = -0.45
pole_z = 1
level = true
[[reach]]
bone = "RightFoot"
x = -0.15
y = -0.45
pole_z = 1
level = true
[[reach]]
bone = "LeftHand"
chain = 3
x = 0.3
y = 0.5
z = 0.2
[[reach]]
bone = "RightHand"
chain = 4
x = -0.3
y = 0.4
z = 0.2
[[spring]]
bone = "Tail*"
gravity = 2
[[spring]]
bone = "Head*"
)";
  const Program program = load_program({rig}).program;
  Animator animator(program);
  std::vector<double> times_us(20000);
  for (double& time_us : times_us) {
    const auto start = Clock::now();
    animator.advance();
    time_us = 1e6 * seconds_since(start);
  }
  std::ranges::sort(times_us);
  fmt::print("{} bones; the 99th percentile is {:.1f} µs\n", program.rig.bones().size(),
             times_us[times_us.size() * 99 / 100]);
  return report("median µs for a frame's values", times_us[times_us.size() / 2], 100);
}

bool time_import(const fs::path& folder) {
  const fs::path capture = folder / "long.bvh";
  write_capture(capture, 58500);
  const auto start = Clock::now();
  import_rig({.file = capture.string(), .output = (folder / "long.toml").string()});
  const double seconds = seconds_since(start);
  return report(fmt::format("seconds to import {} MB", file_size(capture) / 1'000'000).c_str(),
                seconds, 5);
}

}  // namespace

int main() try {
  const fs::path folder =
      fs::temp_directory_path() / fmt::format("animac-motion-{}", std::random_device()());
  create_directory(folder);
  const bool frames_met = time_frames(folder);
  const bool import_met = time_import(folder);
  remove_all(folder);
  return frames_met && import_met ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
