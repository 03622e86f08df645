#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace animac {

// Assigns each port a slot, and the same one when it reconnects.
class MidiSlots {
 public:
  static constexpr int count = 16;
  static constexpr int own = 2;  // the first slots, reserved for animac:in

  // The free slot that suits a port of this full name best, if any is free.
  std::optional<int> choose(const std::string& name) const;

  void take(int slot, const std::string& name);
  void release(int slot);

 private:
  struct Slot {
    std::string name;  // of the port that has it, or had it last
    bool taken = false;
    std::int64_t released = 0;  // counted in releases; 0 is never
  };

  std::array<Slot, count> slots_;
  std::int64_t releases_ = 0;
};

}  // namespace animac
