#include <catch2/catch.hpp>

#include "core/base/maths.hpp"
#include "core/beam/effects/effects_fixture.hpp"
#include "core/rig/formula.hpp"
#include "load/adl/language/parser.hpp"

namespace animac::test {
namespace {

// A formula's depth, with x, y and z as given.
double run_formula(const std::string& text, const glm::dvec3& point) {
  const Rig rig = rig_from(effect("formula", "z = '" + text + "'")).rig;
  const Formula& formula = *rig.effects()[0].formula;
  FormulaEvaluator evaluator(formula.register_count());
  evaluator.start(formula);
  for (int axis = 0; axis < 3; ++axis) *evaluator[axis] = point[axis];
  evaluator.run(formula, 1);
  return *evaluator[formula.outputs[Formula::z]];
}

std::string formula_error(const std::string& lines) {
  try {
    rig_from(effect("formula", lines));
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace

TEST_CASE("A formula computes what a script does") {
  std::vector<std::string> texts{"A ? B : C",
                                 "(A - A) ? B : C",
                                 "select(A, B, C)",
                                 "select(B, A, C, 7)",
                                 "select(A - A, 1, 2, 3)",
                                 "min(A, B, C)",
                                 "vlength(<A, B>)",
                                 "vdot(<A, B, C>, C)",
                                 "-A * !B",
                                 "mod(-7 * C, A)",
                                 "bitwise_xor(90 * A, 90 * B, 5)"};
  for (const char* vector :
       {"vnormalize(<A, B, C>)", "vcross(<A, B, C>, <C, 2, A>)",
        "vrotate(<A, B, C>, <50 * A, 20, 70 * B>)", "vrotate(<A, B, C>, <0, 30 * C, 0>)",
        "vaxis_rotate(<A, B, C>, <C, A, 1>, 100 * B)", "(<A, B, C> / 2 - A)"})
    texts.push_back(fmt::format("vdot({}, <1, 10, 100>)", vector));
  for (const ScalarFunction& function : scalar_functions()) {
    if (function.form >= ScalarFunction::Form::call) {
      const char* one = function.name == "acosh" ? "C" : "A";
      texts.push_back(
          fmt::format("{}({})", function.name, function.operands == 1 ? one : "5 * C, B"));
    } else if (function.operands == 2) {
      texts.push_back(fmt::format("A {} B", function.name));
    }
  }
  const std::string file = "script";
  for (const std::string& text : texts) {
    const std::string script =
        fmt::format("#declare A = 0.3; #declare B = -1.7; #declare C = 2.2; value {};", text);
    std::string of_point = text;
    for (char& c : of_point) c = c >= 'A' && c <= 'C' ? static_cast<char>(c - 'A' + 'x') : c;
    CAPTURE(text);
    CHECK(
        run_formula(of_point, {0.3, -1.7, 2.2}) ==
        Approx(adl::parse(script, file)[0].statements[0].value.constant().number()).epsilon(1e-8));
  }
}

TEST_CASE("No function gives a NaN, an infinity or a denormal, whatever it is given") {
  constexpr std::array extremes{0.0, 1e-30, -1e-30, 1.0, -1.0, 0.5, -740.0, 710.0, 1e15, -1e15};
  for (const ScalarFunction& function : scalar_functions()) {
    bool is_tame = true;
    for (const double left : extremes) {
      for (const double right : extremes) {
        double result = 0;
        function.run(&left, &right, &result, 1);
        is_tame = is_tame && (result == 0 || std::isnormal(static_cast<float>(result)));
      }
    }
    CAPTURE(function.name);
    CHECK(is_tame);
  }
}

TEST_CASE("A formula draws from nothing, with the note and knobs, and keeps time for eleven days") {
  Canvas canvas(effect("formula", R"toml(let = "turn = tau * (phase + 440 * time); r = a * envelope"
x = "r * cos(turn)"
y = "r * sin(turn)"
z = "(note - 69) / 12 + pitch / 1000"
brightness = "velocity"
a = 0.8)toml"));
  const LiveInputs live{.time_s = 1e6 + 0.25 / 440, .note = {880, 0.25F, 0.5F}};
  const Spot first = canvas.draw(50, live).at(0);
  CHECK(glm::distance(first.at, {0, 0.4F}) < 1e-5);
  CHECK(first.depth == Approx(1.88));
  CHECK(first.light == Approx(0.25));

  // With the figure out of sight a curve is still drawn, and one that only bends it is not.
  const std::string unseen = "bone = [{ name = 'far', x = 9, length = 1 }]\n";
  CHECK(!Canvas(unseen + circle()).draw().empty());
  CHECK(Canvas(unseen + effect("formula", "x = 'x + sin(tau * phase)'")).draw().empty());
}

TEST_CASE("An open curve is closed by a dark, eased jump, and no Z can still hide half of one") {
  const Picture line = Canvas(effect("formula", "x = 'phase - 0.5'\ny = 0")).draw(200);
  for (std::size_t i = 0; i < line.size(); ++i) {
    const float step = line[(i + 1) % line.size()].at.x - line[i].at.x;
    if (step < 0) CHECK((step > -0.3F && line[i].light < 0.1F));
  }
  CHECK(line[100].light == 1);

  const Picture half = Canvas(circle() + effect("formula", "brightness = 'y > 0'"), false).draw();
  CHECK(light_where(half, [](glm::vec2 at) { return at.y < -0.03F; }) == 0);
}

TEST_CASE("A bad formula is reported at its own line and column, in any kind of string") {
  std::string costly = "x = '0";
  for (int i = 1; i < 60; ++i) costly += fmt::format(" + pow(x, {})", i);
  const std::pair<std::string, const char*> cases[] = {
      {"x = 'x + sine(y)'", "fx.toml:3:10: there is no function \"sine\""},
      {"y = \"\"\"\nx +\n  2 * phse\"\"\"",
       "5:7: a formula has no variable \"phse\", did you mean \"phase\""},
      {"x = \"\"\"1 + \\\n   \\t\\u0032 ^ 2\"\"\"", "4:13: \"^\" has no meaning here, write pow"},
      {"x = '/* é */ 2 x'", "3:16: expected a sign before \"x\""},
      {"x = 'sin(x'", "3:11: expected \")\" before the end of the formula"},
      {"x = ''", "3:6: expected a value"},
      {"x = '1 + point'", "3:6: this is a vector"},
      {"x = 'x + 1 / 0'", "3:10: this is not a finite number"},
      {"x = 'str(x, 1, 1)'", "3:6: a formula cannot use \"str\""},
      {"let = 'r = 1; Time = 2'", "3:15: \"Time\" cannot be defined"},
      {"let = 'r = r'", "3:12: a formula has no variable \"r\""},
      {"x = true", "3:5: x cannot be true"},
      {"x = '" + std::string(200, '(') + "'", "nested too deeply"},
      {"x = '" + std::string(max_formula_bytes, ' ') + "1'", "over 4096 bytes"},
      {costly + "'", "formulas cost over 1000"}};
  for (const auto& [lines, message] : cases)
    CHECK_THAT(formula_error(lines), Catch::Contains(message));
}

}  // namespace animac::test
