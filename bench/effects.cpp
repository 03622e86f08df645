// effects
//
// Times the boxer at 192 kHz through each kind of effect, through chains of four, and through the
// dearest formulas that are allowed. Exits with 1 if a target is missed.

#include "core/rig/effect_kinds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <sstream>

#include "core/engine/processor.hpp"
#include "load/formats/rig/rig_file.hpp"

namespace {

using namespace animac;

constexpr int rate_hz = 192000;

// In percent of a core: the least of five half seconds.
double load_of(const std::string& rig, const char* channels) {
  TomlFile file(rig, "bench.toml");
  RigFile read = read_rig(file);
  Processor engine({std::move(read.rig), std::move(read.oscillators)},
                   {rate_hz, parse_routing(channels)});
  std::vector<float> out(static_cast<std::size_t>(engine.channels()) * rate_hz / 2);
  double least = 1e9;
  for (int i = 0; i < 5; ++i) {
    const std::clock_t start = std::clock();
    engine.process(out);
    least = std::min(least, 200.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

std::string chain_of(std::initializer_list<std::string_view> kinds) {
  std::string text;
  for (const std::string_view kind : kinds)
    text += fmt::format("\n[[effect]]\nkind = '{}'\n", kind);
  return text;
}

// One function of itself, as many times as the limit allows.
std::string dearest_formula(std::string_view call, int times) {
  std::string text = "let = 'v0 = x * 1e12;";
  for (int i = 0; i < times; ++i)
    text += fmt::format("v{}={};", i + 1, fmt::format(fmt::runtime(call), fmt::format("v{}", i)));
  return chain_of({"formula"}) + text + fmt::format("'\nz = 'v{}'\n", times);
}

}  // namespace

int main() {
  std::ostringstream text;
  text << std::ifstream(ANIMAC_SOURCE_DIR "/bench/boxer.toml").rdbuf();
  const std::string boxer = text.str();
  const double plain = load_of(boxer, "x,y,z");
  const double plain_without_z = load_of(boxer, "x,y");
  fmt::print("{:44} {:>6} {:>6}\n{:44} {:6.2f} {:6.2f}\n", "percent of a core", "x,y,z", "x,y",
             "the plain boxer", plain, plain_without_z);

  bool is_met = true;
  const auto report = [&](std::string_view name, const std::string& effects, double target) {
    const double added = load_of(boxer + effects, "x,y,z") - plain;
    const double without_z = load_of(boxer + effects, "x,y") - plain_without_z;
    const bool misses = std::max(added, without_z) > target;
    fmt::print("{:44} {:+6.2f} {:+6.2f}{}\n", name, added, without_z, misses ? "  MISSED" : "");
    is_met = is_met && !misses;
  };
  for (const EffectKindSpec& kind : effect_kinds()) report(kind.name, chain_of({kind.name}), 2);
  report("swirl, ripple, smooth, formula", chain_of({"swirl", "ripple", "smooth", "formula"}), 2);
  report("wobble, echo, dash, kaleidoscope", chain_of({"wobble", "echo", "dash", "kaleidoscope"}),
         2);
  report("smooth, trace, dash, echo", chain_of({"smooth", "trace", "dash", "echo"}), 2);
  report("a formula of 190 sines", dearest_formula("sin({})", 190), 25);
  report("a formula of 38 powers", dearest_formula("pow(y, {})", 38), 25);
  report("a formula of 38 arc tangents", dearest_formula("atan2({}, y)", 38), 25);
  return is_met ? 0 : 1;
}
