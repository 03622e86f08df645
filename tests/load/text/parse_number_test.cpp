#include "load/text/parse_number.hpp"

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <random>

namespace animac {
namespace {

TEST_CASE("A printed number reads back exactly", "[text]") {
  std::mt19937 random(1);
  for (int i = 0; i < 1000; ++i) {
    const double number = std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(random), i - 500);
    REQUIRE(parse_number(fmt::format("{:+}", number)) == number);
  }
}

TEST_CASE("Only decimal numerals are numbers", "[text]") {
  for (const char* text : {"", "+", ".", "+-1", "inf", "-nan", "0x10", "1e", "1 2", "1e999"}) {
    CAPTURE(text);
    CHECK(!parse_number(text));
  }
  CHECK(parse_number(" 5.\t") == 5);
  CHECK(numbers_in("M.5.25-1e1+2em infinite") == std::vector{0.5, 0.25, -10.0, 2.0});
}

}  // namespace
}  // namespace animac
