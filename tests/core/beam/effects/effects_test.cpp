#include <catch2/catch.hpp>
#include <complex>
#include <random>

#include "core/base/maths.hpp"
#include "core/beam/effects/effects_fixture.hpp"
#include "core/engine/processor.hpp"
#include "core/rig/effect_kinds.hpp"

namespace animac::test {
namespace {

// An arm crosses in front of the trunk, and hides part of it.
constexpr const char* two_bones = R"(
bone = [{ name = "trunk", y = -0.5, length = 1, r = 0.15 },
        { name = "arm", from = "navel", x = -0.5, z = 0.4, phi = 70, length = 1, r = 0.06 }]
)";

// The root mean square of the difference in X and Y, which is what a listener hears.
double sound_distance(const Picture& one, const Picture& other) {
  if (one.empty() || other.empty()) return 0;
  double sum = 0;
  for (std::size_t i = 0; i < one.size(); ++i)
    sum += std::pow(glm::distance(one[i].at, other[i].at), 2);
  return std::sqrt(sum / static_cast<double>(one.size()));
}

// What is left of the change between two values after homing in on where it is steepest.
double step_between(Canvas& canvas, float& value, float low, float high) {
  const auto at = [&](float place) {
    value = place;
    return canvas.draw(300);
  };
  Picture first = at(low), last = at(high);
  for (int i = 0; i < 16 && sound_distance(first, last) > 0.005; ++i) {
    const float middle = (low + high) / 2;
    Picture between = at(middle);
    const bool is_lower = sound_distance(first, between) > sound_distance(between, last);
    (is_lower ? high : low) = middle;
    (is_lower ? last : first) = std::move(between);
  }
  return sound_distance(first, last);
}

double harmonic_of_x(const Picture& picture, int number) {
  std::complex<double> sum;
  const auto size = static_cast<double>(picture.size());
  for (double i = 0; const Spot& spot : picture)
    sum += double{spot.at.x} * std::polar(2 / size, 2 * std::numbers::pi * number * i++ / size);
  return std::abs(sum);
}

Program program_from(const std::string& text) {
  RigFile read = rig_from(text);
  return {std::move(read.rig), std::move(read.oscillators)};
}

// An upright line that crosses the screen at 0.4 a second, with two echoes a quarter second apart.
std::string moving_line(std::string_view more = "") {
  return R"(bone = [{ name = "line", y = -0.5, length = 1 }]
oscillator = [{ target = "navel.x", shape = "triangle", rate = 0.125, depth = 0.8 }]
)" + effect("echo", "name = 'e'\ncount = 2\ndelay = 0.25\nsize = 1") +
         std::string(more);
}

const OutputSetup& xyz() {
  static const OutputSetup setup{48000, parse_routing("x,y,z")};
  return setup;
}

std::vector<float> play(Processor& engine, std::size_t samples, std::size_t block = 250) {
  std::vector<float> out(3 * samples);
  for (std::size_t i = 0; i < samples; i += block)
    engine.process(std::span(out).subspan(3 * i, 3 * std::min(block, samples - i)));
  return out;
}

// The places of the upright lines in a frame, as distances behind the brightest.
std::vector<float> lags_in(std::span<const float> frame) {
  std::vector<float> places;
  for (std::size_t i = 0; i < frame.size(); i += 3) {
    if (frame[i + 2] > 0.05F && (places.empty() || std::abs(frame[i] - places.back()) > 0.01F))
      places.push_back(frame[i]);
  }
  const float front = places.at(0);
  for (float& place : places) place = std::round(100 * std::abs(front - place)) / 100;
  return places;
}

}  // namespace

TEST_CASE("Each kind changes the figure with only its name, and not at all at an amount of 0") {
  for (const bool can_blank : {true, false}) {
    const Picture plain = Canvas(two_bones, can_blank).draw();
    for (const EffectKindSpec& kind : effect_kinds()) {
      CAPTURE(kind.name, can_blank);
      Canvas canvas(two_bones + effect(kind.name), can_blank);
      CHECK(sound_distance(canvas.draw(), plain) > 0.005);
      canvas["effect.#1.amount"] = 1e-7F;
      CHECK(sound_distance(canvas.draw(), plain) < 1e-3);
      canvas["effect.#1.amount"] = 0;
      CHECK((canvas.draw() == plain));
      canvas["effect.#1.amount"] = canvas["beam.blackout"] = 1;
      CHECK(canvas.draw().empty());
    }
  }
}

