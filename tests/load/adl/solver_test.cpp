#include <fmt/format.h>

#include <map>
#include <numbers>
#include <random>

#include "load/adl/explain.hpp"
#include "load/adl/scripts.hpp"

namespace animac::test {
namespace {

TEST_CASE("The manual's flight path turns by the right-hand rule, and then runs straight on",
          "[adl]") {
  const adl::Curve flight = path(manual_path);
  CHECK_THAT(flight.at(-1), near({-2, 0, 0}));
  CHECK_THAT(flight.at(1.5), near({1, 0, 0}));
  CHECK_THAT(flight.at(1.5 + std::numbers::pi / 2), near({3, 0, -2}));
  CHECK_THAT(flight.at(4.6416), near({1, 0, -4}, 2e-4));
  CHECK_THAT(flight.at(8.2291), near({-1.4224, 1.6428, 0.9284}, 2e-4));
  const Vector step = flight.at(10) - flight.at(9);
  CHECK(glm::length(step) == Approx(2));
  CHECK_THAT(flight.at(1009) - flight.at(9), near(1000.0 * step, 1e-6));
  CHECK_THAT(flight.at(8.229) - flight.at(8.228), near(step / 1000.0, 1e-5));
}

TEST_CASE("Any three of a ramp's five properties give the same curve", "[adl]") {
  // From 1, at 2 a second and 3 a second squared, for 4 seconds.
  const std::array<std::string, 5> facts{"duration 4;", "endvalue 33;", "startslope 2;",
                                         "endslope 14;", "acceleration 3;"};
  for (std::size_t first = 0; first < 5; ++first) {
    for (std::size_t second = first + 1; second < 5; ++second) {
      std::string given;
      for (std::size_t i = 0; i < 5; ++i) given += i == first || i == second ? "" : facts.at(i);
      CAPTURE(given);
      const adl::Curve curve = change("accelerated { startvalue 1; " + given + "}");
      CHECK(curve.at(1).x == Approx(4.5));
      CHECK(curve.at(9).x == Approx(33));
    }
  }
}

TEST_CASE("Neighbours supply unknown properties in both directions, before any default", "[adl]") {
  SECTION("time and place come back from the last segment") {
    const adl::Curve curve = path(
        "straight { length 2; } straight { length 4; endspeed 2; enddir y; endpos 0; endtime 10; "
        "}");
    CHECK_THAT(curve.at(7), near({0, -6, 0}));
    CHECK_THAT(curve.at(7.5), near({0, -5, 0}));
  }
  SECTION("a speed that is handed on makes the next segment accelerate") {
    CHECK_THAT(
        path("straight { length 2; duration 1; } straight { length 4; duration 1; }").at(1.5),
        near({3.5, 0, 0}));
  }
  SECTION("but not if it would then overshoot") {
    CHECK_THAT(path("straight { length 9; duration 1; } straight { length 1; duration 2; }").at(2),
               near({9.5, 0, 0}));
  }
  SECTION("a straight that is aimed at a point turns a corner") {
    const adl::Curve curve = path(
        "straight { startpos 0; startdir x; startspeed 2; duration 1; } straight { endpos <2,4,0>; "
        "}");
    CHECK_THAT(curve.at(2), near({2, 2, 0}));
  }
  SECTION("points with times start from the origin at 0") {
    const adl::Curve curve =
        path("straight { endpos <4,0,0>; endtime 4; } straight { endpos <4,4,0>; endtime 6; }");
    CHECK_THAT(curve.at(1), near({1, 0, 0}));
    CHECK_THAT(curve.at(6), near({4, 4, 0}));
  }
  SECTION("and so do keys of a value") {
    CHECK(change("linear { endvalue 10; endtime 4; } linear { endvalue 11; endtime 5; }").at(1).x ==
          Approx(2.5));
  }
  SECTION("a default start is as good as a written one") {
    CHECK_THAT(
        path("straight { length 3; duration 1; } circle { center <3,0,2>; angle 90; duration 1; }")
            .at(2),
        near({5, 0, 2}));
    CHECK_THAT(path("straight { startpos 0; length 4; duration 2; } straight { endpos <4,9,0>; "
                    "duration 2; }")
                   .at(2),
               near({4, 0, 0}));
    CHECK_THAT(
        path("straight { length 4; startspeed 2; } straight { length 1; endpos <9,9,0>; }").at(0),
        near({4, 9, 0}));
  }
  SECTION("a given speed sets the time to leave") {
    CHECK_THAT(path("straight { length 3; startspeed 2; endtime 4; }").at(3), near({1, 0, 0}));
  }
  SECTION("a gap is a wait, and no time at all is a cut") {
    const adl::Curve curve = change(
        "linear { startvalue 0; endvalue 1; starttime 0; endtime 1; } linear { starttime 2; "
        "duration 0; endvalue 5; }");
    CHECK(curve.at(1.99).x == 1);
    CHECK(curve.at(2).x == 5);
  }
  SECTION("the whole animation's length ends the last segment") {
    CHECK(solved("a { change { linear { startvalue 0; endvalue 1; } } }", 8)
              .components[0]
              .solved()
              .at(2)
              .x == Approx(0.25));
  }
}

TEST_CASE("An object keeps its center on the path, and its front along it", "[adl]") {
  const auto placed = [](const std::string& own, const std::string& segments, double time_s) {
    return solved("a { " + own + " move { " + segments + " } }")
        .components[0]
        .solved()
        .placement_at(time_s);
  };
  const Vector x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
  const adl::Placement turned = placed("center <1,1,1>; front z; up y;",
                                       "circle { normal y; radius 1; angle 180; duration 2; }", 1);
  CHECK_THAT(turned.turn * Vector(1) + turned.shift, near({1, 0, -1}));
  CHECK_THAT(turned.turn * z, near(-z));
  CHECK_THAT(turned.turn * y, near(y));

  // Half a loop leaves it upside down, and the next segment takes that over.
  const std::string loop = "circle { normal -y; radius 1; angle 180; duration 1; }";
  CHECK_THAT(placed("", loop + "straight {}", 5).turn * z, near(-z));
  CHECK_THAT(placed("", "autorotate false;" + loop, 1).turn * x, near(x));

  const auto after = [&](const std::string& rotations, double time_s = 2) {
    return placed("", "straight { length 1; duration 2; " + rotations + " } straight {}", time_s)
        .turn;
  };
  CHECK_THAT(after("up_roll 180;", 1) * z, near(-y));
  CHECK_THAT(after("startup z; endup y;") * z, near(y));
  CHECK_THAT(after("diffrot_roll 90;", 9) * z, near(-y));
  CHECK_THAT(after("startrotspeed_horizontal 45;") * x, near(y));
  CHECK_THAT(after("rotacceleration_vertical 45;") * x, near(z));
  CHECK_THAT(after("endrot_roll 90; endrot_horizontal 90;") * x, near(z));
  CHECK_THAT(after("startrotspeed_roll 0; endrot_roll 360;", 1) * z, near(-y));
}

TEST_CASE("References make a missile meet an aeroplane, or miss it by a second", "[adl]") {
  const std::string plane =
      "plane { move { straight { startpos 0; length 4; startspeed 2; } circle bend { normal y; "
      "radius 1; angle 90; } straight {} } }";
  const auto missile = [&](const std::string& aim) {
    return solved("missile { move { straight { startpos <0,-9,0>; startspeed 10; " + aim +
                  " } } }" + plane)
        .components[0]
        .solved();
  };
  const double meeting_s = 2 + std::numbers::pi / 4;
  const adl::Curve hit = missile("endpos plane.bend.endpos; endtime bend.endtime;");
  CHECK_THAT(hit.at(meeting_s), near({5, 0, -1}));
  CHECK(glm::distance(hit.at(meeting_s - 0.1), hit.at(meeting_s)) == Approx(1));
  CHECK(glm::distance(
            missile("endpos plane.move.bend.endpos; endtime bend.endtime + 1;").at(meeting_s),
            {5, 0, -1}) == Approx(10));
  CHECK_THAT(missile("endtime 1.5; endpos plane.at(endtime);").at(1.5), near({3, 0, 0}));
}

TEST_CASE("References may run both ways between components, and within one", "[adl]") {
  const adl::Script script = solved(
      "a { change { linear one { duration 2; difference 2; } linear { endtime b.endtime; endvalue "
      "0; } } }"
      "b { change { linear { starttime one.endtime; duration 3; startvalue 0; endvalue one.slope * "
      "7; } } }");
  CHECK(script.components[0].solved().at(3.5).x == Approx(1));
  CHECK(script.components[1].solved().at(3.5).x == Approx(3.5));
  const adl::Curve steps = path(
      "straight { endpos startpos + x; startspeed 1; } straight { endpos startpos + y; endtime "
      "prev.endtime + 1; }");
  CHECK_THAT(steps.at(1.5), near({1, 0.5, 0}));
}

TEST_CASE("An unsolvable script reports what is missing, or which lines conflict", "[adl]") {
  CHECK_THROWS_WITH(path("\nstraight { length 3; }"),
                    Contains("s.adl:2:1") && Contains("duration and startspeed are missing"));
  CHECK_THROWS_WITH(path("circle { normal y; angle 90; duration 1; }"), Contains("radius"));
  CHECK_THROWS_WITH(change("linear { endvalue 1; }"), Contains("duration"));
  CHECK_THROWS_WITH(
      change("linear { starttime 1;\n duration 2;\n endtime 5; slope 1; }"),
      Contains("endtime on line 3") && Contains("contradicts") && Contains("duration on line 2"));
  CHECK_THROWS_WITH(path("straight { startdir y; length 1; startspeed 1; }\ncircle { normal y; "
                         "radius 1; angle 9; }"),
                    Contains("normal on line 2 contradicts startdir on line 1"));
  CHECK_THROWS_WITH(path("straight { length 9;\n startspeed 1; acceleration -1; }"),
                    Contains("length on line 1") && Contains("no duration can fit"));
  CHECK_THROWS_WITH(change("linear { endtime 3; slope 1; starttime 0; }\nlinear { starttime 2; }"),
                    Contains("starttime on line 2 contradicts endtime on line 1"));
  CHECK_THROWS_WITH(
      change("linear { slope 1; duration next.duration; }\nlinear { duration prev.duration; }"),
      Contains("circular") && Contains("line 1") && Contains("line 2"));
  CHECK_THROWS_WITH(change("linear { slope 1; duration endtime + 1; }"), Contains("circular"));
  CHECK_THROWS_WITH(change("linear { duration 1; endvalue a.at(0); }"), Contains("circular"));
  CHECK_THROWS_WITH(solved("a { change { linear { slope 1; } } } b { change { linear { slope 1; "
                           "endtime a.endtime; } } }"),
                    Contains("which is open"));
}

TEST_CASE("Each solved property is explained", "[adl]") {
  const std::string text = adl::explain(solved("a { move {" + manual_path + "} }"));
  for (const char* part : {"given on line 2", "default", "worked out from radius and angle",
                           "endpos of the previous segment", "runs on for ever"})
    CHECK_THAT(text, Contains(part));
}

// A random path, worked out forward with no help from the solver.
class RandomFlight {
 public:
  explicit RandomFlight(unsigned seed) : random_(seed) {
    State state{between(-3, 3), between(1, 3), 3.0 * direction(), direction()};
    for (unsigned count = 1 + random_() % 6; count > 0; --count) {
      Piece piece{state, between(0.5, 3)};
      piece.acceleration = (between(1, 3) - state.speed) / piece.duration_s;
      piece.length = piece.duration_s * (state.speed + piece.acceleration * piece.duration_s / 2);
      if (random_() % 3 != 0) {
        piece.normal = glm::normalize(glm::cross(state.ahead, direction()));
        piece.radius = piece.length / between(0.2, 6);
      }
      state = pieces_.emplace_back(piece).after(piece.duration_s);
    }
  }

