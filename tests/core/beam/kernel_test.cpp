#include <catch2/catch.hpp>
#include <deque>
#include <random>

#include "core/base/maths.hpp"
#include "core/beam/beam_fixture.hpp"
#include "core/beam/instruction_sets.hpp"
#include "core/beam/planner.hpp"
#include "core/beam/scalar_reference.hpp"

namespace animac::test {
namespace {

// The boxer in a random pose, from any side, and sometimes over the screen's edge.
Rig tumbled(unsigned seed) {
  std::mt19937 random(seed);
  const auto between = [&](double a, double b) {
    return std::uniform_real_distribution(a, b)(random);
  };
  Rig rig = with(shipped("boxer").rig, {{"camera.yaw", between(0, 360)},
                                        {"camera.pitch", between(-90, 90)},
                                        {"camera.zoom", between(0.5, 2)},
                                        {"camera.perspective", seed % 2 * between(0, 0.5)}});
  for (const char* angles : {"bone.*.theta", "bone.*.phi", "bone.*.twist"}) {
    for (const ParamId id : rig.params().match(angles)) rig.set_rest(id, between(-180, 180));
  }
  return rig;
}

float farthest_apart(const std::vector<float>& a, const std::vector<float>& b, std::size_t count) {
  float most = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const float apart = std::abs(a[i] - b[i]);
    if (!(apart <= most)) most = std::isnan(apart) ? 1e9F : apart;
  }
  return most;
}

}  // namespace

TEST_CASE("The vector tracer agrees with its scalar twin", "[beam]") {
  const unsigned seed = GENERATE(range(0U, 12U));
  CAPTURE(seed);
  const Rig rig =
      with(tumbled(seed), {{"beam.hide", seed % 3}, {"beam.flyback", 0.1 * (seed % 2)}});
  const FrameTiming timing{.length = 1837.5F, .first_sample = 0.3F, .samples = 1838};
  Planner planner(rig, timing.samples, seed % 4 != 3);
  const Drawing* drawing = planner.plan(
      rig.rest(), DrawStyle(rig.rest(), timing, seed % 4 != 3, false), timing.length, {});
  REQUIRE(drawing != nullptr);
  Samples plain(timing.samples);
  trace_scalar(*drawing, planner.scene().lens(), timing, plain);

  on_every_instruction_set([&] {
    Samples wide(timing.samples);
    Tracer(timing.samples).trace(*drawing, planner.scene().lens(), timing, wide);
    CHECK(farthest_apart(wide.x, plain.x, timing.samples) < 3e-4F);
    CHECK(farthest_apart(wide.y, plain.y, timing.samples) < 3e-4F);
    CHECK(farthest_apart(wide.depth, plain.depth, timing.samples) < 3e-4F);
    // Z falls from 1 to 0 in the last 0.008 of the screen, which magnifies an error in X or Y.
    CHECK(farthest_apart(wide.z, plain.z, timing.samples) < 1e-2F);
  });
}

TEST_CASE("The vector probe agrees with its scalar twin", "[beam]") {
  constexpr std::size_t count = 501;
  on_every_instruction_set([&] {
    int hidden = 0;
    int probed = 0;
    int differing = 0;
    for (unsigned seed = 0; seed < 3; ++seed) {
      const Rig rig = tumbled(seed);
      ViewScene scene(rig);
      scene.set(rig.rest());
      std::deque<ShadowVolume> shadows;
      std::vector<Occluder> screens;
      for (const Solid& solid : scene.solids())
        screens.push_back({&solid, &shadows.emplace_back(solid, scene.lens()), {}, solid.cones});

      std::mt19937 random(seed);
      std::uniform_real_distribution<float> share;
      for (const Solid& solid : scene.solids()) {
        Probes wide;
        for (std::size_t i = 0; i < count; ++i) {
          const Facet& facet = solid.facets[random() % solid.facets.size()];
          const ProfilePoint profile_point = facet.at(share(random) * facet.length);
          wide.along[i] = profile_point.along;
          wide.radius[i] = profile_point.radius;
          wide.angle[i] = 20 * share(random) - 10;
        }
        Probes plain = wide;
        probe(wide, count, solid, screens, scene.lens());
        probe_scalar(plain, count, solid, screens, scene.lens());
        for (std::size_t i = 0; i < count; ++i, ++probed) {
          hidden += plain.is_seen(i) ? 0 : 1;
          differing += plain.is_seen(i) != wide.is_seen(i) ? 1 : 0;
        }
      }
    }
    CHECK(hidden > probed / 3);
    CHECK(hidden < probed * 9 / 10);
    CHECK(differing <= probed / 2000);  // rays that graze a solid may round either way
  });
}

TEST_CASE("Shadow volumes cull only rays that would have hit nothing", "[beam]") {
  int hidden = 0;
  int by_itself = 0;
  int differing = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Rig rig = with(tumbled(seed), {{"camera.zoom", 0.5}});
    ViewScene scene(rig);
    scene.set(rig.rest());
    scene.index();
    Visibility visibility(scene, 8);
    visibility.build_shadow_volumes();
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> share;
    for (const Solid& solid : scene.solids()) {
      if (solid.clipped) continue;
      const bool obstructed =
          visibility.select_solid(solid, Hide::all, Visibility::SelfOcclusion::faced);
      for (int i = 0; i < 150; ++i) {
        const Facet& facet = solid.facets[random() % solid.facets.size()];
        const float half_arc = Facing::of_plain(facet, solid, scene.lens()).half_arc;
        if (half_arc == 0) continue;
        const ProfilePoint profile_point = facet.at(share(random) * facet.length);
        const float angle = half_arc * (2 * share(random) - 1);
        const auto hides = [&](const Solid& other) {
          return meets(other, solid.point(profile_point, angle), scene.lens());
        };
        const bool is_hidden = std::ranges::any_of(scene.solids(), hides);
        const Arc spot{profile_point, profile_point, angle, angle};
        const bool is_found =
            obstructed &&
            !visibility.occludable({profile_point.along, profile_point.along}).empty() &&
            visibility.visible_spans({&spot, 1}).empty();
        hidden += is_hidden ? 1 : 0;
        by_itself += hides(solid) ? 1 : 0;
        differing += is_found != is_hidden ? 1 : 0;
      }
    }
  }
  CHECK(hidden > 10000);
  CHECK(by_itself > 100);
  CHECK(differing <= 2);  // rays that graze a solid may round either way
}

}  // namespace animac::test
