#include "core/scope/routing.hpp"

#include <catch2/catch.hpp>

#include "core/base/diagnostic.hpp"

using namespace animac;

TEST_CASE("A list of channels reads in order, in any letter case and spacing", "[routing]") {
  using enum Signal;
  CHECK(parse_routing(" X, y ,-,Z,x").outputs == std::vector{x, y, silence, z, x});
  CHECK(parse_routing("depth,red,green,blue,sound,sync").outputs ==
        std::vector{depth, red, green, blue, sound, sync});
}

TEST_CASE("Numbered channels count from 1, and the rest are silent", "[routing]") {
  using enum Signal;
  CHECK(parse_routing("z = 5, x=2,Y=3,x=1").outputs == std::vector{x, x, y, silence, z});
}

TEST_CASE("Only Z or a colour can blank the beam", "[routing]") {
  CHECK(parse_routing("x,y,z").can_blank());
  CHECK(parse_routing("x,y,green").can_blank());
  CHECK_FALSE(parse_routing("x,y,depth,sync").can_blank());
}

TEST_CASE("A routing is written as a person would write it", "[routing]") {
  const std::string text = GENERATE("x,y,-,z", "x=9,y=10,z=11", "x,y,-,-,-");
  CHECK(to_string(parse_routing(text)) == text);
}

TEST_CASE("An invalid list of channels says what is wrong", "[routing]") {
  const auto [text, words] = GENERATE(table<std::string, std::string>({
      {" ", "is empty"},
      {"x,,y", "empty entry"},
      {"x,y,snyc", "did you mean \"sync\"?"},
      {"x y z", "commas"},
      {"x=1,y", "no output number"},
      {"x=0", "from 1 to 256"},
      {"x=257", "from 1 to 256"},
      {"x=1.5", "not the number"},
      {"x=99999999999999999999", "not the number"},
      {"x=1,y=1", "output 1 is given both x and y"},
      {"-,-", "silent"},
  }));
  CHECK_THROWS_AS(parse_routing(text), UsageError);
  CHECK_THROWS_WITH(parse_routing(text), Catch::Contains(words));
}