  // One segment is fully determined. Each other depends on its neighbour on that side.
  std::string script(bool whole) {
    const std::size_t anchor = random_() % pieces_.size();
    std::string text;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      const bool bends = pieces_[i].radius > 0;
      const auto facts = facts_of(pieces_[i]);
      std::string wanted =
          i == anchor ? stand_alone(bends) : lean(bends, i > anchor ? "end" : "start");
      text += bends ? "circle {" : "straight {";
      for (const auto& [name, value] : facts) {
        if (whole || (' ' + wanted + ' ').find(' ' + name + ' ') != std::string::npos)
          text += fmt::format(" {} {};", name, value);
      }
      text += " }\n";
    }
    return text;
  }

  void check(const adl::Curve& curve) const {
    for (const Piece& piece : pieces_) {
      for (const double share : {0.0, 0.3, 0.8, 1.0}) {
        const State state = piece.after(share * piece.duration_s);
        REQUIRE_THAT(curve.at(state.time_s), near(state.place, 1e-6));
      }
    }
  }

 private:
  struct State {
    double time_s, speed;
    Vector place, ahead;
  };
  struct Piece {
    State start;
    double duration_s, acceleration = 0, length = 0, radius = 0;
    Vector normal{0};

    Vector inward() const { return glm::cross(normal, start.ahead); }
    State after(double t) const {
      const double way = t * (start.speed + acceleration * t / 2);
      State state{start.time_s + t, start.speed + acceleration * t, start.place + way * start.ahead,
                  start.ahead};
      if (radius == 0) return state;
      const double cos = std::cos(way / radius), sin = std::sin(way / radius);
      state.place = start.place + radius * (inward() + sin * start.ahead - cos * inward());
      state.ahead = cos * start.ahead + sin * inward();
      return state;
    }
  };

