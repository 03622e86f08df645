#include <bit>
#include <catch2/catch.hpp>
#include <deque>
#include <glm/geometric.hpp>
#include <random>

#include "core/base/maths.hpp"
#include "core/beam/beam_fixture.hpp"
#include "core/beam/instruction_sets.hpp"
#include "core/beam/occluders.hpp"
#include "core/beam/planner.hpp"
#include "core/beam/ring_shadows.hpp"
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

// A rig in view, with every bone as an occluder.
struct Stage {
  explicit Stage(Rig figure) : rig(std::move(figure)), scene(rig) {
    scene.set(rig.rest());
    scene.prepare_rays();
    scene.index();
    for (const Solid& solid : scene.solids())
      occluders.push_back({&solid, &shadows.emplace_back(solid, scene.lens()), {}, solid.cones});
  }

  DrawStyle style(bool can_blank) const { return {rig.rest(), {.length = 4000}, can_blank, false}; }

  Rig rig;
  ViewScene scene;
  std::deque<ShadowVolume> shadows;
  std::vector<Occluder> occluders;
};

float farthest_apart(const std::vector<float>& a, const std::vector<float>& b, std::size_t count) {
  float most = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const float apart = std::abs(a[i] - b[i]);
    if (!(apart <= most)) most = std::isnan(apart) ? 1e9F : apart;
  }
  return most;
}

// The part of a straight bone where a ring as wide as its widest reaches inside each plane.
Extent part_within(const ShadowVolume& shadow, const Solid& solid,
                   std::size_t planes = ShadowVolume::sides) {
  Extent part{-ShadowVolume::leeway, solid.length + ShadowVolume::leeway};
  for (std::size_t i = 0; i < planes; ++i) {
    const glm::vec3 outward(shadow.x[i], shadow.y[i], shadow.z[i]);
    const float rise = glm::dot(outward, solid.d);
    const float reach = solid.widest * (glm::length(glm::cross(outward, solid.d)) + 1e-3F);
    const float room = reach - glm::dot(outward, solid.start) - shadow.w[i];
    if (rise > 0) part.to = std::min(part.to, room / rise);
    if (rise < 0) part.from = std::max(part.from, room / rise);
    if (rise == 0 && room < 0) return {1, 0};
  }
  return part;
}

std::vector<Occluder> choose_scalar(const Solid& solid, const ShadowVolume& shadow,
                                    const Candidates& candidates) {
  std::vector<Occluder> chosen;
  for (const std::uint32_t bone : candidates.bones) {
    const Solid& other = candidates.solids[bone];
    const ShadowVolume* cast = &other == &solid ? candidates.own_shadow : &candidates.shadows[bone];
    if (cast == nullptr) continue;
    std::span<const Cone> cones = other.cones;
    if (!other.shaped && &other != &solid) {
      const Extent in_line = part_within(shadow, other, ShadowVolume::sides_through_eye);
      while (!cones.empty() && cones.front().to < in_line.from) cones = cones.subspan(1);
      while (!cones.empty() && cones.back().from > in_line.to)
        cones = cones.first(cones.size() - 1);
      if (in_line.empty() || cones.empty()) continue;
    }
    const Extent extent = solid.shaped ? Extent{0, solid.length} : part_within(*cast, solid);
    if (!extent.empty()) chosen.push_back({&other, cast, extent, cones});
  }
  return chosen;
}

}  // namespace

