#pragma once

#include "calibration.hpp"

// Sends sensor n as control changes n and n + 32. Those that have news take turns, and each is
// scaled only when its turn comes, so a busy line carries fewer values but never stale ones.
class Sender {
 public:
  void watch(uint8_t index, const Sensor& sensor);
  void tick();  // once a scan
  void tend(const Sensor* sensors, Calibration& calibration);

  // Whether the line has taken what it was given since this was last asked.
  bool is_flowing();

 private:
  uint16_t values_[sensor_count]{};  // as last sent
  Level levels_[sensor_count]{};
  bool is_due_[sensor_count]{};
  uint8_t due_count_ = 0;
  uint8_t turn_ = 0;
  uint8_t until_status_ = 0;
  uint8_t scans_ = 0;
  bool has_flowed_ = false;
};
