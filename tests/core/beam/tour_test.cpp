// The tour's searches and the retimer, held to brute force.

#include "core/beam/tour/tour.hpp"

#include <catch2/catch.hpp>
#include <glm/geometric.hpp>
#include <numeric>
#include <random>

#include "core/beam/beam_fixture.hpp"
#include "core/beam/instruction_sets.hpp"
#include "core/beam/probe.hpp"
#include "core/beam/sparse_rays.hpp"
#include "core/beam/speed/line_times.hpp"
#include "core/beam/speed/retimer.hpp"

namespace animac::test {
namespace {

using Costs = std::vector<std::vector<float>>;

class Dice {
 public:
  float operator()(float low, float high) {
    return mix(low, high, static_cast<float>(random_() % 10000) / 10000);
  }
  glm::vec3 point(float reach) {
    return {(*this)(-reach, reach), (*this)(-reach, reach), (*this)(-reach, reach)};
  }

 private:
  std::mt19937 random_{1};
};

float square_of(const glm::vec3& way) { return glm::dot(way, way); }

double prims_total(const Costs& costs) {
  std::vector<float> least = costs[0];
  std::vector<std::size_t> left(costs.size() - 1);
  std::iota(left.begin(), left.end(), 1);
  double total = 0;
  while (!left.empty()) {
    const std::size_t next = std::ranges::min(left, {}, [&](std::size_t i) { return least[i]; });
    total += least[next];
    std::erase(left, next);
    for (const std::size_t i : left) least[i] = std::min(least[i], costs[next][i]);
  }
  return total;
}

// They start at random in a cube about `middle`, on a bone whose axes are those of view space.
std::vector<Stroke> strokes_about(const glm::vec3& middle, std::size_t count, Dice& dice) {
  std::vector<Stroke> strokes(count);
  for (Stroke& stroke : strokes) {
    const glm::vec3 start = middle + dice.point(0.2F);
    stroke = {Cubic::eased(start.y, 0), Cubic::line(std::hypot(start.x, start.z), 0),
              Cubic::through(std::atan2(start.z, start.x), 1, 2, 0.5F)};
  }
  return strokes;
}

}  // namespace

TEST_CASE("The search for a step between two loops finds the cheapest of all", "[beam]") {
  const Solid bone{.u = {1, 0, 0}, .d = {0, 1, 0}, .v = {0, 0, 1}, .length = 1};
  const Lens lens{0.2F, {0.1F, 0}};
  on_every_instruction_set([&] {
    Dice dice;
    PacedYield timer;
    tour::Stops stops(400, timer);
    for (const std::size_t count : {1U, 3U, 8U, 17U, 60U, 300U}) {
      CAPTURE(count);
      const std::vector<Stroke> strokes = strokes_about(dice.point(0.3F), count, dice);
      stops.clear();
      const tour::StopRun exits = stops.add(strokes, bone, lens, 0);
      const tour::StopRun entries =
          stops.add(strokes_about(dice.point(0.3F), 21, dice), bone, lens, 1);
      const glm::vec3 last = strokes.back().point(-1, bone);
      CHECK(glm::distance(stops.place(exits.end - 1),
                          {lens.project(last), tour::depth_weight * last.z}) < 1e-4F);

      for (const float depth_scale : {1.0F, 0.2F}) {
        const auto cost = [&](tour::Index exit, tour::Index entry) {
          return square_of((stops.place(exit) - stops.place(entry)) *
                           glm::vec3(1, 1, depth_scale)) +
                 stops.own_cost(exit) + stops.own_cost(entry);
        };
        float least = tour::endless;
        for (tour::Index exit = exits.first; exit < exits.end; ++exit) {
          for (tour::Index entry = entries.first; entry < entries.end; ++entry)
            least = std::min(least, cost(exit, entry));
        }
        CHECK(!stops.cheapest(exits, entries, 0.99F * least, depth_scale).exists());
        for (const float limit : {1.01F * least, tour::endless}) {
          const tour::Step step = stops.cheapest(exits, entries, limit, depth_scale);
          REQUIRE(
              (step.exit < exits.end && step.entry >= entries.first && step.entry < entries.end));
          CHECK(cost(step.exit, step.entry) == Approx(least));
        }
      }
    }
  });
}

TEST_CASE("A tree grown from lower bounds is as cheap as Prim's, and costs few pairs", "[beam]") {
  const auto count = GENERATE(1U, 2U, 9U, 70U);
  Dice dice;
  Costs costs(count, std::vector<float>(count));
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b < a; ++b) costs[a][b] = costs[b][a] = dice(0.01F, 1);
  }
  on_every_instruction_set([&] {
    tour::PairTree tree(count);
    tree.start(count);
    for (tour::Index a = 0; a < count; ++a)
      std::ranges::transform(costs[a], tree.bounds_from(a).begin(), [](float c) { return c / 2; });
    double total = 0;
    unsigned costed = 0;
    for (tree.join(0); !tree.is_whole() && costed < 4 * count;) {
      const auto [inside, outside, bound] = tree.cheapest();
      if (bound < costs[inside][outside]) {
        tree.raise({inside, outside, costs[inside][outside]});
        ++costed;
      } else {
        tree.join(outside);
        total += bound;
      }
    }
    CHECK(tree.is_whole());
    CHECK(total == Approx(prims_total(costs)));
  });
}