TEST_CASE("The vector tracer agrees with its scalar twin", "[beam]") {
  const unsigned seed = GENERATE(range(0U, 12U));
  CAPTURE(seed);
  const Rig rig =
      with(tumbled(seed),
           {{"beam.hide", seed % 3}, {"beam.scan", seed / 4}, {"beam.flyback", 0.1 * (seed % 2)}});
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
    for (unsigned seed = 1; seed < 4; ++seed) {
      // A negative zoom puts the eye behind, so that the rays diverge.
      Stage stage(seed == 3 ? with(tumbled(seed), {{"camera.zoom", -1}}) : tumbled(seed));
      const ViewScene& scene = stage.scene;
      std::vector<Occluder>& screens = stage.occluders;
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

TEST_CASE("The vector choice of occluders agrees with its scalar twin", "[beam]") {
  const auto is_same = [](const Occluder& a, const Occluder& b) {
    return a.solid == b.solid && a.shadow == b.shadow && a.cones.data() == b.cones.data() &&
           a.cones.size() == b.cones.size() && std::abs(a.extent.from - b.extent.from) < 1e-3F &&
           std::abs(a.extent.to - b.extent.to) < 1e-3F;
  };
  const ShadowVolume everywhere;
  on_every_instruction_set([&] {
    int offered = 0, kept = 0, trimmed = 0, differing = 0;
    for (unsigned seed = 0; seed < 6; ++seed) {
      Stage stage(with(tumbled(seed), {{"bone.head.length", 0.3 * (seed % 3)}}));
      const std::vector<ShadowVolume> shadows(stage.shadows.begin(), stage.shadows.end());
      const std::span<Solid> solids = stage.scene.solids();
      solids[seed + 2].shaped = true;
      std::mt19937 random(seed);
      for (std::size_t i = 0; i < solids.size(); ++i) {
        std::vector<std::uint32_t> bones(12 * i + seed);  // from none to over two batches
        for (std::uint32_t& bone : bones)
          bone = static_cast<std::uint32_t>(random() % solids.size());
        const Candidates candidates{bones, solids, shadows, i % 2 == 0 ? &everywhere : nullptr};
        std::vector<Occluder> wide(bones.size());
        const Choice choice = choose_occluders(solids[i], shadows[i], candidates, wide);
        wide.resize(choice.count);
        float thinnest = 1;
        for (const std::uint32_t bone : bones) {
          if (bone != i || candidates.own_shadow != nullptr)
            thinnest = std::min(thinnest, solids[bone].widest * solids[bone].scale);
        }
        CHECK(std::min(choice.thinnest, 1.0F) == thinnest);
        differing +=
            std::ranges::equal(wide, choose_scalar(solids[i], shadows[i], candidates), is_same) ? 0
                                                                                                : 1;
        offered += static_cast<int>(bones.size());
        kept += static_cast<int>(wide.size());
        for (const Occluder& each : wide)
          trimmed += each.cones.size() < each.solid->cones.size() ? 1 : 0;
      }
    }
    CHECK(kept < offered / 2);
    CHECK(trimmed > 100);
    CHECK(differing <= 1);  // a bone that grazes a plane may round either way
  });
}

TEST_CASE("Rings tile the outline, and face as their facets do", "[beam]") {
  on_every_instruction_set([&] {
    float worst = 0;
    for (unsigned seed = 0; seed < 4; ++seed) {
      const Stage stage(tumbled(seed));
      DrawStyle style = stage.style(seed < 2);
      style.between_lines = seed % 2 == 1;
      const float spacing = 0.011F;
      Rings rings(1000);
      const auto compare = [&](float a, float b) { worst = std::max(worst, std::abs(a - b)); };
      for (const Solid& solid : stage.scene.solids()) {
        rings.cut(solid, stage.scene.lens(), style, spacing);
        float from = 0;  // along the side
        for (std::size_t i = 0; i < rings.size() && from < solid.side_length - 1e-4F; ++i) {
          if (rings.row[i] < 0) continue;
          const float full = rings.row[i] == 0 && style.between_lines ? spacing / 2 : spacing;
          const float width = std::min(full, solid.side_length - from);
          float distance = from + width / 2;
          const Facet* facet = solid.side().data();
          for (; distance > facet->length; ++facet) distance -= facet->length;
          Facing facing = Facing::of_plain(*facet, solid, stage.scene.lens());
          if (!style.can_blank) facing = facing.trimmed_when_edge_on();
          compare(rings.width[i], width);
          compare(rings.along[i], facet->at(distance).along);
          compare(rings.radius[i], facet->at(distance).radius);
          compare(rings.half_arc[i], facing.half_arc);
          compare(rings.breadth[i], facing.breadth);
          from += width;
        }
        compare(from, solid.side_length);
      }
    }
    CHECK(worst < 2e-4F);
  });
}

TEST_CASE("The probes of rings agree with single rays", "[beam]") {
  on_every_instruction_set([&] {
    int hidden = 0;
    int differing = 0;
    for (unsigned seed = 0; seed < 4; ++seed) {
      Stage stage(with(tumbled(seed), {{"camera.zoom", 0.6 + 0.3 * seed}}));
      const Lens& lens = stage.scene.lens();
      Rings rings(1000);
      Probes probes;
      RingSight sight{};
      for (const Solid& solid : stage.scene.solids()) {
        for (Occluder& occluder : stage.occluders)
          occluder.extent = part_within(*occluder.shadow, solid);
        rings.cut(solid, lens, stage.style(true), 0.04F);
        for (std::size_t first = 0; first < rings.size(); first += sight.rings) {
          probe_rings(probes, rings, first, 100, solid, stage.occluders, lens, sight);
          for (std::size_t i = 0; i < sight.rings; ++i) {
            if ((sight.facing >> i & 1U) == 0) continue;
            const std::size_t ring = first + i;
            const bool is_clear = (sight.clear >> i & 1U) != 0;
            const float arc = 2 * rings.half_arc[ring];
            const float steps =
                2 + std::floor(std::min(100 * (arc * rings.radius[ring]), most_steps_round));
            const std::size_t count = static_cast<std::size_t>(steps) + 1;
            std::fill_n(probes.along.begin(), count, rings.along[ring]);
            std::fill_n(probes.radius.begin(), count, rings.radius[ring]);
            for (std::size_t n = 0; n < count; ++n)
              probes.angle[n] = rings.from[ring] + arc * static_cast<float>(n) / steps;
            probe_scalar(probes, count, solid, stage.occluders, lens);
            const std::uint64_t all = (std::uint64_t{1} << count) - 1;
            hidden += std::popcount(~probes.seen[0] & all);
            differing +=
                std::popcount((~probes.seen[0] ^ (is_clear ? 0 : sight.hidden_probes(i))) & all);
          }
        }
      }
    }
    CHECK(hidden > 2000);
    CHECK(differing <= 3);  // rays that graze a solid may round either way
  });
}

TEST_CASE("Shadows on rings begin and end where single rays say", "[beam]") {
  constexpr float density = 60;
  on_every_instruction_set([&] {
    int hidden = 0, wrong_probes = 0, edges = 0, rough_edges = 0, wrong_edges = 0;
    int repeats = 0, holes = 0;
    for (unsigned seed = 0; seed < 6; ++seed) {
      Stage stage(with(tumbled(seed), {{"camera.zoom", seed == 5 ? -1 : 0.6 + 0.3 * seed}}));
      const Lens& lens = stage.scene.lens();
      Rings rings(1000);
      BoundedVector<VisibleSpan> spans(1000);
      PacedYield yield;
      for (const Solid& solid : stage.scene.solids()) {
        for (Occluder& occluder : stage.occluders)
          occluder.extent = part_within(*occluder.shadow, solid);
        rings.cut(solid, lens, stage.style(true), seed == 0 ? 0.005F : 0.03F);
        spans.clear();
        subtract_shadows(rings, {solid, stage.occluders, ray_ends(lens), density}, spans, yield);

        std::vector<std::vector<Extent>> lines(rings.size());  // in angles
        for (const VisibleSpan& span : spans) {
          const float half_arc = rings.half_arc[span.arc];
          holes += lines[span.arc].empty() ? 0 : 1;
          lines[span.arc].push_back({half_arc * (2 * span.from - 1), half_arc * (2 * span.to - 1)});
          for (std::size_t i = span.arc + 1; i <= span.arc + span.repeats; ++i, ++repeats)
            lines[i].push_back({rings.from[i], rings.to[i]});
        }
        for (std::size_t i = 0; i < rings.size(); ++i) {
          const float half_arc = rings.half_arc[i];
          if (half_arc == 0) continue;
          const auto is_hidden = [&](float angle) {
            const glm::vec3 point = solid.point(rings.middle(i), angle);
            return std::ranges::any_of(stage.scene.solids(),
                                       [&](const Solid& by) { return meets(by, point, lens); });
          };
          const int steps = 2 + static_cast<int>(std::min(
                                    density * (2 * half_arc * rings.radius[i]), most_steps_round));
          const float step = 2 * half_arc / static_cast<float>(steps);
          for (int n = 0; n <= steps; ++n) {
            const float angle = std::min(static_cast<float>(n) * step - half_arc, half_arc);
            const bool is_drawn = std::ranges::any_of(lines[i], [&](const Extent& line) {
              return line.from - 1e-5F <= angle && angle <= line.to + 1e-5F;
            });
            hidden += is_drawn ? 0 : 1;
            wrong_probes += is_drawn == is_hidden(angle) ? 1 : 0;
          }
          for (const auto [from, to] : lines[i]) {
            if (to - from < step) continue;
            for (const auto& [end, outward] : {std::pair(from, -step), std::pair(to, step)}) {
              if (std::abs(end) == half_arc) continue;
              const auto is_within = [&, place = end, way = outward](float share) {
                return !is_hidden(place - share * way) && is_hidden(place + share * way);
              };
              ++edges;
              rough_edges += is_within(1.0F / 32) ? 0 : 1;
              wrong_edges += is_within(1.0F / 8) ? 0 : 1;
            }
          }
        }
      }
    }
    CHECK(hidden > 2000);
    CHECK(edges > 500);
    CHECK(repeats > 500);
    CHECK(holes > 20);
    CHECK(wrong_probes <= hidden / 500);  // a probe between two holes may be dropped
    CHECK(rough_edges <= edges / 20);
    CHECK(wrong_edges <= edges / 100);
  });
}

TEST_CASE("The vector painter agrees with its scalar twin", "[beam]") {
  on_every_instruction_set([&] {
    float worst = 0;
    int links = 0;
    std::size_t longest = 0;
    for (unsigned seed = 0; seed < 4; ++seed) {
      const Stage stage(with(tumbled(seed), {{"camera.zoom", 0.7}}));
      DrawStyle style = stage.style(seed < 2);
      style.evenness = static_cast<float>(seed % 2);
      const float spacing = seed == 0 ? 0.003F : 0.01F;
      Visibility visibility(stage.scene, 1000);
      visibility.build_shadow_volumes();
      Hatch hatch(1000);
      Rings rings(1000);
      Strokes strokes(1000);
      PatchPainter painter;
      const auto compare = [&](const SkinPatch& found, const Solid& solid) {
        const SkinPatch patch{rings, 0, found.end - found.first};
        for (std::size_t i = 0; i <= patch.end; ++i)
          rings.copy(i, found.rings, found.first + (style.tours() ? i % patch.end : i));
        strokes.clear();
        painter.paint(patch, solid, spacing, style, strokes);
        const std::vector<Stroke> plain = paint_scalar(patch, solid, spacing, style);
        if (strokes.size() != plain.size()) worst = 1;
        for (std::size_t i = 0; i < std::min(strokes.size(), plain.size()); ++i) {
          for (const float w : {-1.0F, -0.5F, 0.5F, 1.0F})
            worst = std::max(worst,
                             glm::distance(strokes[i].point(w, solid), plain[i].point(w, solid)));
          worst = std::max({worst, std::abs(strokes[i].area - plain[i].area) / spacing,
                            std::abs(strokes[i].min_samples - plain[i].min_samples) / 100});
          links += plain[i].area == 0 ? 1 : 0;
        }
        longest = std::max(longest, patch.end);
      };
      for (const Solid& solid : stage.scene.solids()) {
        hatch.cover(solid, stage.scene.lens(), visibility, style, spacing);
        hatch.for_each_patch([&](const SkinPatch& patch) { compare(patch, solid); });
      }
    }
    CHECK(links > 20);
    CHECK(longest > PatchPainter::Batch::most);
    CHECK(worst < 5e-4F);
  });
}

TEST_CASE("A loop goes out on every second ring, and back on the others", "[beam]") {
  constexpr std::size_t count = 37;
  Rings rings(count);
  for (std::size_t i = 0; i < count; ++i) rings.row[i] = rings.along[i] = static_cast<float>(i);
  on_every_instruction_set([&] {
    Rings loop(count);
    loop.copy_loop(rings, {.out = 0, .outs = 19, .back = 35, .backs = 18}, {});
    int wrong = 0;
    for (std::size_t n = 1; n < count; ++n) {
      const auto row = static_cast<float>(n < 19 ? 2 * n : 73 - 2 * n);
      const float passed = n < 19 ? row - 1 : row + 1;
      wrong += loop.row[n] == row && loop.edge_along[n] == passed ? 0 : 1;
    }
    CHECK(wrong == 0);
  });
}

TEST_CASE("A marched ray's result does not depend on the rays that are cast with it", "[beam]") {
  constexpr std::size_t count = 701;
  const Rig rig = shipped(GENERATE("face", "serpent")).rig;
  const FrameTiming timing{.length = 1000, .samples = 1000};
  Planner planner(rig, timing.samples, true);
  planner.plan(rig.rest(), DrawStyle(rig.rest(), timing, true, true), timing.length, {});
  const Solid& solid = planner.scene().solids()[0];
  const ShadowVolume everywhere;
  std::array<Occluder, 1> itself{{{&solid, &everywhere}}};

  std::mt19937 random(1);
  std::uniform_real_distribution<float> share;
  Probes together, alone;
  together.own_margin = alone.own_margin = 0.005F;
  for (std::size_t i = 0; i < count; ++i) {
    const Facet& facet = solid.side()[random() % solid.side().size()];
    const ProfilePoint place = facet.at(share(random) * facet.length);
    together.along[i] = place.along;
    together.radius[i] = place.radius;
    together.angle[i] = two_pi * share(random);
  }
  on_every_instruction_set([&] {
    probe(together, count, solid, itself, planner.scene().lens());
    std::size_t hidden = 0;
    int differing = 0;
    for (std::size_t i = 0; i < count; ++i) {
      for (const auto column : {&Probes::along, &Probes::radius, &Probes::angle})
        (alone.*column)[0] = (together.*column)[i];
      probe(alone, 1, solid, itself, planner.scene().lens());
      hidden += alone.is_seen(0) ? 0 : 1;
      differing += alone.is_seen(0) != together.is_seen(i) ? 1 : 0;
    }
    CHECK(hidden > count / 3);  // about half face away
    CHECK(hidden < 3 * count / 4);
    CHECK(differing <= 1);  // a ray that grazes it may round either way
  });
}

TEST_CASE("A gate gives the near side's share of the light, however quick the turn", "[beam]") {
  constexpr int steps = 360;
  float worst = 0;
  for (const float half_arc : {0.0F, 0.2F, 1.5F, 3.0F, pi}) {
    for (const float edge : {0.1F, 1.0F, 6.0F}) {
      Gate gate{1, half_arc};
      gate.set(0.5F, 1 / edge);
      float mean = 0;
      for (int i = 0; i < steps; ++i)
        mean += gate.level_at(two_pi * static_cast<float>(i) / steps) / steps;
      worst = std::max(worst, std::abs(mean - 0.5F * half_arc / pi));
      if (half_arc == 1.5F) CHECK(gate.level_at(1) > 20 * gate.level_at(1 + pi));
    }
  }
  CHECK(worst < 1e-3F);
}

TEST_CASE("Shadow volumes cull only rays that would have hit nothing", "[beam]") {
  int hidden = 0;
  int by_itself = 0;
  int differing = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Rig rig = with(tumbled(seed), {{"camera.zoom", 0.5}});
    ViewScene scene(rig);
    scene.set(rig.rest());
    scene.prepare_rays();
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
        const bool is_found = obstructed && visibility.visible_spans({&spot, 1}).empty();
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
