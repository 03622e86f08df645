#pragma once

#include "store.hpp"

// The button and its lamp. One press starts to learn each sensor's travel, and the next keeps it.
// Held for five seconds, it forgets them all.
class Calibration {
 public:
  void start() { store_.load(); }

  void watch(uint8_t index, const Sensor& sensor);
  void tend();  // once a scan

  // From 0 to 16383, over the sensor's travel.
  uint16_t scaled(uint8_t index, Level level);

 private:
  void begin();
  void finish();
  void forget();

  Store store_;
  Travel seen_[sensor_count];
  uint16_t learning_ = 0;  // scans until it gives up
  uint16_t held_ = 0;
};