TEST_CASE("A tree grown on points and offers is as cheap as Prim's", "[beam]") {
  const auto count = GENERATE(1U, 2U, 5U, 250U);
  Dice dice;
  std::vector<tour::PointBoxes::Point> points;
  for (tour::Index item = 0; item < count; ++item) {
    const glm::vec3 middle = dice.point(0.4F) + glm::vec3(item % 2 * 3, 0, 0);
    for (tour::Index i = 0; i <= item % 4; ++i)
      points.push_back({middle + dice.point(0.1F), item, 0});
  }
  Costs costs(count, std::vector<float>(count, tour::endless));
  for (const auto& a : points) {
    for (const auto& b : points)
      costs[a.item][b.item] = std::min(costs[a.item][b.item], square_of(a.place - b.place));
  }
  for (tour::Index i = 6; i < count; i += 6) costs[i][i - 2] = costs[i - 2][i] /= 10;

  on_every_instruction_set([&] {
    PacedYield timer;
    tour::PointTree tree(points.size(), count, timer);
    tree.start(count);
    for (const auto& point : points) tree.add(point);
    for (tour::Index i = 6; i < count; i += 6) tree.offer({{costs[i][i - 2], 0, 0}, i, i - 2});
    const std::span<const tour::Step> steps = tree.grow({});
    CHECK(steps.size() == count - 1);
    double total = 0;
    for (const tour::Step& step : steps) total += step.cost;
    CHECK(total == Approx(prims_total(costs)).margin(tour::PointTree::negligible));
  });
}

TEST_CASE("Steps over skin are still the cheapest when no more long ones can be checked",
          "[beam]") {
  std::vector<Bone> tables(1);
  tables[0].name = "post";
  const Rig rig =
      with(Rig(tables), {{"bone.*.length", 0.2}, {"bone.*.r", 0.04}, {"bone.*.y", -0.1}});
  ViewScene scene(rig);
  scene.set(rig.rest());
  scene.index();
  const PartOrder order(rig, scene, 1);

  // Two heaps have 400 long steps between them, over the background. The last loop's box is beside
  // the first heap, but its stops are far from it in depth, and the loop before lies half way.
  constexpr float deep = 0.3F / tour::depth_weight;
  std::vector<std::vector<glm::vec3>> places(20, {glm::vec3(0)});
  places.resize(40, {glm::vec3(0.12F, 0, 0)});
  places.push_back({glm::vec3(0.015F, 0, deep / 2)});
  places.push_back({glm::vec3(0.03F, 0, deep), glm::vec3(0.03F, 0, -deep)});

  const std::vector<Solid> solids(places.size(),
                                  {.u = {1, 0, 0}, .d = {0, 1, 0}, .v = {0, 0, 1}, .length = 1});
  PacedYield timer;
  tour::Stops stops(100, timer);
  std::vector<tour::Loop> loops(places.size());
  for (tour::Index i = 0; i < loops.size(); ++i) {
    std::vector<Stroke> strokes(places[i].size());
    std::ranges::transform(places[i], strokes.begin(), [](const glm::vec3& at) {
      return Stroke{{at.y}, {std::hypot(at.x, at.z)}, {std::atan2(at.z, at.x)}};
    });
    const tour::StopRun run = stops.add(strokes, solids[i], scene.lens(), i);
    loops[i] = {&solids[i], StrokeKind::wire, run.first, run.end, run, 0, 0};
  }

  tour::FigureLinker linker(scene, order, stops, timer, loops.size());
  const std::span<const tour::Step> steps = linker.link(loops);
  CHECK(steps.size() + 1 == loops.size());
  float deepest = 0;  // of the short steps
  for (const tour::Step& step : steps) {
    const glm::vec3 way = glm::abs(stops.place(step.entry) - stops.place(step.exit));
    if (way.x < 0.05F) deepest = std::max(deepest, way.z);
  }
  CHECK(deepest == Approx(0.15).epsilon(0.01));
}

