#include "devices/midi/slots.hpp"

#include <tuple>

#include "devices/device_names.hpp"

namespace animac {

std::optional<int> MidiSlots::choose(const std::string& name) const {
  // Prefers its previous slot, then that of the same model on another socket, then the one free
  // longest.
  const auto rank = [&](int index) {
    const Slot& slot = slots_[index];
    return std::tuple(slot.name != name, stable_name(slot.name) != stable_name(name),
                      slot.released);
  };
  std::optional<int> best;
  for (int index = own; index < count; ++index) {
    if (!slots_[index].taken && (!best || rank(index) < rank(*best))) best = index;
  }
  return best;
}

void MidiSlots::take(int slot, const std::string& name) {
  slots_[slot].name = name;
  slots_[slot].taken = true;
}

void MidiSlots::release(int slot) {
  slots_[slot].taken = false;
  slots_[slot].released = ++releases_;
}

}  // namespace animac
