#include "core/deck/lanes.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace animac {
namespace {

static_assert(std::ranges::is_sorted(spec::rig_rows, {}, &ParamSpec::since),
              "the first version's rig rows have the same lanes on every tape");

RowSet every_row() {
  RowSet rows;
  for (const ParamSpec& row : spec::rig_rows) rows.insert(&row);
  for (const std::span<const ParamSpec> family : spec::families) {
    for (const ParamSpec& row : family) rows.insert(&row);
  }
  return rows;
}

// For each name in both lists, its index in the first and in the second.
std::vector<LaneMap::Link> shared_names(std::span<const std::string> from,
                                        std::span<const std::string> to) {
  std::map<std::string_view, std::uint32_t> places;
  for (std::uint32_t member = 0; member < from.size(); ++member)
    places.emplace(from[member], member);
  std::vector<LaneMap::Link> links;
  for (std::uint32_t member = 0; member < to.size(); ++member) {
    if (const auto found = places.find(to[member]); found != places.end())
      links.push_back({found->second, member});
  }
  return links;
}

}  // namespace

void complete_note_rows(RowSet& rows) {
  if (!rows.contains(&rig_row("voice.notes")) && std::ranges::none_of(rows, &ParamSpec::is_note))
    return;
  for (const ParamSpec& row : spec::note_rows) rows.insert(&row);
  rows.insert({&rig_row("voice.wheel"), &rig_row("voice.choke")});
}

LaneList::LaneList(MemberNames member_names, const RowSet& rows) {
  member_names[spec::Family::note] = note_names();
  add(spec::rig_rows, rows, -1, 1);
  for (std::size_t family = 0; family < taped_families; ++family) {
    const std::size_t before = size();
    add(spec::families[family], rows, static_cast<int>(family), member_names.names[family].size());
    if (size() > before) member_names_.names[family] = std::move(member_names.names[family]);
  }
}

LaneList::LaneList(const ParamTable& params) : LaneList(params.member_names(), every_row()) {}

void LaneList::add(std::span<const ParamSpec> rows, const RowSet& wanted, int family,
                   std::size_t count) {
  std::vector<const ParamSpec*> held;
  for (const ParamSpec& row : rows) {
    if (row.since == 1 || (count > 0 && wanted.contains(&row))) held.push_back(&row);
  }
  for (std::size_t i = 0; i < held.size(); ++i)
    runs_.push_back({held[i], family, size() + i, held.size(), count});
  for (std::size_t member = 0; member < count; ++member)
    specs_.insert(specs_.end(), held.begin(), held.end());
}

const LaneList::Run* LaneList::find(const ParamSpec* row) const noexcept {
  const auto found = std::ranges::find(runs_, row, &Run::row);
  return found != runs_.end() ? &*found : nullptr;
}

RowSet LaneList::rows() const {
  RowSet rows;
  for (const Run& run : runs_) rows.insert(run.row);
  return rows;
}

std::vector<std::string> numbered_names(std::size_t count) {
  std::vector<std::string> names(count, "#");
  for (std::size_t i = 0; i < count; ++i) names[i] += std::to_string(i + 1);
  return names;
}

LaneMap::LaneMap(const LaneList& from, const LaneList& to) : size_(to.size()) {
  std::map<int, std::vector<Link>> members{{-1, {{0, 0}}}};
  for (std::size_t family = 0; family < taped_families; ++family) {
    members[static_cast<int>(family)] =
        shared_names(from.member_names().names[family], to.member_names().names[family]);
  }
  for (const LaneList::Run& run : to.runs()) {
    const LaneList::Run* source = from.find(run.row);
    if (source == nullptr) continue;
    for (const Link member : members[run.family]) {
      links_.push_back({static_cast<std::uint32_t>(source->lane(member.from)),
                        static_cast<std::uint32_t>(run.lane(member.to))});
    }
  }
}

void LaneMap::copy(std::span<const float> from, std::span<float> to) const noexcept {
  for (const Link link : links_) to[link.to] = from[link.from];
}

void LaneMap::copy(std::span<const float> from, std::span<float> to, float absent) const noexcept {
  std::ranges::fill(to.first(size_), absent);
  copy(from, to);
}

}  // namespace animac