TEST_CASE("A tour draws every stroke once, however many loops there are", "[beam]") {
  const auto bones = GENERATE(std::size_t{1}, std::size_t{40}, std::size_t{170});
  const auto loops_on_bone = GENERATE(1, 12);
  const auto spread = GENERATE(0.0F, 0.5F);
  CAPTURE(bones, loops_on_bone, spread);
  std::vector<Bone> tables(bones);
  for (std::size_t i = 0; i < bones; ++i) {
    tables[i].name = "b" + std::to_string(i);
    tables[i].parent = i % 5 == 0 ? navel : static_cast<int>(i - 1);
  }
  Rig rig = with(Rig(tables), {{"bone.*.length", 0.02}, {"bone.*.r", 0.03}});
  for (std::size_t i = 0; i < bones; i += 2)
    rig.set_rest(param_id("bone.*.length", i), i % 3 ? 0.02F : 0.3F);
  ViewScene scene(rig);
  scene.set(rig.rest());
  scene.index();
  Drawing drawing(bones * 12 * 3);
  PartOrder order(rig, scene, 1);
  order.update({});
  Dice dice;
  for (const Solid& solid : scene.solids()) {
    if (scene.bone_of(solid) % 7 == 5) continue;  // as if hidden
    for (int loop = 0; loop < loops_on_bone; ++loop) {
      const std::size_t first = drawing.strokes.size();
      for (Stroke& stroke : drawing.strokes.append(3))
        stroke = {{dice(-spread, spread)}, {dice(0, spread)}, {dice(-3, 3)}};
      drawing.end_chain(solid, first, StrokeKind::skin);
    }
  }

  tour::Tour(scene, order, bones * 12 * 3).join(drawing, {});
  std::vector<int> times(drawing.strokes.size());
  for (const Chain& chain : drawing.chains) {
    for (std::uint32_t i = chain.first; i < chain.end; ++i) ++times[i];
  }
  CHECK(std::ranges::count(times, 1) == std::ssize(times));
}

TEST_CASE("The index finds just the boxes before another, the nearest first", "[beam]") {
  const auto count = GENERATE(0U, 5U, 64U, 700U);
  Dice dice;
  const auto any_box = [&] {
    const glm::vec3 middle = dice.point(1.2F);
    const glm::vec3 half = glm::abs(dice.point(0.4F));
    return Box{middle - half, middle + half};
  };
  std::vector<Box> boxes(count);
  BoxIndex index(count);
  index.clear();
  for (std::size_t i = 0; i < count; ++i) index.add(i, boxes[i] = any_box());
  index.finish({});

  std::vector<std::uint32_t> room(count);
  for (int trial = 0; trial < 40; ++trial) {
    const Box box = any_box();
    std::vector<std::uint32_t> expected;
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto [low, high] = boxes[i];
      if (low.x < box.high.x && low.y < box.high.y && glm::all(glm::greaterThan(high, box.low)))
        expected.push_back(i);
    }
    const std::span<const std::uint32_t> found = index.before(box, room);
    CHECK(std::ranges::is_permutation(found, expected));
    CHECK(std::ranges::adjacent_find(found, [&](std::uint32_t a, std::uint32_t b) {
            return boxes[b].high.z > boxes[a].high.z + 1e-4F;
          }) == found.end());
    std::array<std::uint32_t, 3> few{};
    CHECK(std::ranges::equal(index.before(box, few),
                             found.first(std::min(found.size(), few.size()))));
  }
}

