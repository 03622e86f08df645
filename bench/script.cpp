// Times the reading and solving of ADL scripts of several lengths and shapes.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "load/adl/solve/solver.hpp"

namespace {

using Writer = std::string (*)(int count);

std::string repeated(int count, const auto& each) {
  std::string text;
  for (int i = 0; i < count; ++i) text += each(i);
  return text;
}

std::string bend(int i) {
  return i % 2 == 0 ? "straight { length 2; diffrot_roll 10; }\n"
                    : "circle { normal y; radius 1; angle 50; }\n";
}

// The absolute values are all at one end, so they must propagate along the whole path.
std::string from_the_start(int count) {
  return "a { move { straight { length 1; startspeed 2; }" + repeated(count - 1, bend) + "} }";
}

std::string from_the_end(int count) {
  return "a { move {" + repeated(count - 1, bend) +
         "straight { length 1; endspeed 2; endpos 0; enddir x; endtime 1e5; } } }";
}

std::string by_reference(int count) {
  return "a { change {" +
         repeated(count - 1,
                  [](int i) {
                    return fmt::format("linear s{} {{ duration s{}.duration; difference 1; }}\n", i,
                                       i + 1);
                  }) +
         fmt::format("linear s{} {{ duration 1; difference 1; }} }} }}", count - 1);
}

std::string many_components(int count) {
  return repeated(count - 1,
                  [](int i) {
                    return fmt::format(
                        "c{} {{ move {{ straight {{ startpos c{}.endpos; length 1; duration 1; }} "
                        "}} }}\n",
                        i, i + 1);
                  }) +
         fmt::format("c{} {{ move {{ straight {{ length 1; duration 1; }} }} }}", count - 1);
}

double median_s(Writer writer, int count) {
  const std::string text = "povscene { filename \"s.pov\";" + writer(count) + "}";
  std::array<double, 5> times{};
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    animac::adl::Script script = animac::adl::read_script(text, "bench.adl");
    animac::adl::solve(script);
    time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  return times[2];
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
  constexpr std::array<std::pair<const char*, Writer>, 4> jobs{
      {{"a path, from its start", from_the_start},
       {"a path, from its end", from_the_end},
       {"a chain of references", by_reference},
       {"a chain of components", many_components}}};
  bool met = true;
  fmt::print("{:<24} {:>12} {:>12} {:>12}\n", "ms for so many segments", 2'500, 10'000, 40'000);
  for (const auto& [name, writer] : jobs) {
    const double few = median_s(writer, 2'500), usual = median_s(writer, 10'000),
                 many = median_s(writer, 40'000);
    const bool ok = usual < 1 && many < 2 * 16 * few;  // a square would be 256 times
    fmt::print("{:<24} {:>12.1f} {:>12.1f} {:>12.1f}{}\n", name, 1e3 * few, 1e3 * usual, 1e3 * many,
               ok ? "" : "  MISSED");
    met &= ok;
  }
  return met ? 0 : 1;
}
