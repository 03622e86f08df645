#pragma once

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <string>

namespace animac::test {

// A walk along +X, whose steps are known. The left foot lands at 0.2 s and then once in each cycle,
// and is down for 0.6 of it.
struct Walk {
  double speed = 1;  // in metres a second, with legs of 0.84 m
  double cadence_hz = 1;
  double seconds = 3;
  double slope = 0;
  bool starts_with_t_pose = false;
  bool is_on_the_spot = false;

  double phase_at(double time_s) const { return (time_s - 0.2) * cadence_hz; }

  // As a BVH file, in centimetres, at 120 Hz.
  std::string bvh() const {
    const auto joint = [](const std::string& name, const std::string& offset,
                          const std::string& below) {
      return fmt::format("JOINT {}\n{{\nOFFSET {}\nCHANNELS 2 Zrotation Xrotation\n{}}}\n", name,
                         offset, below);
    };
    const auto end = [](const char* offset) {
      return fmt::format("End Site\n{{\nOFFSET {}\n}}\n", offset);
    };
    std::string legs, arms;
    for (const std::string side : {"Left", "Right"}) {
      const std::string out = side == "Left" ? "" : "-";
      legs +=
          joint(side + "UpLeg", out + "9 0 0",
                joint(side + "Leg", "0 -42 0", joint(side + "Foot", "0 -42 0", end("0 -5 14"))));
      arms +=
          joint(side + "Arm", out + "18 15 0",
                joint(side + "ForeArm", "0 -28 0", joint(side + "Hand", "0 -25 0", end("0 -9 0"))));
    }
    const int frames = static_cast<int>(120 * seconds);
    std::string text = fmt::format(
        "HIERARCHY\nROOT Hips\n{{\nOFFSET 0 0 0\nCHANNELS 4 Xposition Yposition Zposition "
        "Yrotation\n{}{}}}\nMOTION\nFrames: {}\nFrame Time: 0.00833333\n",
        legs,
        joint("Spine", "0 10 0",
              joint("Chest", "0 20 0", arms + joint("Head", "0 25 0", end("0 18 0")))),
        frames);
    for (int frame = 0; frame < frames; ++frame) text += row(frame / 120.0);
    return text;
  }

 private:
  static constexpr double degree = std::numbers::pi / 180;
  static constexpr double hips_m = 0.78;  // above the ankles

  std::string leg(double phase) const {
    const double cycle = phase - std::floor(phase), stride = speed / cadence_hz;
    const double swung = std::max(cycle - 0.6, 0.0) / 0.4;
    const double ahead = stride * (0.3 - cycle + swung * swung * (3 - 2 * swung));
    const double below = hips_m - slope * ahead - 0.08 * std::sin(180 * degree * swung);
    const double half_bend = std::acos(std::min(std::hypot(ahead, below) / 0.84, 1.0)) / degree;
    const double thigh = -std::atan2(ahead, below) / degree - half_bend;
    return fmt::format(" 0 {:.3f} 0 {:.3f} 0 {:.3f}", thigh, 2 * half_bend, -thigh - 2 * half_bend);
  }

  std::string row(double time_s) const {
    const double phase = phase_at(time_s), gone = is_on_the_spot ? 0 : 100 * speed * time_s;
    const double swing = 20 * std::cos(360 * degree * phase);
    const int raised = starts_with_t_pose && time_s == 0 ? 90 : 0;
    return fmt::format(
        "{:.3f} {:.3f} 0 90{}{} 0 0 0 0 {} {:.3f} 0 -20 0 0 {} {:.3f} 0 -20 0 0 0 0\n", gone,
        100 * hips_m + 8 + slope * gone, leg(phase), leg(phase + 0.5), raised, swing, -raised,
        -swing);
  }
};

}  // namespace animac::test