TEST_CASE("No value of any effect has a step in its travel, not even a count") {
  const std::string oval =
      effect("formula", "x = '0.1 + 0.3 * cos(tau * phase)'\ny = '0.5 * sin(tau * phase + 1)'");
  // With no Z, a line that lies along the screen's edge is cut all at once. This keeps clear of it.
  const std::string halved = effect("copies", "count = 1\nsize = 0.5");
  for (const bool can_blank : {true, false}) {
    for (const EffectKindSpec& kind : effect_kinds()) {
      Canvas canvas(fmt::format("{}{}{}", oval, effect(kind.name), halved), can_blank);
      for (const EffectField& field : kind.fields) {
        float& value = canvas[fmt::format("effect.#2.{}", field.row().field())];
        const auto [low, high] = field.travel;
        double worst = 0;
        for (int i = 0; i < 5; ++i) {
          const auto share = static_cast<float>(i) / 5;
          const float whole = 2 + static_cast<float>(i);
          worst = std::max(worst, step_between(canvas, value, mix(low, high, share),
                                               mix(low, high, share + 0.2F)));
          if (field.row().field() == "count")
            worst = std::max(worst, step_between(canvas, value, whole - 1e-3F, whole + 1e-3F));
        }
        value = field.default_value;
        CAPTURE(kind.name, field.label, can_blank);
        CHECK(worst < 0.015);
      }
    }
  }
  Canvas stepped(effect("formula", "x = 'cos(tau * phase) / 2 + (a > 0.37) / 10'\ny = 0"));
  CHECK(step_between(stepped, stepped["effect.#1.a"], 0, 1) > 0.09);
}

TEST_CASE("Any chain, with any values and any length, stays on the screen and has no memory") {
  std::mt19937 random(7);
  int drawn = 0, faults = 0;
  for (int trial = 0; trial < 60; ++trial) {
    std::string text = two_bones;
    for (std::size_t i = 0, echoes = 0, count = trial % 10 == 0 ? max_effects : 3; i < count; ++i) {
      const std::string_view kind = effect_kinds()[random() % effect_kinds().size()].name;
      if (kind != "echo" || ++echoes <= max_echoes) text += effect(kind);
    }
    Canvas canvas(text, trial % 4 < 2);
    const ParamTable& params = canvas.rig.params();
    for (const std::size_t size : {20, 33, 64, 217, 1000, 4000}) {
      for (const ParamId id : params.match("effect.*.*")) {
        const ParamSpec& row = params.spec(id);
        const float within = std::uniform_real_distribution(row.travel.min, row.travel.max)(random);
        const auto choice = random() % 24;
        canvas.values[id] = choice == 0   ? row.constrain(row.limits.min)
                            : choice == 1 ? row.constrain(row.limits.max)
                            : choice < 10 ? within
                                          : canvas.rig.rest()[id];
      }
      const Picture picture = canvas.draw(size);
      for (const auto& [at, depth, light] : picture) {
        const bool is_valid = std::abs(at.x) <= 1 && std::abs(at.y) <= 1 && std::isfinite(depth) &&
                              light >= 0 && light <= 1.0001F;
        faults += is_valid ? 0 : 1;
      }
      canvas.draw(101);
      faults += canvas.draw(size) == picture ? 0 : 1;
      drawn += picture.empty() ? 0 : 1;
    }
  }
  CHECK(faults == 0);
  CHECK(drawn > 180);
}

TEST_CASE("An effect that moves points lights no sample that was dark") {
  const Picture plain = Canvas(two_bones).draw();
  REQUIRE(std::ranges::count(plain, 0.0F, &Spot::light) > 5);
  for (const char* kind : {"swirl", "bulge", "ripple", "wobble", "quantise", "smooth", "formula"}) {
    CAPTURE(kind);
    CHECK(std::ranges::equal(Canvas(two_bones + effect(kind)).draw(), plain, std::less_equal(),
                             &Spot::light, &Spot::light));
  }
}