  static std::map<std::string, std::string> facts_of(const Piece& piece) {
    std::map<std::string, std::string> facts;
    const auto put = [&](const std::string& name, const auto& value) {
      facts[name] = adl::to_text(value, 17);
    };
    for (const auto& [end, state] :
         {std::pair("start", piece.start), std::pair("end", piece.after(piece.duration_s))}) {
      put(end + std::string("time"), state.time_s);
      put(end + std::string("speed"), state.speed);
      put(end + std::string("pos"), state.place);
      put(end + std::string("dir"), state.ahead);
    }
    put("duration", piece.duration_s);
    put("acceleration", piece.acceleration);
    put("length", piece.length);
    if (piece.radius == 0) return facts;
    put("normal", piece.normal);
    put("radius", piece.radius);
    put("angle", piece.length / piece.radius * 180 / std::numbers::pi);
    put("center", piece.start.place + piece.radius * piece.inward());
    return facts;
  }

  std::string stand_alone(bool bends) {
    const std::string shape =
        bends
            ? any({"startpos startdir normal radius angle", "endpos enddir center length",
                   "startpos endpos startdir", "startpos endpos enddir",
                   "startpos endpos normal angle", "startpos endpos normal length",
                   "startpos endpos center angle", "startpos endpos center normal",
                   "center radius normal startdir enddir", "startpos startdir enddir angle length",
                   "startpos center enddir angle", "endpos center normal angle"})
            : any({"startpos endpos", "startpos enddir length", "endpos startdir length"});
    return shape + ' ' +
           any({"starttime endtime startspeed", "starttime duration acceleration",
                "endtime duration endspeed", "endtime startspeed endspeed",
                "starttime startspeed acceleration", "endtime endspeed acceleration"});
  }

  std::string lean(bool bends, const std::string& far) {
    const std::string pace = any({"duration", far + "time", far + "speed", "acceleration"});
    if (random_() % 4 == 0)
      return any({"duration", far + "time"}) + " acceleration" +
             (bends ? any({" center", " normal radius", " normal angle"}) : "");
    return pace + ' ' +
           (bends ? any({"normal radius angle", "center angle", "center length", far + "pos",
                         "normal length angle", "radius normal " + far + "dir"})
                  : any({"length", far + "pos"}));
  }

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_() % 100'001) / 1e5;
  }
  Vector direction() {
    return glm::normalize(Vector{between(-1, 1), between(-1, 1), between(-1, 1)});
  }
  std::string any(const std::vector<std::string>& choices) {
    return choices[random_() % choices.size()];
  }

  std::mt19937 random_;
  std::vector<Piece> pieces_;
};

TEST_CASE("A random path is recovered from any sufficient set of its properties", "[adl]") {
  for (unsigned seed = 0; seed < 600; ++seed) {
    RandomFlight flight(seed);
    for (const bool whole : {true, false}) {
      const std::string script = flight.script(whole);
      CAPTURE(seed, script);
      flight.check(path(script));
    }
  }
}

}  // namespace
}  // namespace animac::test
