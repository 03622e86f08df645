#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/engine/automation.hpp"
#include "core/rig/rig.hpp"

namespace animac {

// One of the parameters that a DAW sees. It is added to a value of the rig, and rests at 0.
//
// Projects store its index, its symbol and its range, so those never change: only add at the end.
struct HostParameter {
  std::string symbol, name;
  float low = 0, high = 1;
  const ParamSpec* row = nullptr;      // null for the two below
  std::optional<spec::Family> family;  // none for a row of the whole rig
  std::size_t slot = 0;                // which of that family, from 0

  bool is_choice() const noexcept { return row != nullptr && row->kind == Kind::choice; }
};

inline constexpr std::size_t bypass_parameter = 0;
// Counts changes in the window that no other parameter shows, so that the DAW offers to save them.
inline constexpr std::size_t edits_parameter = 1;

std::span<const HostParameter> host_parameters();

// A rig's bones, effects, blends and clips get numbered slots, and a project keeps who has which.
// So automation stays with a name when the rig is edited, or changed for one that has the name too.
// `before` is the same rig before an edit, or null.
void assign_slots(MemberNames& slots, const Rig& rig, const Rig* before);

// A parameter whose slot is empty, or has a name that the rig lacks, is linked to nothing.
std::vector<AutomationLink> automation_links(const MemberNames& slots, const Rig& rig);

struct SlotFamily {
  spec::Family family;
  const char* word;
  std::size_t slots;
};

inline constexpr std::array slot_families{
    SlotFamily{spec::Family::blend, "blend", 16}, SlotFamily{spec::Family::clip, "clip", 8},
    SlotFamily{spec::Family::effect, "effect", 8}, SlotFamily{spec::Family::bone, "bone", 64}};

}  // namespace animac