TEST_CASE("Wobble adds one harmonic, and smooth takes high ones away") {
  const Picture wobbled =
      Canvas(circle() + effect("wobble", "count = 5\nstrength = 0.4")).draw(200);
  CHECK(harmonic_of_x(wobbled, 1) == Approx(0.5).margin(1e-4));
  CHECK(harmonic_of_x(wobbled, 5) == Approx(0.1).margin(1e-4));
  CHECK(harmonic_of_x(wobbled, 4) + harmonic_of_x(wobbled, 6) < 1e-5);
  const Picture smoothed =
      Canvas(circle() + effect("wobble", "count = 60") + effect("smooth", "strength = 1")).draw();
  CHECK(harmonic_of_x(smoothed, 1) > 0.49);
  CHECK(harmonic_of_x(smoothed, 60) < 0.0375 / 100);
}

TEST_CASE("Copies share the light evenly, and their jumps are dark or brief") {
  for (const bool can_blank : {true, false}) {
    const Picture grid =
        Canvas(circle() + effect("copies", "count = 4\ngrid = 1"), can_blank).draw();
    for (const glm::vec2 centre : {glm::vec2(1, 1), {1, -1}, {-1, 1}, {-1, -1}}) {
      const auto is_on_copy = [&](glm::vec2 at) {
        return std::abs(glm::distance(at, centre / 2.0F) - 0.25F) < 1e-3F;
      };
      CHECK(light_where(grid, is_on_copy) == Approx(0.25).margin(can_blank ? 0.001 : 0.005));
    }
  }
}

TEST_CASE("A copy is planned for its own samples, and has fewer lines rather than faster ones") {
  const auto turns = [](const Picture& picture) {
    int count = 0;
    for (std::size_t i = 2; i < picture.size(); ++i) {
      const float middle = picture[i - 1].at.x;
      count += (picture[i].at.x - middle) * (middle - picture[i - 2].at.x) < 0 ? 1 : 0;
    }
    return count;
  };
  const int alone = turns(Canvas(two_bones).draw());
  const int among_eight = turns(Canvas(two_bones + effect("copies", "count = 8")).draw()) / 8;
  CHECK(among_eight < alone / 4);
  CHECK(among_eight > alone / 16);
}

TEST_CASE("A mirror shows one side and its reflection, and a kaleidoscope one wedge all round") {
  const std::string aside = circle() + effect("formula", "x = 'x + 0.2'");
  for (const bool can_blank : {true, false}) {
    const Picture mirrored = Canvas(aside + effect("mirror", "radius = 0"), can_blank).draw();
    const auto is_on_arc = [](glm::vec2 at) {
      return std::abs(glm::distance({std::abs(at.x), at.y}, glm::vec2(0.2F, 0)) - 0.5F) < 0.01F;
    };
    CHECK(light_where(mirrored, is_on_arc) > (can_blank ? 0.99 : 0.98));
    CHECK(light_where(mirrored, [](glm::vec2 at) { return at.x > 0; }) == Approx(0.5).margin(0.01));

    const Picture flower =
        Canvas(circle() + effect("kaleidoscope", "count = 4"), can_blank).draw(2000);
    for (const float sector : {0.0F, 1.0F, 2.0F}) {
      const auto is_inside = [&](glm::vec2 at) {
        return std::floor(std::atan2(at.y, at.x) / (pi / 4)) == sector;
      };
      CHECK(light_where(flower, is_inside) == Approx(0.125).margin(0.01));
    }
  }
}

