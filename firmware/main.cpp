// The Animation Harness: 32 sensors in, MIDI out.

#include "board.hpp"
#include "sender.hpp"

namespace {

static_assert(sensor_count == board::multiplexers * board::addresses, "a sensor for each input");

constexpr uint8_t oversampling = 4;
constexpr Level unsteady = -1;

Sensor sensors[sensor_count];
Calibration calibration;
Sender sender;

// An open wire takes a share of the last input's charge, which would pass for a sensor's voltage
// but that it drains away.
bool is_draining(uint16_t first, uint16_t last) {
  constexpr uint16_t noise = 4;  // counts
  return first > last + noise && first - last > first / 16;
}

Level burst(uint8_t multiplexer) {
  constexpr uint16_t widest_spread = 40;  // counts
  const uint16_t first = board::convert(multiplexer);
  uint16_t count = first;
  uint16_t sum = first;
  uint16_t least = first;
  uint16_t most = first;
  for (uint8_t i = 1; i < oversampling; ++i) {
    count = board::convert(multiplexer);
    sum += count;
    if (count < least) least = count;
    if (count > most) most = count;
  }
  const auto level = static_cast<Level>(sum * (one_count / oversampling));
  const bool drains = level >= rail && is_draining(first, count);  // a knob's end may be noisy
  return drains || most - least > widest_spread ? unsteady : level;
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
      const Level first = burst(multiplexer);
      readings[multiplexer] = first != unsteady ? first : burst(multiplexer);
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
