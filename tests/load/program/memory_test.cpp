#include <algorithm>
#include <catch2/catch.hpp>

#include "core/engine/processor.hpp"
#include "load/program/load.hpp"

namespace animac::test {
namespace {

using Catch::Contains;

// A wire 1 high and half as wide, on a part's bone, and a knob that moves the figure.
FileTexts flag_files() {
  return {{"stage/flag.toml", "use = [{ file = 'parts/pole.toml' }]"},
          {"stage/parts/pole.toml",
           "bone = [{ name = 'cloth', y = -0.5, length = 1, art = 'cloth.obj' }]"},
          {"stage/parts/cloth.obj", "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 0\nl 1 2 3 4 1\n"},
          {"/shipped/controllers/box.toml",
           "control = [{ cc = 20, target = 'navel.x', range = [0, 0.25], takeover = 'jump' }]"}};
}

std::shared_ptr<const LineArt> lines_of(const LoadedProgram& loaded) {
  return loaded.program.rig.artwork().back().lines;
}

TEST_CASE("A rig with a part, a map and artwork loads and plays from memory alone", "[resources]") {
  MemoryResources resources(flag_files());
  const LoadedProgram loaded = load_rig(
      resources, "stage/flag.toml",
      {.settings = {"camera.yaw=0", "camera.pitch=0", "camera.zoom=1", "camera.perspective=0"},
       .maps = {"box"}});
  CHECK(loaded.warnings.empty());
  Processor processor(loaded.program, {48000, parse_routing("x,y")});
  const auto x_range = [&] {
    std::vector<float> out(96000), x;
    processor.process(out);
    for (std::size_t i = out.size() - 4000; i < out.size(); i += 2) x.push_back(out[i]);
    return std::ranges::minmax(x);
  };
  const auto before = x_range();
  const float width = before.max - before.min;
  REQUIRE(width > 0.3F);
  REQUIRE(processor.schedule({0, MidiMessage{0xb0, 20, 127}}));
  const auto after = x_range();
  CHECK((after.min - before.min) / width == Approx(0.25 / 0.5).margin(0.02));
  CHECK(after.max - after.min == Approx(width).margin(0.01));
}

TEST_CASE("Artwork is shared within one Resources until its file changes", "[resources]") {
  MemoryResources resources(flag_files()), other(flag_files());
  const auto first = lines_of(load_rig(resources, "stage/flag.toml"));
  CHECK(lines_of(load_rig(resources, "stage/flag.toml")) == first);
  CHECK(lines_of(load_rig(other, "stage/flag.toml")) != first);
  resources.set("stage/parts/cloth.obj", "v 0 0 0\nv 3 0 0\nv 3 2 0\nv 0 2 0\nl 1 2 3 4 1\n");
  CHECK(lines_of(load_rig(resources, "stage/flag.toml")) != first);
}

TEST_CASE("Files laid over others replace or hide them", "[resources]") {
  MemoryResources under(flag_files());
  under.set("stage/flag.toml", "use = [");
  CHECK_THROWS_WITH(load_rig(under, "stage/flag.toml"), Contains("flag.toml:1:"));
  MemoryResources over({{"stage/flag.toml", flag_files().at("stage/flag.toml")}}, &under);
  CHECK(lines_of(load_rig(over, "stage/flag.toml")) != nullptr);
  over.set("stage/parts/cloth.obj", "");
  CHECK_THROWS_WITH(load_rig(over, "stage/flag.toml"), Contains("cloth.obj: cannot read"));
}

TEST_CASE("Memory alone refuses what needs a decoder, at the rig's line", "[resources]") {
  MemoryResources resources({{"a.toml", "\nbone = [{ name = 'a', length = 1, art = 'a.svg' }]"},
                             {"a.svg", "<svg><circle r='1'/></svg>"}});
  CHECK_THROWS_WITH(load_rig(resources, "a.toml"), Contains("a.toml:2:") && Contains("SVG"));
}

}  // namespace
}  // namespace animac::test
