#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/rig/param_spec.hpp"

namespace animac {

using ParamId = std::uint32_t;      // an index into Values
using Values = std::vector<float>;  // the rig's rows, then each family's, member by member

constexpr ParamId param_id(RigParam param) noexcept { return static_cast<ParamId>(param.index); }

constexpr ParamId param_id(BoneParam param, std::size_t bone) noexcept {
  return static_cast<ParamId>(spec::rig_rows.size() + bone * spec::bone_rows.size() + param.index);
}

struct ParamValue {
  ParamId id;
  float value;
};

template <class Choice>
constexpr Choice as_choice(float value) noexcept {
  return static_cast<Choice>(static_cast<int>(value));
}

// The parameter ids of one member of a family: `ids["reach.*.x"]`.
template <const auto& Rows>
struct MemberIds {
  ParamId first;

  constexpr ParamId operator[](RowName<Rows> row) const noexcept {
    return first + static_cast<ParamId>(row.index);
  }
};

// The names of each family's members.
struct MemberNames {
  std::array<std::vector<std::string>, spec::families.size()> names;

  std::vector<std::string>& operator[](spec::Family family) {
    return names[static_cast<std::size_t>(family)];
  }
  const std::vector<std::string>& operator[](spec::Family family) const {
    return names[static_cast<std::size_t>(family)];
  }
  bool operator==(const MemberNames&) const = default;
};

// 1, 2 and so on, whatever a rig calls them.
std::vector<std::string> note_names();

// The parameters of one rig: each one's path, spec and id.
class ParamTable {
 public:
  explicit ParamTable(MemberNames member_names = {});
  ParamTable(std::vector<std::string> bone_names, std::vector<std::string> oscillator_names,
             std::vector<std::string> follower_names = {});

  std::size_t size() const noexcept { return specs_.size(); }
  const ParamSpec& spec(ParamId id) const noexcept { return *specs_[id]; }
  std::string path(ParamId id) const;
  Values defaults() const;

  const std::vector<std::string>& names(spec::Family kind) const noexcept { return of(kind).names; }
  const std::vector<std::string>& bone_names() const noexcept { return names(spec::Family::bone); }
  MemberNames member_names() const;
  ParamId first_of(spec::Family kind) const noexcept { return of(kind).id(0, 0); }

  template <const auto& Rows>
  MemberIds<Rows> ids(std::size_t member) const noexcept {
    constexpr spec::Family kind = spec::family_of(Rows);
    return {of(kind).id(member, 0)};
  }

  ParamId id(OscillatorParam param, std::size_t oscillator) const noexcept {
    return of(spec::Family::oscillator).id(oscillator, param.index);
  }
  ParamId follower_id(FollowerParam param, std::size_t follower) const noexcept {
    return of(spec::Family::follower).id(follower, param.index);
  }
  ParamId warp_id(WarpParam param, std::size_t warp) const noexcept {
    return of(spec::Family::warp).id(warp, param.index);
  }
  ParamId tone_id(ToneParam param, std::size_t tone) const noexcept {
    return of(spec::Family::tone).id(tone, param.index);
  }
  ParamId modulator_id(ModulatorParam param, std::size_t modulator) const noexcept {
    return of(spec::Family::modulator).id(modulator, param.index);
  }

  // The index, within its family, of the member that owns a parameter.
  std::size_t member_of(ParamId id) const noexcept {
    const Family& owner = owner_of(id);
    return (id - owner.first) / owner.rows.size();
  }

  // That member's first parameter, and how many it has.
  std::pair<ParamId, std::size_t> member_span(ParamId id) const noexcept {
    const Family& owner = owner_of(id);
    return {owner.id(member_of(id), 0), owner.rows.size()};
  }

  // The bone that a parameter belongs to, if any.
  std::optional<std::size_t> bone_of(ParamId id) const noexcept {
    if (id < first_of(spec::Family::bone) || id >= first_of(spec::Family::warp))
      return std::nullopt;
    return member_of(id);
  }

  // Every parameter that a target names, in order. The field follows the last dot; * matches within
  // a name or a field, and #3 is the third of its kind.
  std::vector<ParamId> match(std::string_view target) const;

  // The target that the user probably meant by one that matches nothing.
  std::optional<std::string> suggest(std::string_view target) const;

 private:
  struct Family {
    Family(std::span<const ParamSpec> family_rows, std::vector<std::string> member_names,
           std::size_t first_id);
    ParamId id(std::size_t member, std::size_t row) const noexcept {
      return static_cast<ParamId>(first + member * rows.size() + row);
    }
    std::vector<std::size_t> members(std::string_view pattern) const;

    std::span<const ParamSpec> rows;
    std::vector<std::string> names;
    std::map<std::string, std::size_t, std::less<>> by_name;
    std::size_t first;
  };

  const Family* family(std::string_view group) const;
  const Family& owner_of(ParamId id) const noexcept {
    const Family* owner = families_.data();
    while (owner != &families_.back() && id >= owner[1].first) ++owner;
    return *owner;
  }
  const Family& of(spec::Family kind) const noexcept {
    return families_[static_cast<std::size_t>(kind)];
  }

  std::vector<Family> families_;
  std::vector<const ParamSpec*> specs_;
};

}  // namespace animac
