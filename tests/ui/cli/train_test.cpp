#include <catch2/catch.hpp>

#include "load/training/walking_clip.hpp"
#include "support/process.hpp"

namespace animac::test {
namespace {

TEST_CASE("train writes a network that a rig can use, and replaces none unasked", "[train]") {
  const TempDir folder;
  folder.write("a.bvh", Walk{}.bvh());
  folder.write("b.bvh", Walk{.speed = 0.8}.bvh());
  folder.write("c.bvh", "HIERARCHY");
  const std::string network = folder / "walk.pfnn";
  std::vector<std::string> words{"train", folder.path().string(), "-o",
                                 network, "--steps=20",           "--hold-out=2"};
  const ProcessResult first = run_animac(words);
  REQUIRE(first.status == 0);
  CHECK_THAT(first.err, Catch::Contains("skipped") && Catch::Contains("c.bvh"));
  CHECK_THAT(first.out,
             Catch::Contains("Learned from 1 clip") && Catch::Contains("Held out b.bvh"));
  CHECK_THAT(run_animac({"check", network}).out, Catch::Contains("ok, a network"));
  const std::string rig = folder.write(
      "r.toml", "use = [{ file = 'dancer' }]\nsteer = [{ network = 'walk.pfnn', speed = 1 }]");
  const std::string tape = folder / "t.wav";
  REQUIRE(run_animac({"render", rig, "--seconds=0.5", "--record", tape}).status == 0);
  const std::string live = run_animac({"pose", rig, "--time=0.4"}).out;

  const std::string bytes = read_file(network);
  words.emplace_back("--seed=2");
  CHECK_THAT(run_animac(words).err, Catch::Contains("already exists"));
  CHECK((read_file(network) == bytes));
  words.emplace_back("--overwrite");
  CHECK(run_animac(words).status == 0);
  CHECK((read_file(network) != bytes));

  // A tape holds the motion, and so plays without it.
  std::filesystem::remove(network);
  CHECK(run_animac({"pose", "--tape", tape, "--time=0.4"}).out == live);
}

}  // namespace
}  // namespace animac::test