TEST_CASE("Trace and dash draw only their share of the path, and never stand on a dot") {
  for (const bool can_blank : {true, false}) {
    for (const auto& [kind, count] : {std::pair("trace", 1.0F), {"dash", 8.0F}}) {
      Canvas canvas(circle() + effect(kind, "length = 0.25\nphase = 90"), can_blank);
      canvas["effect.#2.count"] = count;
      const Picture picture = canvas.draw();
      const auto is_in_dash = [periods = count](glm::vec2 at) {
        const float place = std::fmod((std::atan2(at.y, at.x) / two_pi + 1) * periods, 1.0F);
        return place > 0.249F && place < 0.501F;
      };
      double brightest = 0;
      for (std::size_t i = 0; i < picture.size(); i += 5) {
        const auto is_near = [&](glm::vec2 at) { return glm::distance(at, picture[i].at) < 0.01F; };
        brightest = std::max(brightest, light_where(picture, is_near));
      }
      CAPTURE(kind, can_blank);
      CHECK(light_where(picture, is_in_dash) > (can_blank ? 0.9999 : 0.98));
      CHECK(brightest < 1.2 * 0.02 / (pi / 4));  // an even line would put 1 times this there
      canvas["effect.#2.length"] = 0;
      CHECK(canvas.draw().empty());
    }
  }
}

TEST_CASE("What an effect pushes off the screen leaves no line along the edge") {
  for (const bool can_blank : {true, false}) {
    Canvas canvas(circle() + effect("formula", "x = 'x + a'\na = 1.2"), can_blank);
    CHECK(light_where(canvas.draw(), [](glm::vec2 at) { return at.x > 0.997F; }) < 0.01);
    canvas["effect.#2.a"] = 2;
    const Picture gone = canvas.draw();
    CHECK(std::ranges::count(gone, 0.0F, &Spot::light) == std::ssize(gone));
  }
}

TEST_CASE("An echo lags by its delay, whatever the block size, and through a seek or a reload") {
  constexpr std::size_t frame = 1000, frames = 192;  // four seconds, of which the last two go left
  Processor engine(program_from(moving_line()), xyz());
  const std::vector<float> whole = play(engine, frames * frame);
  const std::vector<float> expected{0, 0.1F, 0.2F};
  CHECK(lags_in(std::span(whole).last(3 * frame)) == expected);

  Processor in_odd_blocks(program_from(moving_line()), xyz());
  CHECK((play(in_odd_blocks, 40 * frame, 37) ==
         std::vector(whole.begin(), whole.begin() + 120 * frame)));

  Processor sought(program_from(moving_line()), xyz(), 3.75);
  const std::vector<float> ending = play(sought, 12 * frame);
  CHECK(std::ranges::equal(std::span(ending).last(3 * frame), std::span(whole).last(3 * frame)));

  // A frame that is drawn elsewhere takes the earlier values with it.
  LatchedFrame latched;
  sought.latch(latched);
  SpotKiller elsewhere(latched.program->rig, xyz());
  elsewhere.draw(latched.values, latched.timing, latched.live);
  const std::vector<float> next = play(engine, frame);
  CHECK(next[3 * std::size_t{900}] == Approx(elsewhere.beam().samples().x[900]).margin(1e-6));

  engine.offer(program_from(moving_line(effect("swirl", "amount = 0"))), ProgramChangeKind::edit);
  CHECK(lags_in(play(engine, frame)) == expected);
}

TEST_CASE("A rig's effects are checked, and a part's stay behind") {
  const auto error_in = [](const std::string& text) -> std::string {
    try {
      const RigFile read = rig_from(text);
      return read.warnings.empty() ? "" : to_string(read.warnings[0]);
    } catch (const Error& error) {
      return error.what();
    }
  };
  using Catch::Contains;
  CHECK_THAT(error_in(effect("swril")), Contains("did you mean \"swirl\""));
  CHECK_THAT(error_in(effect("swirl", "count = 3")), Contains("3:9: count does nothing"));
  CHECK_THAT(error_in(effect("swirl", "x = 0.5")), Contains("write centre_x"));
  CHECK_THAT(error_in(effect("echo") + effect("echo") + effect("echo")),
             Contains("too many echoes"));
  CHECK_THAT(error_in("part = [{ name = 'p', effect = [{ kind = 'dash' }] }]"),
             Contains("a part cannot"));
  const RigFile host =
      rig_from("use = [{ file = 'a.toml' }]\n" + effect("dash") +
               embed_files("", std::array{EmbeddedFile{"a.toml", "", moving_line()}}));
  CHECK(host.rig.effects().size() == 1);
}

}  // namespace animac::test
