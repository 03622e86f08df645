#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rig/param_spec.hpp"

namespace animac {

using ParamId = std::uint32_t;      // an index into Values
using Values = std::vector<float>;  // the rig's rows, then each bone's, oscillator's and follower's

constexpr ParamId param_id(RigParam param) noexcept { return static_cast<ParamId>(param.index); }

constexpr ParamId param_id(BoneParam param, std::size_t bone) noexcept {
  return static_cast<ParamId>(spec::rig_rows.size() + bone * spec::bone_rows.size() + param.index);
}

struct Setting {
  ParamId id;
  float value;
};

template <class Choice>
constexpr Choice as_choice(float value) noexcept {
  return static_cast<Choice>(static_cast<int>(value));
}

// The parameter rows laid out for one rig: every value's path, spec and place.
class ParamTable {
 public:
  ParamTable() : ParamTable({}, {}) {}
  ParamTable(std::vector<std::string> bone_names, std::vector<std::string> oscillator_names,
             std::vector<std::string> follower_names = {});

  std::size_t size() const noexcept { return specs_.size(); }
  const ParamSpec& spec(ParamId id) const noexcept { return *specs_[id]; }
  std::string path(ParamId id) const;
  Values defaults() const;
  const std::vector<std::string>& bone_names() const noexcept { return bones_.names; }

  ParamId id(OscillatorParam param, std::size_t oscillator) const noexcept {
    return oscillators_.id(oscillator, param.index);
  }

  ParamId follower_id(FollowerParam param, std::size_t follower) const noexcept {
    return followers_.id(follower, param.index);
  }

  // Which bone, oscillator or follower a value is of, counted among its own kind.
  std::size_t member_of(ParamId id) const noexcept {
    const Family& owner = id >= followers_.first     ? followers_
                          : id >= oscillators_.first ? oscillators_
                                                     : bones_;
    return (id - owner.first) / owner.rows.size();
  }

  // The bone that a value belongs to, if any.
  std::optional<std::size_t> bone_of(ParamId id) const noexcept {
    if (id < bones_.first || id >= oscillators_.first) return std::nullopt;
    return member_of(id);
  }

  // Every value that a target names, in order. The field follows the last dot; * matches within a
  // name or a field, and #3 is the third of its kind.
  std::vector<ParamId> match(std::string_view target) const;

  // The target that the user probably meant by one that matches nothing.
  std::optional<std::string> suggest(std::string_view target) const;

 private:
  // Things that have a name and the same rows each.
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

  Family bones_;
  Family oscillators_;
  Family followers_;
  std::vector<const ParamSpec*> specs_;
};

}  // namespace animac
