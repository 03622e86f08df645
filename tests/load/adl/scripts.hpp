#pragma once

#include <catch2/catch.hpp>
#include <glm/geometric.hpp>

#include "load/adl/solve/solver.hpp"

namespace animac::test {

using adl::Vector;
using Catch::Contains;

// Solves a scene with these contents, which start on line 1.
inline adl::Script solved(const std::string& components, std::optional<double> end_s = {}) {
  adl::Script script =
      adl::read_script("povscene { filename \"s.pov\"; " + components + " }", "s.adl");
  adl::solve(script, end_s);
  return script;
}

inline adl::Curve path(const std::string& segments) {
  return solved("a { move { " + segments + " } }").components[0].solved();
}
inline adl::Curve change(const std::string& segments) {
  return solved("a { change { " + segments + " } }").components[0].solved();
}

inline auto near(const Vector& wanted, double margin = 1e-9) {
  return Catch::Predicate<Vector>(
      [=](const Vector& got) { return glm::distance(got, wanted) <= margin; },
      "near " + adl::to_text(wanted));
}

inline const std::string manual_path = R"(
  straight { startpos <-2,0,0>; startdir x; length 3; startspeed 2; }
  circle { normal y; radius 2; angle 180; }
  circle { center <1,1,-1>; angle 130; }
  straight {})";

}  // namespace animac::test

template <>
struct Catch::StringMaker<animac::adl::Vector> {
  static std::string convert(const animac::adl::Vector& vector) {
    return animac::adl::to_text(vector, 9);
  }
};
