// The Animation Harness: 32 sensors in, MIDI out.

#include "board.hpp"
#include "sender.hpp"

namespace {

static_assert(sensor_count == board::multiplexers * board::addresses, "a sensor for each input");

constexpr int16_t noise = 4;  // counts
constexpr Level unsteady = -1;

Sensor sensors[sensor_count];
int16_t confirmed[sensor_count];  // the last count that held for several conversions
Calibration calibration;
Sender sender;

// An open wire takes a share of the last input's charge, which would pass for a sensor's voltage
// but that it drains away.
bool is_draining(int16_t first, int16_t last) {
  return first > last + noise && first - last > first / 16;
}

// There is time for one conversion of each input, so only one that has moved gets more, to see that
// its voltage holds. At the low rail there is no charge to drain, and `Sensor` is the judge.
Level measure(uint8_t multiplexer, uint8_t index) {
  constexpr int16_t widest_spread = 40;  // counts
  const auto first = static_cast<int16_t>(board::convert(multiplexer));
  const int16_t moved = size_of(static_cast<int16_t>(first - confirmed[index]));
  if (moved <= noise || first < rail / one_count) return static_cast<Level>(first * one_count);

  const uint8_t conversions = moved > widest_spread ? 4 : 2;
  int16_t sum = first;
  for (uint8_t i = 1; i < conversions; ++i) {
    const auto count = static_cast<int16_t>(board::convert(multiplexer));
    if (is_draining(first, count) || size_of(static_cast<int16_t>(count - first)) > widest_spread)
      return unsteady;
    sum = static_cast<int16_t>(sum + count);
  }
  confirmed[index] = first;
  return static_cast<Level>(sum * (one_count / conversions));
}

void take(uint8_t index, Level reading) {
  Sensor& sensor = sensors[index];
  reading == unsteady ? sensor.freeze() : sensor.read(reading);
  calibration.watch(index, sensor);
  sender.watch(index, sensor);
}

// The next address settles while this one's readings are worked on.
void scan() {
  for (uint8_t address = 0; address < board::addresses; ++address) {
    Level readings[board::multiplexers];
    for (uint8_t multiplexer = 0; multiplexer < board::multiplexers; ++multiplexer) {
      const uint8_t index = multiplexer * board::addresses + address;
      const Level first = measure(multiplexer, index);
      readings[multiplexer] = first != unsteady ? first : measure(multiplexer, index);
    }
    board::select((address + 1) % board::addresses);
    for (uint8_t multiplexer = 0; multiplexer < board::multiplexers; ++multiplexer)
      take(multiplexer * board::addresses + address, readings[multiplexer]);
    sender.tend(sensors, calibration);
  }
}

}  // namespace

int main() {
  board::start();
  calibration.start();
  board::select(0);
  while (true) {
    scan();
    sender.tick();
    calibration.tend();
    if (sender.is_flowing()) board::feed_watchdog();
  }
}
