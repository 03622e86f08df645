#include "calibration.hpp"

#include "board.hpp"

namespace {

constexpr uint16_t press_scans = scans_a_second / 30;  // longer than a contact bounces
constexpr uint16_t forgetting_scans = 5 * scans_a_second;
constexpr uint16_t patience_scans = 180 * scans_a_second;
constexpr Level least_travel = 32 * one_count;  // one that moves less keeps the travel that it had
constexpr Level margin = 2 * one_count;         // so that both ends can be reached again

}  // namespace

void Calibration::watch(uint8_t index, const Sensor& sensor) {
  if (learning_ == 0 || !sensor.is_trusted()) return;
  Travel& seen = seen_[index];
  if (sensor.level() < seen.low) seen.low = sensor.level();
  if (sensor.level() > seen.high) seen.high = sensor.level();
}

void Calibration::tend() {
  store_.tend();
  if (learning_ > 0) --learning_;
  board::light(store_.is_writing() || (learning_ & 32) != 0);
  if (store_.is_writing()) return;

  if (board::is_button_down()) {
    if (held_ <= forgetting_scans) ++held_;
    if (held_ == forgetting_scans) forget();
    return;
  }
  if (held_ >= press_scans && held_ < forgetting_scans) learning_ > 0 ? finish() : begin();
  held_ = 0;
}

void Calibration::begin() {
  for (Travel& seen : seen_) seen = {full_scale, 0};
  learning_ = patience_scans;
}

void Calibration::finish() {
  for (uint8_t index = 0; index < sensor_count; ++index) {
    const Travel& seen = seen_[index];
    if (seen.high - seen.low >= least_travel)
      store_[index] = {static_cast<Level>(seen.low + margin),
                       static_cast<Level>(seen.high - margin)};
  }
  learning_ = 0;
  store_.save();
}

void Calibration::forget() {
  for (uint8_t index = 0; index < sensor_count; ++index) store_[index] = Travel();
  learning_ = 0;
  store_.save();
}

uint16_t Calibration::scaled(uint8_t index, Level level) {
  const Travel& travel = store_[index];
  const auto along = static_cast<uint32_t>(within(level, travel.low, travel.high) - travel.low);
  return along * 16383 / static_cast<uint16_t>(travel.high - travel.low);
}
