#pragma once

#include <glm/gtc/quaternion.hpp>
#include <map>

#include "app/edit/c3d_builder.hpp"

namespace animac::test {

// A short person with long shins, who starts in a T-pose and then walks a curve, swinging every
// joint. Neither the build nor the markers' places are the solver's own. In millimetres.
struct MarkedWalker {
  explicit MarkedWalker(double time_s) {
    const double begun = std::min(time_s * time_s * 3, 1.0), phase = 5 * time_s;
    const Part hips{{400 * time_s, 850 + 20 * std::sin(2 * phase), 500 * time_s},
                    about(1, 2 + 0.6 * time_s) * about(2, 0.1 * begun * std::sin(phase))};
    const Part chest =
        hips.child({0, 130, -15}, about(0, 0.2 * begun) * about(1, 0.3 * begun * std::sin(phase)));
    const Part head = chest.child({0, 450, 10}, about(1, 0.5 * begun * std::sin(0.7 * phase)));
    markers["C7"] = chest.at({0, 385, -60});
    markers["CLAV"] = chest.at({0, 320, 75});
    markers["STRN"] = chest.at({0, 200, 115});
    markers["T10"] = chest.at({0, 150, -120});
    for (const double x : {1, -1}) {
      const double swing = x * begun * std::sin(phase), lift = x * begun * std::cos(phase);
      const Part thigh = hips.child({85 * x, 0, 0}, about(0, 0.6 * swing) * about(2, 0.1 * x));
      const Part shin = thigh.child({0, -370, 0}, about(0, 0.6 * (begun - lift)));
      const Part foot = shin.child({0, -405, 0}, about(0, 0.3 * swing));
      const Part arm = chest.child({160 * x, 315, 0},
                                   about(0, -0.7 * swing) * about(2, x * (1.5 - 1.1 * begun)));
      const Part forearm =
          arm.child({0, -260, 0}, about(0, -0.1 - 0.6 * (begun + lift)) * about(1, 0.4 * swing));
      const Part hand = forearm.child({0, -240, 0}, about(2, 0.4 * lift));
      const std::string side = x > 0 ? "L" : "R", ending = x > 0 ? "_l" : "_r";
      const auto mark = [&](const char* name, const Part& part, const glm::dvec3& offset) {
        markers[side + name] = part.at(offset * glm::dvec3(x, 1, 1));
      };
      mark("ASI", hips, {120, 65, 65});
      mark("PSI", hips, {40, 95, -115});
      mark("THI", thigh, {75, -200 + 40 * x, 10});
      mark("KNE", thigh, {54, -366, 4});
      mark("TIB", shin, {50, -220 + 40 * x, 0});
      mark("ANK", shin, {42, -402, 0});
      mark("HEE", foot, {0, -30, -60});
      mark("TOE", foot, {5, -35, 135});
      mark("FHD", head, {60, 105, 80});
      mark("BHD", head, {60, 80, -60});
      mark("SHO", chest, {160, 365, 0});
      mark("ELB", arm, {38, -258, 0});
      mark("WRA", forearm, {5, -238, 35});
      mark("WRB", forearm, {5, -238, -35});
      mark("FIN", hand, {25, -75, 0});
      for (const auto& [bone, part] : {std::pair("forearm", forearm), std::pair("hand", hand),
                                       std::pair("shin", shin), std::pair("foot", foot)})
        joints[bone + ending] = part.place;
    }
  }

  static C3dBuilder take(int frames, double rate_hz) {
    C3dBuilder file{.rate_hz = rate_hz};
    for (int frame = 0; frame < frames; ++frame) {
      file.frames.emplace_back();
      for (const auto& [label, place] : MarkedWalker(frame / rate_hz).markers) {
        if (frame == 0) file.labels.push_back(label);
        file.frames.back().emplace_back(place);
      }
    }
    return file;
  }

  std::map<std::string, glm::dvec3> markers;
  std::map<std::string, glm::dvec3> joints;  // by the bone that starts there

 private:
  struct Part {
    glm::dvec3 place;
    glm::dquat turn;

    glm::dvec3 at(const glm::dvec3& offset) const { return place + turn * offset; }
    Part child(const glm::dvec3& offset, const glm::dquat& own) const {
      return {at(offset), turn * own};
    }
  };

  static glm::dquat about(int axis, double angle) {
    return glm::angleAxis(angle, glm::dmat3(1)[axis]);
  }
};

}  // namespace animac::test
