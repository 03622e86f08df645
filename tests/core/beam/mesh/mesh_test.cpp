#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <glm/geometric.hpp>
#include <random>

#include "core/base/maths.hpp"
#include "core/beam/artwork_fixture.hpp"
#include "core/beam/instruction_sets.hpp"
#include "core/beam/mesh/bridges.hpp"
#include "core/beam/mesh/line_point.hpp"
#include "core/beam/mesh/posed_mesh.hpp"
#include "core/beam/mesh/thinner.hpp"
#include "core/beam/mesh/triangle_grid.hpp"
#include "core/beam/mesh/walk_order.hpp"
#include "core/beam/skin/surface_builder.hpp"
#include "core/rig/camera.hpp"
#include "core/rig/solid_mesh.hpp"
#include "load/import/solid/solid_mesh_builder.hpp"
#include "load/program/load.hpp"

namespace animac::test {
namespace {

using Place = std::function<glm::vec3(float, float)>;

// Each face has vertices of its own. `place` takes a share of the way along, and an angle round.
SkinnedMesh quads_of(int rings, int sides, const Place& place) {
  SkinnedMesh model;
  for (int n = 0; n < rings * sides; ++n) {
    const auto first = static_cast<std::uint32_t>(model.points.size());
    for (const auto& [up, round] : {std::pair(0, 0), {1, 0}, {1, 1}, {0, 1}}) {
      const int ring = n / sides + up, side = n % sides + round;
      model.points.push_back(place(static_cast<float>(ring) / static_cast<float>(rings),
                                   two_pi * static_cast<float>(side) / static_cast<float>(sides)));
    }
    model.triangles.push_back({first, first + 1, first + 2});
    model.triangles.push_back({first, first + 2, first + 3});
  }
  return model;
}

SkinnedMesh ball(int rings = 12) {
  return quads_of(rings, 2 * rings, [](float s, float a) {
    const float across = std::sin(pi * s);
    return 0.5F * glm::vec3(across * std::cos(a), -std::cos(pi * s), across * std::sin(a));
  });
}

// One line across the middle, with these faces if any.
Artwork art_of(const SkinnedMesh& model, const std::vector<LineArt::Bind>& binds = {}) {
  LineArt art{glm::vec3(1), {{{{-0.5F, 0, 0}, {0.5F, 0, 0}}, {2}, 1}}};
  art.binds = binds;
  art.solid = make_solid_mesh(model, binds);
  return {.lines = std::make_shared<LineArt>(art)};
}

// Of radius 0.6, in the middle of the screen.
Rig ball_rig(Settings settings, const SkinnedMesh& model = ball()) {
  settings.emplace_back("bone.a.r", 0);
  return pillar(settings, art_of(model));
}

Rig obj_rig(const std::string& obj, const std::string& more = "") {
  MemoryResources files(
      {{"a.obj", obj},
       {"b.obj", "v 1 0 0\n" + obj.substr(obj.find('\n') + 1)},
       {"a.toml", "[[bone]]\nname = 'a'\ny = -0.4\nlength = 0.8\nart = 'a.obj'\n" + more}});
  return load_rig(files, "a.toml").program.rig;
}

constexpr const char* cube_obj =
    "v 2 2 2\nv 0 2 2\nv 0 0 2\nv 2 0 2\nv 2 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\n"
    "f 1 2 3 4\nf 8 7 6 5\nf 5 6 2 1\nf 6 7 3 2\nf 7 8 4 3\nf 8 5 1 4\n";

float gap_to(const Trace& trace, glm::vec2 place) {
  float gap = 9;
  for (const BeamPoint& spot : trace) {
    if (spot.light > 0.05F) gap = std::min(gap, glm::distance({spot.x, spot.y}, place));
  }
  return gap;
}

float worst_gap_round(const Trace& trace, float radius) {
  float worst = 0;
  for (int i = 0; i < 60; ++i) {
    const float angle = two_pi * static_cast<float>(i) / 60;
    worst = std::max(worst, gap_to(trace, radius * glm::vec2(std::cos(angle), std::sin(angle))));
  }
  return worst;
}

TEST_CASE("A ball shows its whole outline and its near side, however its faces are written",
          "[mesh][slow]") {
  for (const int fault : {0, 1, 2}) {
    SkinnedMesh model = ball();
    for (std::size_t i = 0, count = model.triangles.size(); i < count; ++i) {
      auto& [a, b, c] = model.triangles[i];
      const std::uint32_t first = a;
      if (fault == 1 && i % 3 == 0) std::swap(b, c);
      // A back for each quad, cut along the other diagonal.
      if (fault == 2)
        model.triangles.push_back(
            {first + 3, first + (i % 2 == 0 ? 2 : 1), first + (i % 2 == 0 ? 1 : 0)});
    }
    const Rig rig = ball_rig({{"camera.yaw", 20}, {"camera.pitch", 35}}, model);
    for (const bool has_z : {true, false}) {
      CAPTURE(fault, has_z);
      const Trace trace = BeamFixture(rig, has_z ? 192000 : 48000, has_z).trace();
      const auto radius = [](const BeamPoint& p) { return std::hypot(p.x, p.y); };
      CHECK(worst_gap_round(trace, 0.6F) < 0.01F);
      CHECK(light(trace, [&](auto& p) { return p.depth < -0.1F || radius(p) > 0.615F; }) < 0.002);
      CHECK(light(trace, [&](auto& p) { return radius(p) < 0.5F; }) > 0.3);
    }
  }
}

TEST_CASE("With few samples the outline stays and the slices go", "[mesh][slow]") {
  for (const double samples : {24, 60, 150}) {
    CAPTURE(samples);
    const Trace trace = BeamFixture(ball_rig({}), 48 * samples, false).trace();
    CHECK(light(trace, [](auto& p) { return std::abs(std::hypot(p.x, p.y) - 0.6F) > 0.02F; }) == 0);
    CHECK(worst_gap_round(trace, 0.6F) < 0.03F);
  }
}

TEST_CASE("A cube shows nine edges, equally bright with no Z, and twelve if it is see-through",
          "[mesh]") {
  const Rig cube = with(obj_rig(cube_obj), {{"camera.yaw", -32}, {"camera.pitch", 22}});
  const auto edge_lights = [&](const Settings& settings) {
    const Trace trace = BeamFixture(with(cube, settings), 192000, false).trace();
    std::vector<double> lights;
    for (int edge = 0; edge < 12; ++edge) {
      glm::dvec3 middle(0), along(0);
      along[edge % 3] = 1;
      middle[(edge + 1) % 3] = edge / 3 % 2 == 0 ? 0.4 : -0.4;
      middle[(edge + 2) % 3] = edge / 6 == 0 ? 0.4 : -0.4;
      const Camera camera(cube.rest());
      const glm::dvec3 at = camera.to_view(middle), way = camera.to_view(along);
      const double lit = light(trace, [&](const BeamPoint& p) {
        const glm::dvec3 off = glm::dvec3(p.x, p.y, p.depth) - at;
        return glm::length(glm::cross(off, way)) < 0.02 && glm::length(off) < 0.3;
      });
      if (lit > 0.005) lights.push_back(lit / std::hypot(way.x, way.y));
    }
    return lights;
  };
  const std::vector<double> solid = edge_lights({{"shade.skin", 0}, {"shade.outline", 1}});
  REQUIRE(solid.size() == 9);
  CHECK(std::ranges::max(solid) < 1.1 * std::ranges::min(solid));
  CHECK(edge_lights({{"bone.a.mesh", 1}}).size() == 9);
  CHECK(edge_lights({{"bone.a.mesh", 2}}).size() == 12);
  CHECK(edge_lights({{"beam.hide", 2}}).size() == 12);
}

TEST_CASE("Meshes, bones and photographs hide everything, and lines and logos nothing", "[mesh]") {
  const auto photo = painted(Texture::Use::light, [](double, double) { return glm::dvec3(1); });
  const auto logo = painted(Texture::Use::light, [](double x, double y) {
    return glm::dvec3(std::hypot(x - 0.5, y - 0.5) < 0.3 ? 1 : 0);
  });
  const std::vector<Artwork> kinds{
      art_of(ball()), {}, {.raster = photo}, art_of({}), {.raster = logo}};
  for (std::size_t near = 0; near < kinds.size(); ++near) {
    for (std::size_t far = 0; far < 4; ++far) {
      CAPTURE(near, far);
      Rig rig = with(Rig({{"a"}, {"b"}}), {{"bone.a.y", -0.3},
                                           {"bone.a.length", 0.6},
                                           {"bone.a.z", 0.7},
                                           {"bone.a.r", near == 1 ? 0.3 : 0},
                                           {"bone.a.brightness", 0},
                                           {"bone.b.y", -0.6},
                                           {"bone.b.length", 1.2},
                                           {"bone.b.z", -0.3},
                                           {"bone.b.r", far == 1 ? 0.6 : 0},
                                           {"camera.perspective", 0.1}});
      rig.set_artwork(0, kinds[near]);
      rig.set_artwork(1, kinds[far]);
      const Trace trace = BeamFixture(rig, 96000).trace();
      const double behind = light(trace, [](auto& p) { return std::hypot(p.x, p.y) < 0.28F; });
      CHECK((near < 3 ? behind < 0.003 : behind > 0.05));
      CHECK(light(trace, [](auto& p) { return std::hypot(p.x, p.y) < 0.42F; }) > 0.02);
    }
  }
}

TEST_CASE("Each of a great many bones hides its part of a mesh", "[mesh]") {
  std::string fence;
  for (int i = 0; i < 300; ++i) {
    fence += fmt::format(
        "[[bone]]\nname = 'b{}'\nfrom = 'navel'\nx = {}\ny = -0.9\nz = 0.7\nlength = 1.8\n"
        "r = 0.01\nbrightness = 0\n",
        i, -0.002 * i);
  }
  const Trace trace = BeamFixture(obj_rig(cube_obj, fence), 48000).trace();
  CHECK(light(trace, [](auto& p) { return p.x < 0; }) < 0.002);
  CHECK(light(trace, [](auto& p) { return p.x > 0; }) > 0.1);
}

TEST_CASE("Bridges join separate lines where they are nearest", "[mesh]") {
  // Dashes in rows, which are farther apart than the dashes in each.
  constexpr int rows = 5, columns = 12;
  constexpr float gap = 0.04F, row_gap = 0.3F;
  PacedYield timer;
  LineGraph graph(1000, timer);
  graph.clear(0.005F);
  for (int n = 0; n < rows * columns; ++n) {
    const int place = n * 7 % (rows * columns), row = place / columns;
    std::array<LinePoint, 2> dash{};
    dash[0].at = {0.14F * static_cast<float>(place % columns) - 0.8F,
                  row_gap * static_cast<float>(row) - 0.6F, 0};
    dash[1].at = dash[0].at + glm::vec3(0.14F - gap, 0, 0);
    graph.add(dash, 0, 1, LineKind::contour);
  }
  Bridges(1000, timer).build(graph, {});

  DisjointSets parts(graph.nodes().size());
  float bridged = 0;
  for (const LineGraph::Edge& edge : graph.edges()) {
    CHECK(parts.unite(edge.nodes[0], edge.nodes[1]));
    if (edge.kind == LineKind::bridge) bridged += edge.length;
  }
  CHECK(graph.edges().size() + 1 == graph.nodes().size());
  CHECK(bridged == Approx(rows * (columns - 1) * gap + (rows - 1) * row_gap));
}

TEST_CASE("A flat mesh shows its edges, and a concave face hides only what it covers", "[mesh]") {
  const Trace trace =
      BeamFixture(
          obj_rig(
              "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nv 2 2 0\n"
              "f 1 2 3 4 5 6\n",
              "[[bone]]\nname = 'b'\nfrom = 'navel'\nx = 0.1\ny = -0.6\nz = -0.2\nlength = 1.2"))
          .trace();
  CHECK(gap_to(trace, {0, 0.2F}) < 0.005F);
  CHECK(gap_to(trace, {0.1F, 0.1F}) < 0.005F);
  CHECK(gap_to(trace, {0.1F, -0.2F}) > 0.18F);
}

TEST_CASE("A solid follows its blends and its weights", "[mesh]") {
  const Rig rig = obj_rig(cube_obj,
                          "weights = 'auto'\n[[bone]]\nname = 'b'\nfrom = 'navel'\nlength = 0.1\n"
                          "[[blend]]\nname = 'dent'\nbone = 'a'\nart = 'b.obj'");
  const auto top_corner = [&](const Settings& settings) {
    float most = -9;
    for (const BeamPoint& spot : lit_spots(with(rig, settings)))
      most = std::max(most, spot.x + spot.y + spot.depth);
    return most;
  };
  CHECK(top_corner({}) == Approx(1.2).margin(0.02));
  CHECK(top_corner({{"bone.b.x", 0.3}}) == Approx(1.5).margin(0.02));
  CHECK(top_corner({{"blend.dent.weight", -0.1}}) == Approx(1.2 + 0.1 * 5 * 0.4).margin(0.02));
}

TEST_CASE("A large limb is simplified but keeps its elbow, and is sliced across its bones",
          "[mesh][slow]") {
  SkinnedMesh arm = quads_of(400, 24, [](float s, float a) {
    return glm::vec3(s - 0.5F, 0.1F * std::cos(a), 0.1F * std::sin(a));
  });
  for (const glm::vec3& point : arm.points) {
    const float share = smoothstep(0.5F + point.x / 0.2F);
    arm.skin_weights.push_back({{0, 1}, {1 - share, share}});
  }
  const glm::mat4x3 along_x({0, 1, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, 0});
  const std::vector<LineArt::Bind> binds{{0, along_x, 1}, {1, along_x, 1}};
  const auto solid = make_solid_mesh(arm, binds);
  CHECK(solid->triangle_count() <= 10000);
  float worst = 0;
  for (std::size_t i = 0; i < solid->points.size(); ++i)
    worst = std::max(worst, std::abs(solid->heights[i] - solid->heights[0] - solid->points[i].x +
                                     solid->points[0].x));
  CHECK(worst < 0.002F);
  const SolidMesh* coarse = solid.get();
  while (coarse->triangle_count() > 1000 && coarse->coarser) coarse = coarse->coarser.get();
  CHECK(std::ranges::count_if(coarse->points, [](auto& p) { return std::abs(p.x) < 0.11F; }) > 48);
}

TEST_CASE("Light, colour and sound act on a mesh as they do on a bone", "[mesh][slow]") {
  const Trace lit =
      BeamFixture(ball_rig({{"shade.light", 1}, {"shade.theta", 0}, {"shade.phi", 90}})).trace();
  CHECK(light_near(lit, 0.4, 0) > 10 * light_near(lit, -0.4, 0));
  const double full = light(BeamFixture(ball_rig({})).trace());
  CHECK(light(BeamFixture(ball_rig({{"bone.a.brightness", 0.5}})).trace()) ==
        Approx(full / 2).epsilon(0.02));
  CHECK(light(BeamFixture(ball_rig({{"shade.skin", 0.5}})).trace()) ==
        Approx(full / 2).epsilon(0.02));
  BeamFixture red(ball_rig({{"bone.a.green", 0.25}}), 48000, true, true);
  CHECK(red.samples(red.rig.rest()).green[500] == Approx(0.25));

  BeamFixture driven(obj_rig(cube_obj, "[[modulator]]\ntarget = 'bone.a.r'\ndepth = 0.2"), 48000);
  const std::vector<float> sound(1000, 1);
  const std::array sounds{sound.data()};
  const Samples& swollen = driven.samples(driven.rig.rest(), {}, {.sounds = sounds});
  CHECK(std::ranges::max(swollen.x) == Approx(0.4 + 0.2 * std::sqrt(0.5)).margin(0.01));
}

TEST_CASE("As a ring turns, its picture and the order of its lines change only a little",
          "[mesh]") {
  const Rig rig = ball_rig({{"camera.pitch", 25}}, quads_of(32, 12, [](float s, float a) {
                             const float reach = 0.35F + 0.15F * std::cos(a);
                             return glm::vec3(reach * std::cos(two_pi * s),
                                              reach * std::sin(two_pi * s), 0.15F * std::sin(a));
                           }));
  BeamFixture fixture(rig, 48000, false);
  Values values = rig.rest();
  double most_change = 0;
  double moved = 0;
  constexpr int frames = 40;
  for (int frame = 0; frame < frames; ++frame) {
    values[param_id("camera.yaw")] = 3 + 2 * static_cast<float>(frame);
    const Trace before = fixture.trace(values);
    values[param_id("camera.yaw")] += 0.1F;
    const Trace after = fixture.trace(values);
    most_change = std::max(most_change, Glow(before).distance(Glow(after)));
    for (std::size_t i = 0; i < before.size(); ++i)
      moved += std::hypot(before[i].x - after[i].x, before[i].y - after[i].y) /
               static_cast<double>(before.size());
  }
  CHECK(most_change < 0.1);
  CHECK(moved / frames < 0.04);
}

TEST_CASE("With Z, a knobbly shape keeps its lines at their times in the frame as it turns",
          "[mesh]") {
  const Rig rig =
      ball_rig({{"camera.pitch", 20}}, quads_of(16, 30, [](float s, float a) {
                 const float reach =
                     0.33F + 0.17F * std::sin(pi * s) * std::cos(5 * a) * std::cos(4 * pi * s);
                 return reach * glm::vec3(std::sin(pi * s) * std::cos(a), -std::cos(pi * s),
                                          std::sin(pi * s) * std::sin(a));
               }));
  constexpr std::size_t size = 4000;
  BeamFixture fixture(rig, 192000);
  Values values = rig.rest();
  Samples before = fixture.samples(values);
  int late = 0, all = 0;
  for (int frame = 0; frame < 24; ++frame) {
    values[param_id("camera.yaw")] += 0.625F;
    const Samples& now = fixture.samples(values);
    for (std::size_t i = 0; i < size; i += size / 100) {
      if (now.z[i] < 0.2F) continue;
      bool is_on_time = false;
      for (std::size_t j = i + size - size / 10; j < i + size + size / 10 && !is_on_time; ++j)
        is_on_time =
            std::hypot(now.x[i] - before.x[j % size], now.y[i] - before.y[j % size]) < 0.02F;
      late += is_on_time ? 0 : 1;
      ++all;
    }
    before = now;
  }
  CHECK(all > 1500);
  CHECK(late < all / 100);
}

TEST_CASE("A walk is rearranged to draw low keys first, and still takes each line once", "[mesh]") {
  // Six paths between two nodes, so any order is a walk. Even ways go from node 0.
  std::array keys{0.F, 1.F, 2.F, 3.F, 4.F, 5.F};
  WalkOrder order(keys.size(), 2);
  int wrong = 0;
  do {
    std::vector<WalkOrder::Leg> legs;
    legs.reserve(keys.size());
    for (std::uint32_t i = 0; i < keys.size(); ++i)
      legs.push_back({2 * static_cast<std::uint32_t>(keys[i]) + i % 2, i % 2, 1 - i % 2,
                      KeySums::level(1.0F / 6, keys[i])});
    PacedYield timer;
    order.improve(legs, timer);
    for (std::uint32_t i = 0; i < keys.size(); ++i)
      wrong += legs[i].way == 2 * i + i % 2 && legs[i].from == i % 2 ? 0 : 1;
  } while (std::ranges::next_permutation(keys).found);
  CHECK(wrong == 0);
}

void check_grid(std::size_t count, float size) {
  std::mt19937 random(2);
  std::uniform_real_distribution<float> share(-1, 1);
  const auto any = [&] { return glm::vec3{share(random), share(random), share(random)}; };
  std::vector<std::array<glm::vec3, 3>> triangles(count);
  TriangleGrid grid(packs_for(count));
  grid.start({});
  grid.clear();
  for (auto& [a, b, c] : triangles) {
    a = any();
    b = a + size * any();
    c = a + size * any();
    grid.add(a, b, c, 0);
  }
  grid.finish();
  int hidden = 0, wrong = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const glm::vec3 point = 0.9F * any(), way = 0.04F * any();
    const bool is_hidden = std::ranges::any_of(triangles, [&](const auto& corners) {
      const glm::vec3 u = corners[1] - corners[0], v = corners[2] - corners[0],
                      at = point - corners[0];
      const float s = cross_2d(at, v) / cross_2d(u, v), t = cross_2d(u, at) / cross_2d(u, v);
      return s > 0 && t > 0 && s + t < 1 && s * u.z + t * v.z > at.z;
    });
    Intervals seen(0);
    grid.cut_hidden(point - way, point + way, 0, {}, seen);
    const bool shows =
        std::ranges::any_of(seen, [](auto& part) { return part.from < 0.5F && part.to > 0.5F; });
    hidden += is_hidden ? 1 : 0;
    wrong += shows == is_hidden || grid.hides(point, 0, {}) != is_hidden ? 1 : 0;
  }
  CHECK(hidden > 40);
  CHECK(wrong == 0);
}

TEST_CASE("A grid hides just what its triangles do, one by one", "[mesh]") {
  on_every_instruction_set([] { check_grid(403, 0.2F); });
}

TEST_CASE("A grid does so with more packs than one search takes", "[mesh][slow]") {
  check_grid(33'000, 0.03F);
}

TEST_CASE("A mesh that is posed in packs agrees with its scalar twin", "[mesh]") {
  SkinnedMesh model = ball(7);
  for (const glm::vec3& point : model.points)
    model.skin_weights.push_back({{0, 1}, {0.5F + point.y, 0.5F - point.y}});
  const glm::mat4x3 as_is(1), mirrored(glm::mat3(-1));
  const std::array arts{art_of(ball(7)), art_of(model, {{0, as_is, 1}, {1, as_is, 1}}),
                        art_of(model, {{0, mirrored, 1}, {1, mirrored, 1}})};
  for (int trial = 0; trial < 4; ++trial) {
    CAPTURE(trial);
    Rig rig = with(Rig({{"a"}, {"b"}}), {{"bone.a.length", 0.8},
                                         {"bone.a.bend_phi", trial == 3 ? 50 : 0},
                                         {"bone.b.length", 1},
                                         {"bone.b.phi", 30},
                                         {"bone.b.y", -0.8},
                                         {"camera.yaw", 40},
                                         {"camera.perspective", 0.2}});
    rig.set_artwork(0, arts[trial % 3]);
    ViewScene scene(rig);
    scene.set(rig.rest());
    SurfaceBuilder surfaces(rig, scene.profiles());
    surfaces.shape(rig.rest(), scene);
    const ArtLayout layout(rig, 0, surfaces.sheets()[0].length);
    const Deformer deformer(rig, 0, layout, rig.rest(), scene);
    const SheetPlacement placement(surfaces.sheets()[0], scene);
    const SolidMesh& mesh = *arts[trial % 3].lines->solid;
    std::vector<glm::vec3> points(mesh.points.size()), normals(mesh.normals.size());
    for (std::size_t i = 0; i < points.size(); ++i)
      points[i] = placement(deformer.mark(
          mesh.points[i], mesh.skin_weights.empty() ? nullptr : &mesh.skin_weights[i]));
    CHECK(mesh.find_normals(points, normals) == (trial == 2));

    on_every_instruction_set([&] {
      PosedMesh posed(mesh);
      posed.set(deformer, placement, Hide::all, {});
      int wrong = 0;
      for (SolidMesh::Index i = 0; i < mesh.corners.size(); ++i) {
        const glm::vec3 point = points[mesh.start_of(i)], normal = normals[mesh.corners[i].normal];
        const glm::vec3 seen(scene.lens().project(point), point.z);
        const bool agrees =
            glm::distance(posed.point(mesh.start_of(i)), point) < 1e-5F &&
            glm::distance(posed.normal(i), normal) < 1e-3F &&
            std::abs(posed.facing(i) - glm::dot(normal, scene.lens().toward_eye(point))) < 5e-3F &&
            glm::distance(glm::clamp(seen, posed.box().low, posed.box().high), seen) < 1e-5F;
        wrong += agrees ? 0 : 1;
      }
      CHECK(wrong == 0);
    });
  }
}

TEST_CASE("A thinned line keeps its corners, and strays no further than it may", "[mesh]") {
  // A quarter circle, and then a straight line at right angles to it.
  const auto point = [](std::size_t i) {
    const float along = static_cast<float>(i) / 200;
    return i <= 200 ? 0.3F * glm::vec2(std::cos(pi / 2 * along), std::sin(pi / 2 * along))
                    : glm::vec2(0, 0.3F * along);
  };
  PacedYield timer;
  Thinner thinner(401, timer);
  const auto kept = thinner.thin(401, point, 5e-4F, 0.1F);
  float worst = 0;
  for (std::size_t step = 1; step < kept.size(); ++step) {
    const glm::vec2 from = point(kept[step - 1]), way = glm::normalize(point(kept[step]) - from);
    for (std::size_t i = kept[step - 1]; i < kept[step]; ++i)
      worst = std::max(worst, std::abs(cross_2d(way, point(i) - from)));
  }
  CHECK(worst < 5e-4F);
  CHECK(kept.back() == 400);
  CHECK(kept.size() < 24);  // chords within that error need 14 steps, and the line 3
}

TEST_CASE("A mesh is drawn the same, whatever was drawn before it", "[mesh]") {
  const Rig rig = ball_rig({{"camera.pitch", 35}, {"shade.light", 0.5}}, ball(7));
  Values turned = rig.rest();
  turned[param_id("camera.yaw")] = 1;
  const auto drawn_after = [&](const Values* earlier) {
    Beam beam(rig, 48000, true);
    if (earlier != nullptr) beam.draw(*earlier, {.length = 150, .samples = 150});
    beam.draw(rig.rest(), {.length = 1000, .samples = 1000});
    return std::vector(beam.samples().x.begin(), beam.samples().x.begin() + 1000);
  };
  const std::vector<float> alone = drawn_after(nullptr);
  CHECK((drawn_after(&rig.rest()) == alone && drawn_after(&turned) == alone));
}

TEST_CASE("Any heap of triangles, from any camera, gives samples on the screen", "[mesh]") {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> share(-0.5F, 0.5F);
  int lit_frames = 0;
  for (int trial = 0; trial < 24; ++trial) {
    SkinnedMesh heap;
    for (int i = 0; i < 4 + trial * trial / 4; ++i)
      heap.points.emplace_back(share(random), share(random), share(random));
    heap.points[0].x = trial % 5 == 0 ? NAN : 0;
    const auto any = [&] { return static_cast<std::uint32_t>(random() % heap.points.size()); };
    for (int i = 0; i < 6 + 4 * trial; ++i) heap.triangles.push_back({any(), any(), any()});
    heap.wires.push_back({any(), any()});
    const Rig rig = ball_rig({{"camera.yaw", 720 * share(random)},
                              {"camera.zoom", trial % 4 == 0 ? -30 : 1},
                              {"camera.perspective", trial % 3 * 1.5},
                              {"bone.a.backdrop", trial % 7 == 0},
                              {"bone.a.bend_phi", trial % 2 * 60},
                              {"beam.hide", trial / 8}},
                             heap);
    BeamFixture fixture(rig, 48000, trial % 4 < 2);
    const Samples& drawn = fixture.samples(rig.rest());
    const auto is_safe = [](float value) { return std::abs(value) <= 1; };
    CHECK((std::ranges::all_of(std::span(drawn.x).first(1000), is_safe) &&
           std::ranges::all_of(std::span(drawn.y).first(1000), is_safe)));
    lit_frames += std::ranges::max(drawn.z) > 0 ? 1 : 0;
  }
  CHECK(lit_frames > 18);
}

}  // namespace
}  // namespace animac::test