TEST_CASE("In a heap of bones, a few of those before a line hide what all of them would",
          "[beam]") {
  const bool is_outlined = GENERATE(false, true);
  CAPTURE(is_outlined);
  std::vector<Bone> tables(300);
  for (std::size_t i = 0; i < tables.size(); ++i) tables[i].name = "b" + std::to_string(i);
  Rig rig = with(Rig(tables), {{"bone.*.length", 0.6}, {"bone.*.r", 0.06}});
  Dice dice;
  for (const char* path : {"bone.*.x", "bone.*.y", "bone.*.z"}) {
    for (const ParamId id : rig.params().match(path)) rig.set_rest(id, dice(-0.15F, 0.15F));
  }
  for (const char* path : {"bone.*.theta", "bone.*.phi"}) {
    for (const ParamId id : rig.params().match(path)) rig.set_rest(id, dice(0, 360));
  }
  ViewScene scene(rig);
  scene.set(rig.rest());
  scene.index();

  std::vector<std::uint32_t> room(tables.size());
  std::size_t chosen = 0;
  int hidden = 0, missed = 0;
  for (const Solid& line : scene.solids()) {
    const std::span<const std::uint32_t> few = solids_before_line(line, is_outlined, scene, room);
    chosen += few.size();
    for (int i = 0; i < 5; ++i) {
      const float angle = is_outlined ? static_cast<float>(i % 3 - 1) * pi / 2 : 0;
      const glm::vec3 point = line.point({dice(0, line.length), line.widest}, angle);
      const auto hides = [&](const Solid& other) {
        return &other != &line && meets(other, point, scene.lens());
      };
      if (std::ranges::none_of(scene.solids(), hides)) continue;
      ++hidden;
      missed +=
          std::ranges::none_of(
              few, hides, [&](std::uint32_t bone) -> const Solid& { return scene.solids()[bone]; })
              ? 1
              : 0;
    }
  }
  CHECK(chosen < (is_outlined ? 25 : 15) * tables.size());
  CHECK(hidden > 1000);
  CHECK(missed < hidden / 50);
}

TEST_CASE("The retimer filters a path as a fine sum over it does", "[beam]") {
  const float lead = GENERATE(0.0F, 13.7F);
  const FrameTiming timing{.length = 39.6F, .first_sample = 0.25F, .samples = 40};
  Dice dice;
  std::vector<Retimer::Point> points;
  std::vector<double> ends{0};
  Retimer retimer(100, timing.samples);
  for (int i = 0; i < 100; ++i) {
    const float duration = i % 5 == 0 ? 0 : i % 31 == 1 ? 9 : dice(0, 1);
    retimer.line_to(points.emplace_back(dice.point(1), 0.5F), duration);
    ends.push_back(ends.back() + duration);
  }
  const auto at = [&](double samples) {
    const double time = std::fmod(samples / timing.length + 1, 1.0) * ends.back();
    const auto i =
        static_cast<std::size_t>(std::ranges::upper_bound(ends, time) - ends.begin() - 1);
    return glm::mix(points[(i + 99) % 100], points[i],
                    static_cast<float>((time - ends[i]) / (ends[i + 1] - ends[i])));
  };
  constexpr std::array weights{0.4931F, 0.1192F, -0.1019F, -0.0365F, 0.0241F, 0.002F};
  constexpr std::size_t fine = 100;  // in half a sample
  std::vector<Retimer::Point> expected(timing.samples, Retimer::Point(0));
  for (std::size_t i = 0; i < timing.samples; ++i) {
    for (std::size_t k = 0; k < fine * weights.size(); ++k) {
      const double now = timing.time_of(i) + lead;
      const double away = (static_cast<double>(k) + 0.5) / (2 * fine);
      expected[i] += weights.at(k / fine) / fine * (at(now - away) + at(now + away));
    }
  }

  on_every_instruction_set([&] {
    Samples samples(timing.samples);
    REQUIRE(retimer.write(timing, lead, {9, 9}, samples));
    float worst = 0;
    for (std::size_t i = 0; i < timing.samples; ++i)
      worst = std::max(glm::distance(Retimer::point_of(samples, i), expected[i]), worst);
    CHECK(worst < 0.01F);
  });
}

TEST_CASE("A dark line keeps its least time by its steps, but not where it is black", "[tone]") {
  on_every_instruction_set([] {
    Samples samples(12);
    for (std::size_t i = 0; i < 12; ++i) {
      samples.x[i + 1] = samples.x[i] + (i < 6 ? 0.03F : 0.06F);
      samples.y[i + 1] = samples.y[i] + (i < 6 ? 0.04F : 0.08F);
      samples.z[i] = i == 3 ? 0 : 0.5F;
    }
    std::vector<float> steps(samples.x.size()), times(steps.size(), 0.7F);
    measure_steps(samples, 0, 12, steps);
    CHECK(sum_of(std::span(steps).subspan(1, 10)) == Approx(0.75));
    hold_line({.first = 1, .end = 11, .is_link = false, .least_total = 11.25F, .least_each = 0},
              samples.z, steps, times);
    times.resize(12);
    const std::vector held{0.7F, 0.75F, 0.75F, 0.7F, 0.75F, 0.75F,
                           1.5F, 1.5F,  1.5F,  1.5F, 1.5F,  0.7F};
    CHECK_THAT(times, Catch::Matchers::Approx(held));
  });
}

}  // namespace animac::test
