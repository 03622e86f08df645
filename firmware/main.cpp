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

Level burst(uint8_t multiplexer) {
  constexpr uint16_t widest_spread = 40;  // counts
  uint16_t sum = 0;
  uint16_t least = 1023;
  uint16_t most = 0;
  for (uint8_t i = 0; i < oversampling; ++i) {
    const uint16_t count = board::convert(multiplexer);
    sum += count;
    if (count < least) least = count;
    if (count > most) most = count;
  }
  return most - least > widest_spread ? unsteady
                                      : static_cast<Level>(sum * (one_count / oversampling));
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
