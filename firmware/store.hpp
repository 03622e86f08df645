#pragma once

#include "sensor.hpp"

// The levels between which a sensor moves.
struct Travel {
  Level low = 0;
  Level high = full_scale;
};

// Keeps the travels in EEPROM. There are two copies, and a new one goes over the older, so a power
// cut while it is written leaves the one before.
class Store {
 public:
  void load();  // with no sound copy, the travels stay whole
  // Starts to write. The travels must then stay as they are while it `is_writing`.
  void save();
  void tend();  // writes a byte if it can, and never waits
  bool is_writing() const { return steps_left_ > 0; }

  Travel& operator[](uint8_t sensor) { return record_.travels[sensor]; }

 private:
  struct Record {
    uint8_t mark;  // wiped first, and written last
    uint8_t serial;
    Travel travels[sensor_count];
    uint16_t checksum;
  };

  uint8_t* bytes() { return reinterpret_cast<uint8_t*>(&record_); }
  uint16_t checksum();
  bool read(uint8_t copy);

  Record record_{};
  uint8_t copy_ = 0;  // the newer
  uint8_t steps_left_ = 0;
};
