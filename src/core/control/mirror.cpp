#include "core/control/mirror.hpp"

#include <array>
#include <glm/geometric.hpp>
#include <utility>

#include "core/base/maths.hpp"
#include "core/base/text.hpp"
#include "core/rig/angles.hpp"

namespace animac {

std::vector<std::string> twin_names(const std::string& name) {
  using Swap = std::pair<std::string_view, std::string_view>;
  constexpr std::array swaps{Swap{"left", "right"}, Swap{"right", "left"}, Swap{"l", "r"},
                             Swap{"r", "l"}};
  const auto is_letter = [&](std::size_t i) {
    return i < name.size() && name[i] >= 'a' && name[i] <= 'z';
  };

  std::vector<std::string> names;
  for (const auto& [from, to] : swaps) {
    for (auto at = name.find(from); at != std::string::npos; at = name.find(from, at + 1)) {
      if (from.size() == 1 && (is_letter(at - 1) || is_letter(at + 1))) continue;
      names.push_back(std::string(name).replace(at, from.size(), to));
    }
  }
  return names;
}

Mirror::Mirror(const Rig& rig) : rig_(rig), posed_(pose(rig, rig.rest())) {
  for (std::size_t i = 0; i < rig.bones().size(); ++i)
    by_name_.emplace(lower_case(rig.bones()[i].name), i);
}

// The direction in which a parameter moves its bone at rest.
glm::dvec3 Mirror::direction(std::string_view field, std::size_t bone) const {
  if (field == "phi") {
    const double twist = radians(rig_.rest()[param_id("bone.*.twist", bone)]);
    const glm::dmat3& axes = posed_[bone].start.axes;
    return std::cos(twist) * axes[0] - std::sin(twist) * axes[2];
  }
  return joint_axes(rig_, rig_.rest(), posed_, bone)[field[0] - 'x'];
}

std::optional<Control> Mirror::twin(const Control& control) const {
  const std::optional<std::size_t> bone = rig_.params().bone_of(control.target);
  if (!bone) return std::nullopt;
  const std::vector<std::string> names = twin_names(lower_case(rig_.bones()[*bone].name));
  const auto name =
      std::ranges::find_if(names, [&](const std::string& n) { return by_name_.contains(n); });
  if (name == names.end()) return std::nullopt;
  const std::size_t other = by_name_.at(*name);

  // A pose can be written in two ways, so only the geometry can tell which way phi or x must go.
  const std::string_view field = rig_.params().spec(control.target).field();
  const bool turns = field == "theta" || field == "twist";
  const bool leans = field == "phi" || field == "x" || field == "y" || field == "z";
  const bool opposed = turns || (leans && glm::dot(direction(field, *bone) * glm::dvec3(-1, 1, 1),
                                                   direction(field, other)) < 0);

  Control twin = control;
  twin.target += param_id("bone.*.theta", other) - param_id("bone.*.theta", *bone);
  twin.feedback = false;
  if (control.blend == Blend::multiply || !(turns || leans)) return twin;
  const float sign = opposed ? -1 : 1;
  const float shift = control.blend == Blend::add
                          ? 0
                          : rig_.rest()[twin.target] - sign * rig_.rest()[control.target];
  twin.first = shift + sign * control.first;
  twin.last = shift + sign * control.last;
  twin.step *= sign;
  return twin;
}

}  // namespace animac
