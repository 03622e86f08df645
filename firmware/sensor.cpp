#include "sensor.hpp"

namespace {

constexpr Level leap = 80 * one_count;     // no limb goes so far in one scan
constexpr Level fastest = 64 * one_count;  // so that one wild reading does little harm
constexpr Level stir = 5 * one_count;      // more than two counts of noise each way can span

constexpr int8_t doubt_scans = 8;
constexpr uint8_t mending_scans = scans_a_second / 4;
constexpr uint8_t waking_scans = scans_a_second / 2;

}  // namespace

// A knob may well turn as far as a rail, but it does not leap there, nor leap to and fro.
void Sensor::read(Level reading) {
  const auto step = static_cast<Level>(reading - last_);
  last_ = reading;
  const bool leaps = size_of(step) > leap;
  const bool is_at_rail = reading < rail || reading > full_scale - rail;
  if (is_frozen()) return mend(reading, leaps || is_at_rail);

  if (leaps) {
    if (doubt_ != 0 && (doubt_ < 0) != (step < 0)) return freeze();
    doubt_ = step < 0 ? -doubt_scans : doubt_scans;
  } else if (doubt_ != 0) {
    doubt_ = static_cast<int8_t>(doubt_ < 0 ? doubt_ + 1 : doubt_ - 1);
  } else {
    fallback_ = level_;
  }
  if (is_at_rail && doubt_ != 0) return freeze();
  follow(reading);
}

void Sensor::freeze() {
  level_ = fallback_;
  doubt_ = 0;
  mending_ = mending_scans;
}

void Sensor::mend(Level reading, bool is_suspect) {
  mending_ = is_suspect ? mending_scans : mending_ - 1;
  if (is_frozen() || has_level_) return;
  has_level_ = true;
  level_ = fallback_ = reading;
}

// The wider the gap, the more of it is closed: an eighth for noise, and all of it from 8 counts on.
void Sensor::follow(Level reading) {
  const Level gap = within(static_cast<Level>(reading - level_), -fastest, fastest);
  if (size_of(awake_ > 0 ? static_cast<Level>(reading - anchor_) : gap) > stir) {
    anchor_ = reading;
    awake_ = waking_scans;
  }
  if (awake_ == 0) return;
  --awake_;
  const int16_t sixteenths = within(static_cast<int16_t>(size_of(gap) / 8), 2, 16);
  level_ = static_cast<Level>(level_ + gap * sixteenths / 16);
}
