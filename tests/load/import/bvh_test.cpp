#include "load/import/bvh_file.hpp"
#include "load/import/reading.hpp"

namespace animac::test {
namespace {

TEST_CASE("A joint keeps its name in UTF-16, with or without a byte order mark", "[bvh]") {
  const std::u16string text =
      u"HIERARCHY ROOT Köpfe {\nCHANNELS 1 Xrotation }\nMOTION Frames: 1 Frame Time: 1\n5\n";
  for (const std::u16string& saved : {text, u'\ufeff' + text}) {
    std::string bytes;
    for (const char16_t unit : saved)
      bytes += {static_cast<char>(unit), static_cast<char>(unit >> 8U)};
    std::vector<Diagnostic> warnings;
    CHECK(parse_bvh(bytes, "a.bvh", warnings).joints.at(0).name == "Köpfe");
  }
}

TEST_CASE("No-break spaces in a pasted capture get their own error", "[bvh]") {
  std::vector<Diagnostic> warnings;
  CHECK_THROWS_WITH(parse_bvh("HIERARCHY ROOT a {\nOFFSET\u00a00 0 0", "a.bvh", warnings),
                    Catch::StartsWith("a.bvh:2:1: there is a no-break space"));
}

}  // namespace
}  // namespace animac::test
