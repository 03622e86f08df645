#pragma once

#include <array>
#include <numeric>
#include <set>
#include <span>
#include <vector>

#include "core/rig/param_table.hpp"

namespace animac {

// A lane is one parameter over time. Oscillators and followers need none: their effect is in the
// other lanes.
inline constexpr auto taped_families = static_cast<std::size_t>(spec::Family::oscillator);

// How many of a rig's parameters a tape can hold. They have the lowest ids.
inline std::size_t lane_count(const ParamTable& params) noexcept {
  return params.first_of(spec::Family::oscillator);
}

constexpr const ParamSpec& rig_row(RigParam param) noexcept { return spec::rig_rows[param.index]; }

constexpr std::array<ParamId, spec::bone_rows.size()> values_of_bone(std::size_t bone) noexcept {
  std::array<ParamId, spec::bone_rows.size()> ids{};
  std::iota(ids.begin(), ids.end(), param_id("bone.*.theta", bone));
  return ids;
}

// Rows of the parameter table. Those of version 1 are on every tape, whether here or not.
using RowSet = std::set<const ParamSpec*>;

// If notes are on, or have any row, adds all that playing them may come to need.
void complete_note_rows(RowSet& rows);

// The lanes of one reel: a rig's parameters in their usual order, omitting the rows that it does
// not hold. So version 1's rig rows keep their numbers.
class LaneList {
 public:
  // The lanes of one row, for every member that has it.
  struct Run {
    const ParamSpec* row;
    int family;  // -1 for the rig's own
    std::size_t first;
    std::size_t stride;
    std::size_t count;

    std::size_t lane(std::size_t member) const noexcept { return first + member * stride; }
  };

  explicit LaneList(MemberNames member_names = {}, const RowSet& rows = {});
  // Has every row, so its lane numbers equal the table's ids.
  explicit LaneList(const ParamTable& params);

  std::size_t size() const noexcept { return specs_.size(); }
  const ParamSpec& spec(std::size_t lane) const noexcept { return *specs_[lane]; }
  std::span<const Run> runs() const noexcept { return runs_; }
  const Run* find(const ParamSpec* row) const noexcept;

  // Only of families that have lanes.
  const MemberNames& member_names() const noexcept { return member_names_; }
  const std::vector<std::string>& bones() const noexcept {
    return member_names_[spec::Family::bone];
  }
  RowSet rows() const;

 private:
  void add(std::span<const ParamSpec> rows, const RowSet& wanted, int family, std::size_t count);

  MemberNames member_names_;
  std::vector<Run> runs_;
  std::vector<const ParamSpec*> specs_;
};

// #1, #2 and so on, for members whose names are not known.
std::vector<std::string> numbered_names(std::size_t count);

// Maps the lanes of one list to those of another, by name.
class LaneMap {
 public:
  struct Link {
    std::uint32_t from, to;
  };

  LaneMap() = default;
  LaneMap(const LaneList& from, const LaneList& to);

  std::span<const Link> links() const noexcept { return links_; }

  // Leaves each lane that has no source as it is,
  void copy(std::span<const float> from, std::span<float> to) const noexcept;
  // or puts `absent` there.
  void copy(std::span<const float> from, std::span<float> to, float absent) const noexcept;

 private:
  std::vector<Link> links_;
  std::size_t size_ = 0;  // of the second list
};

}  // namespace animac
