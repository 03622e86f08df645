#include "store.hpp"

#include <util/crc16.h>

#include "board.hpp"

namespace {

constexpr uint8_t sound_mark = 0xa1;  // a new layout gets a new one
constexpr uint16_t copy_bytes = 256;

}  // namespace

uint16_t Store::checksum() {
  uint16_t sum = 0xffff;
  for (uint16_t i = 0; i < sizeof record_ - sizeof sum; ++i)
    sum = _crc_ccitt_update(sum, bytes()[i]);
  return sum;
}

bool Store::read(uint8_t copy) {
  copy_ = copy;
  for (uint16_t i = 0; i < sizeof record_; ++i)
    bytes()[i] = board::read_eeprom(copy * copy_bytes + i);
  return record_.mark == sound_mark && record_.checksum == checksum();
}

void Store::load() {
  const bool has_first = read(0);
  const uint8_t first_serial = record_.serial;
  if (read(1) && (!has_first || static_cast<int8_t>(record_.serial - first_serial) > 0)) return;
  if (read(0)) return;
  for (Travel& travel : record_.travels) travel = Travel();
}

void Store::save() {
  record_.mark = sound_mark;
  ++record_.serial;
  record_.checksum = checksum();
  copy_ ^= 1;
  steps_left_ = sizeof record_ + 1;
}

// It wipes the mark, and then writes backward, which ends with the mark again.
void Store::tend() {
  if (!is_writing()) return;
  const bool wipes = steps_left_ > sizeof record_;
  const uint8_t offset = wipes ? 0 : steps_left_ - 1;
  if (board::write_eeprom(copy_ * copy_bytes + offset, wipes ? 0xff : bytes()[offset]))
    --steps_left_;
}
