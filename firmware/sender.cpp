#include "sender.hpp"

#include "board.hpp"

namespace {

static_assert(HARNESS_CHANNEL >= 1 && HARNESS_CHANNEL <= 16, "MIDI has channels 1 to 16");
constexpr uint8_t status = 0xb0 + HARNESS_CHANNEL - 1;

constexpr uint8_t values_for_a_status = 16;  // a host that has lost a byte finds its place by it
constexpr uint8_t refresh_scans = 6 * sensor_count;
constexpr Level least_news = one_count / 4;
constexpr int16_t doubted_step =
    2048;  // the host takes a step like this for noise, until it recurs

}  // namespace

void Sender::watch(uint8_t index, const Sensor& sensor) {
  if (is_due_[index] || !sensor.has_level()) return;
  const bool has_news = size_of(static_cast<Level>(sensor.level() - levels_[index])) >= least_news;
  if (!has_news && scans_ != index * (refresh_scans / sensor_count)) return;
  is_due_[index] = true;
  ++due_count_;
}

void Sender::tick() { scans_ = scans_ + 1 == refresh_scans ? 0 : scans_ + 1; }

void Sender::tend(const Sensor* sensors, Calibration& calibration) {
  const uint8_t waiting = board::bytes_waiting();
  if (waiting > 2) return;  // those will outlast the time until the next call
  has_flowed_ = true;
  if (due_count_ == 0) {
    if (waiting == 0) until_status_ = 0;
    return;
  }
  turn_ = (turn_ + 1) % sensor_count;
  while (!is_due_[turn_]) turn_ = (turn_ + 1) % sensor_count;

  levels_[turn_] = sensors[turn_].level();
  const uint16_t value = calibration.scaled(turn_, levels_[turn_]);
  is_due_[turn_] = size_of(static_cast<int16_t>(value - values_[turn_])) >= doubted_step;
  if (!is_due_[turn_]) --due_count_;
  values_[turn_] = value;

  if (until_status_ == 0) {
    board::send(status);
    until_status_ = values_for_a_status;
  }
  --until_status_;
  board::send(turn_);
  board::send(value >> 7);
  board::send(turn_ + 32);
  board::send(value & 127);
}

bool Sender::is_flowing() {
  const bool flowed = has_flowed_;
  has_flowed_ = false;
  return flowed;
}
