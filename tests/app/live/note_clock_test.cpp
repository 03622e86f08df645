#include "app/live/note_clock.hpp"

#include <catch2/catch.hpp>

namespace animac::test {
namespace {

TEST_CASE("Live notes keep their spacing, whichever buffer they come in", "[voice]") {
  const auto at = [](int ms) { return NoteClock::Time(std::chrono::milliseconds(5000 + ms)); };
  NoteClock clock;
  CHECK(clock.sample_at(at(0)) == 0);
  clock.start_buffer(9600, 480, 48000, at(0));
  CHECK(clock.sample_at(at(3)) == 9600 + 480 + 144);
  CHECK(clock.sample_at(at(10), 0.002) == 9600 + 480 + 576);
  clock.start_buffer(10080, 480, 48000, at(10));
  CHECK(clock.sample_at(at(10), 0.002) == 9600 + 480 + 576);
  // A stream that has stalled does not hold notes back for as long.
  CHECK(clock.sample_at(at(900)) == clock.latest());
  CHECK(clock.latest() <= 10080 + 3 * 480);
  clock.start_buffer(10560, 0, 48000, at(20));
  CHECK(clock.sample_at(at(25)) <= 10560);
}

}  // namespace
}  // namespace animac::test
