#include "hosts/plugin/core/host_parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace animac {
namespace {

// The ranges are not the table's own, which may be tuned. They reach as far down as up, so that 0
// is exact in a host that counts from 0 to 1. A choice's reach is its number of words.
struct AutomatedRow {
  std::string_view path;
  float reach;
};

// clang-format off
constexpr auto automated_rows = std::to_array<AutomatedRow>({
    {"camera.yaw", 360}, {"camera.pitch", 180}, {"camera.roll", 360}, {"camera.zoom", 2},
    {"camera.perspective", 1}, {"camera.pan_x", 2}, {"camera.pan_y", 2},
    {"navel.x", 2}, {"navel.y", 2}, {"navel.z", 2},
    {"beam.brightness", 1}, {"beam.blackout", 2},
    {"shade.light", 1}, {"shade.theta", 360}, {"shade.phi", 180}, {"shade.fog", 1},
    {"shade.outline", 1}, {"shade.skin", 1},
    {"keys.weight", 1}, {"motion.exaggerate", 2},
    {"voice.notes", 3}, {"voice.chord", 2}, {"voice.pitch", 1024}, {"voice.attack", 4},
    {"voice.decay", 4}, {"voice.sustain", 1}, {"voice.release", 4}, {"voice.glide", 2},
    {"voice.bend", 24}, {"voice.wheel", 1}, {"voice.velocity", 1}, {"voice.level", 1},
    {"voice.blend", 1},
    {"blend.*.weight", 2},
    {"clip.*.weight", 1},
    {"effect.*.amount", 1}, {"effect.*.strength", 2}, {"effect.*.count", 64}, {"effect.*.size", 2},
    {"effect.*.radius", 2}, {"effect.*.length", 1}, {"effect.*.angle", 360},
    {"effect.*.phase", 360}, {"effect.*.centre_x", 4}, {"effect.*.centre_y", 4},
    {"effect.*.grid", 1}, {"effect.*.delay", 2}, {"effect.*.decay", 1},
    {"effect.*.a", 1}, {"effect.*.b", 1}, {"effect.*.c", 1}, {"effect.*.d", 1},
    {"bone.*.theta", 360}, {"bone.*.phi", 180}, {"bone.*.r", 0.5F},
});
// clang-format on

std::span<const ParamSpec> rows_of(std::optional<spec::Family> family) {
  return family ? spec::families[static_cast<std::size_t>(*family)] : spec::rig_rows;
}

HostParameter host_parameter(const AutomatedRow& automated, std::optional<spec::Family> family,
                             std::size_t slot) {
  const std::span<const ParamSpec> rows = rows_of(family);
  const auto row = std::ranges::find(rows, automated.path, &ParamSpec::path);
  if (row == rows.end()) throw std::logic_error("an automated parameter has left the table");
  std::string symbol = family ? fmt::format("{}_{}_{}", row->group(), slot + 1, row->field())
                              : fmt::format("{}_{}", row->group(), row->field());
  std::string name = symbol;
  std::ranges::replace(name, '_', ' ');
  name.front() += 'A' - 'a';
  if (row->field() == "r") name.back() = 'R';
  const float low = row->kind == Kind::choice ? 0 : -automated.reach;
  return {std::move(symbol), std::move(name), low, automated.reach, &*row, family, slot};
}

std::vector<HostParameter> list_host_parameters() {
  std::vector<HostParameter> all{{"bypass", "Bypass"}, {"edits", "Edits", 0, 999}};
  for (const AutomatedRow& automated : automated_rows) {
    if (automated.path.find('*') == automated.path.npos)
      all.push_back(host_parameter(automated, {}, 0));
  }
  for (const auto& [family, word, slots] : slot_families) {
    for (std::size_t slot = 0; slot < slots; ++slot) {
      for (const AutomatedRow& automated : automated_rows) {
        if (automated.path.starts_with(word))
          all.push_back(host_parameter(automated, family, slot));
      }
    }
  }
  return all;
}

// Of too many bones, those nearest the root: legs matter more than fingers.
std::vector<std::string> names_to_automate(const Rig& rig, const SlotFamily& kind) {
  const std::vector<std::string>& names = rig.params().names(kind.family);
  if (kind.family != spec::Family::bone || names.size() <= kind.slots) return names;
  std::vector<int> depths(names.size());
  for (const std::size_t bone : rig.parents_first()) {
    if (const int parent = rig.bones()[bone].parent; parent != navel)
      depths[bone] = depths[parent] + 1;
  }
  std::vector<std::size_t> bones(names.size());
  std::iota(bones.begin(), bones.end(), 0);
  std::ranges::sort(bones, {}, [&](std::size_t bone) { return std::pair(depths[bone], bone); });
  bones.resize(kind.slots);
  std::ranges::sort(bones);
  std::vector<std::string> nearest(bones.size());
  std::ranges::transform(bones, nearest.begin(), [&](std::size_t bone) { return names[bone]; });
  return nearest;
}

bool has_name(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

void follow_renaming(std::vector<std::string>& slots, const std::vector<std::string>& before,
                     const std::vector<std::string>& names) {
  for (std::size_t i = 0; before.size() == names.size() && i < names.size(); ++i) {
    if (before[i] != names[i] && !has_name(names, before[i]) && !has_name(slots, names[i]))
      std::ranges::replace(slots, before[i], names[i]);
  }
}

}  // namespace

std::span<const HostParameter> host_parameters() {
  static const std::vector<HostParameter> all = list_host_parameters();
  return all;
}

// What an edit adds takes a slot that was never used, so as not to inherit another's automation.
void assign_slots(MemberNames& slots, const Rig& rig, const Rig* before) {
  for (const SlotFamily& kind : slot_families) {
    std::vector<std::string>& taken = slots[kind.family];
    const std::vector<std::string>& names = rig.params().names(kind.family);
    taken.resize(std::min(taken.size(), kind.slots));
    if (before != nullptr) follow_renaming(taken, before->params().names(kind.family), names);
    for (const std::string& name : names_to_automate(rig, kind)) {
      if (has_name(taken, name)) continue;
      const auto stale = std::ranges::find_if(
          taken, [&](const std::string& other) { return !has_name(names, other); });
      if (taken.size() < kind.slots && (before != nullptr || stale == taken.end())) {
        taken.push_back(name);
      } else if (stale != taken.end()) {
        *stale = name;
      }
    }
    while (before == nullptr && !taken.empty() && !has_name(names, taken.back())) taken.pop_back();
  }
}

std::vector<AutomationLink> automation_links(const MemberNames& slots, const Rig& rig) {
  const std::span<const HostParameter> all = host_parameters();
  std::vector<AutomationLink> links;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const HostParameter& parameter = all[i];
    if (parameter.row == nullptr) continue;
    const std::span<const ParamSpec> rows = rows_of(parameter.family);
    auto id = static_cast<std::size_t>(parameter.row - rows.data());
    if (const std::optional<spec::Family> family = parameter.family) {
      const std::vector<std::string>& names = rig.params().names(*family);
      if (parameter.slot >= slots[*family].size()) continue;
      const auto member = std::ranges::find(names, slots[*family][parameter.slot]);
      if (member == names.end()) continue;
      id += rig.params().first_of(*family) +
            static_cast<std::size_t>(member - names.begin()) * rows.size();
    }
    links.push_back({i, static_cast<ParamId>(id)});
  }
  return links;
}

}  // namespace animac
