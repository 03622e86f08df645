#include <numbers>

#include "load/adl/scripts.hpp"

namespace animac::test {
namespace {

adl::Operand value_of(const std::string& expression) {
  static const std::string file = "e.adl";
  return adl::parse("#declare Two = 2; #declare R = seed(7); p " + expression + ";", file)[0]
      .statements[0]
      .value.constant();
}

std::string times(int count, const std::string& text) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

TEST_CASE("Expressions have POV-Ray's precedence and results", "[adl]") {
  const auto [text, number] = GENERATE(
      table<std::string, double>({{"1 + 2 * 3 - 4 / 8", 6.5},
                                  {"8 - 2 - 1", 5},
                                  {"-Two * -.5e1", 10},
                                  {"(1 < 2 & 2 <= 2 ? 5 : 1 / 0)", 5},
                                  {"(1 = 2 | !1)", 0},
                                  {"(0 ? 1 : 0 ? 2 : 3)", 3},
                                  {"mod(-7, 3) + div(7, 2) + int(-1.9)", 1},
                                  {"log(1000) + ln(exp(2))", 5},
                                  {"degrees(atan2(1, -1))", 135},
                                  {"max(1, 9, 3) + min(2, -2)", 7},
                                  {"select(-1, 4, 5) + select(0, 10, 20, 30)", 24},
                                  {"vlength(<3, 4>) + vdot(x, <2, 3, 4>)", 7},
                                  {"<1, 2, 3>.y + (x + 4).z", 6},
                                  {"PI * yes + off", std::numbers::pi},
                                  {"bitwise_xor(6, 3)", 5},
                                  {R"(strlen("a\"b") + val("2.5") + asc("A"))", 70.5},
                                  {R"(("abc" < "abd"))", 1},
                                  {"1 /* a /* nested */ comment */ + // and another\n 1", 2}}));
  CAPTURE(text);
  CHECK(value_of(text).number() == Approx(number).margin(1e-12));
}

TEST_CASE("Vectors and strings have their operators and functions", "[adl]") {
  CHECK_THAT(value_of("(5 * x) + (2 * <0,1,0>) + <0,0,pi>").vector(),
             near({5, 2, std::numbers::pi}));
  CHECK_THAT(value_of("<1, 2, 3> * <2, 2, -1> + 1").vector(), near({3, 5, -2}));
  CHECK_THAT(value_of("vcross(x, y) + vnormalize(<0, 5, 0>)").vector(), near({0, 1, 1}));
  CHECK_THAT(value_of("vrotate(y, <90, 90, 0>)").vector(), near({1, 0, 0}));
  CHECK_THAT(value_of("vaxis_rotate(x, 3 * y, 90)").vector(), near({0, 0, -1}));
  CHECK(value_of(R"(concat(strupr("f"), str(7, -3, 0), substr("x.pov!", 2, 4)))").string() ==
        "F007.pov");
  CHECK(value_of(R"(vstr(3, <1, 2, 3>, "/", 0, 1))").string() == "1.0/2.0/3.0");
  CHECK(value_of("rand(R) - rand(R)").number() != 0);
}

TEST_CASE("Keywords may have any letter case, but names keep theirs", "[adl]") {
  const adl::Script script = solved(
      "a { Change { LINEAR { Duration 1; EndValue 2; } } } A { change { linear { duration 1; "
      "endvalue a.endvalue + 1; } } }");
  CHECK(script.components[1].solved().at(1).x == 3);
}

TEST_CASE("An error in a script gives its location and a remedy", "[adl]") {
  const auto [text, message] = GENERATE(table<std::string, std::string>(
      {{"a { change { linear {\n duration 1\n slope 2; } } }", "s.adl:2:12: expected \";\""},
       {"a { change { linear {\n duration 1,5; } } }", "decimals with a point"},
       {"a { change { linear {\n durration 1; } } }",
        "s.adl:2:2: \"linear\" has no property \"durration\", did you mean \"duration\"?"},
       {"a { change { linear { duration 1;\n duration 2; } } }", "twice, here and on line 1"},
       {"a { change { linear { duration 2s; } } }", "leave out any unit"},
       {"a { change { linear { duration x; } } }", "a vector where a scalar is needed"},
       {"a { change { linear { duration 1 / 0; } } }", "division by zero"},
       {"a { change { linear { duration -1; } } }", "duration cannot be -1"},
       {"a { change { linear { duration sinn(1); } } }", "did you mean \"sin"},
       {"a { change { linear { duration pow(1); } } }", "cannot take 1 argument"},
       {"a { change { linear { duration b.duration; } } }", "no block is named \"b\""},
       {"a { change { linear { duration prev.duration; } } }", "no segment comes before"},
       {"a { change { straight {} } }", "has no segment \"straight\""},
       {"a { mvoe { straight {} } }", "did you mean \"move\"?"},
       {"a { move { straight { startdir 0; } } }", "points somewhere"},
       {"a { front z; up -z; move { straight { startspeed 1; } } }", "two different ways"},
       {"a { move { straight {} } ", "never ends"},
       {"/* a", "comment never ends"},
       {"a { change { linear { duration \xe2\x88\x92"
        "1; } } }",
        "has no meaning here"}}));
  CAPTURE(text);
  CHECK_THROWS_WITH(solved(text), Contains(message));
}

TEST_CASE("Deep nesting and runaway strings are refused, and mere length is not", "[adl]") {
  CHECK(value_of(times(99, "(") + "1" + times(99, ")")).number() == 1);
  for (const char* opener : {"(", "-", "<", "abs(", "1?1:"})
    CHECK_THROWS_WITH(value_of(times(100'000, opener)), Contains("nested too deeply"));
  CHECK_THROWS_WITH(solved(times(100'000, "a{")), Contains("nested too deeply"));
  CHECK_THROWS_WITH(solved("#declare S = \"s\";" + times(64, "#declare S = concat(S, S);")),
                    Contains("too long"));
  CHECK_THROWS_WITH(solved("#declare S = \"" + times(4096, "s") + "\";" + times(20'000, "a S;")),
                    Contains("strings come to over 64 MB"));
  CHECK_THROWS_WITH(solved(times(101, "a") + "{}"), Contains("100 characters"));
  CHECK(change("linear { duration 1; endvalue " + times(10'000, "duration + ") + "0; }").at(1).x ==
        10'000);
}

}  // namespace
}  // namespace animac::test
