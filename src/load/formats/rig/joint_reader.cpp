#include "load/formats/rig/joint_reader.hpp"

#include <fmt/format.h>

#include <glm/matrix.hpp>

#include "core/rig/angles.hpp"
#include "core/rig/rotation.hpp"

namespace animac {
namespace {

// In the order of `JointConstraints::Type`.
constexpr auto type_words =
    std::to_array<std::string_view>({"ball", "revolute", "prismatic", "fixed"});

void read_limit(const TomlValue& value, std::size_t row, JointConstraints& constraints) {
  const std::vector<TomlValue> ends = value.list();
  if (value.type() != TomlValue::Type::list) return;
  const ParamSpec& field = spec::bone_rows[row];
  const auto end = [&](std::size_t i) {
    return ends[i].number(std::max(field.limits.min, -1e6F), 1e6).value_or(0);
  };
  if (ends.size() != 2 || end(0) > end(1)) {
    value.error("these are not limits", "give the least and then the most, like [0, 150]");
  } else if (field.wrap == Wrap::none || end(1) - end(0) < 360) {
    constraints.limits.push_back({row, end(0), end(1)});
  }
}

// Locks each angle but the joint's axis at its current value.
void lock_angles(JointConstraints& constraints, const Angles& angles) {
  if (constraints.type == JointConstraints::Type::ball) return;
  const std::array degrees{angles.theta_deg, angles.phi_deg, angles.twist_deg};
  for (std::size_t i = 0; i < angle_rows.size(); ++i) {
    const double locked = spec::bone_rows[angle_rows[i]].constrain(degrees[i]);
    if (constraints.type != JointConstraints::Type::revolute || angle_rows[i] != constraints.axis)
      constraints.limits.push_back({angle_rows[i], locked, locked});
  }
}

// Builds bones along the table's frames, each a child of the last.
class ChainBuilder {
 public:
  explicit ChainBuilder(double r) : r_(r) {}

  // Rotates the current frame without adding a bone.
  void turn(Axis axis, double degrees) { frame_ = frame_ * rotation(axis, degrees); }

  void add_link(const std::string& name, double a) {
    if (a != 0) add_fixed(name, rotation(Axis::z, a > 0 ? -90 : 90), std::abs(a), r_);
  }

  // Theta turns the negative way about its parent's d. So the parent points along -z, and the
  // joint's own theta is the table's.
  void add_joint(const std::string& name, double theta_deg, double d,
                 JointConstraints constraints) {
    const glm::dmat3 down = rotation(Axis::x, -90);
    add_fixed(name + ".axis", down, 0, 0);
    const Angles angles{theta_deg, d < 0 ? 0.0 : 180.0, 0};
    lock_angles(constraints, angles);
    parts_.push_back({name, std::move(constraints), angles, std::abs(d), 1.25 * r_});
    frame_ = glm::transpose(bone_axes(0, angles.phi_deg, 0)) * glm::transpose(down);
  }

  Rig finish() {
    add_fixed("tip", rotation(Axis::x, 90), 0, 0);
    std::vector<Bone> bones(parts_.size());
    for (std::size_t i = 0; i < bones.size(); ++i)
      bones[i] = {.name = parts_[i].name,
                  .parent = static_cast<int>(i) - 1,
                  .constraints = parts_[i].constraints};
    Rig rig(std::move(bones));
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const auto set = [&](BoneParam param, double value) {
        rig.set_rest(param_id(param, i), value);
      };
      set("bone.*.joint", static_cast<double>(Joint::relative));
      set("bone.*.theta", parts_[i].angles.theta_deg);
      set("bone.*.phi", parts_[i].angles.phi_deg);
      set("bone.*.twist", parts_[i].angles.twist_deg);
      set("bone.*.length", parts_[i].length);
      set("bone.*.r",
          parts_[i].length > 0 || parts_[i].constraints.type == JointConstraints::Type::prismatic
              ? parts_[i].r
              : 0);
    }
    return rig;
  }

 private:
  struct Part {
    std::string name;
    JointConstraints constraints;
    Angles angles;
    double length, r;
  };

  // `axes` are relative to the current frame.
  void add_fixed(const std::string& name, const glm::dmat3& axes, double length, double r) {
    const Angles angles = angles_for(glm::quat_cast(frame_ * axes), {});
    JointConstraints constraints{JointConstraints::Type::fixed};
    lock_angles(constraints, angles);
    parts_.push_back({name, std::move(constraints), angles, length, r});
    frame_ = glm::transpose(axes);
  }

  double r_;
  glm::dmat3 frame_{1};  // the table's, in the last bone's axes
  std::vector<Part> parts_;
};

}  // namespace

std::vector<float> read_radii(const TomlValue& value) {
  const std::vector<TomlValue> points = value.list();
  if (value.type() != TomlValue::Type::list) return {1};
  if (points.empty() || points.size() > max_profile_points) {
    value.error(fmt::format("a profile cannot have {} points", points.size()),
                fmt::format("give it from 1 to {}", max_profile_points));
    return {1};
  }
  std::vector<float> profile;
  profile.reserve(points.size());
  for (const TomlValue& point : points) {
    profile.push_back(static_cast<float>(point.number(0, spec::vast).value_or(1)));
  }
  return profile;
}

JointConstraints read_joint_constraints(const TomlValue& bone) {
  using Type = JointConstraints::Type;
  constexpr auto tweens = std::to_array<std::string_view>({"angles", "arc"});
  constexpr auto turns = std::to_array<std::string_view>({"phi", "theta", "twist"});
  constexpr auto slides = std::to_array<std::string_view>({"length", "x", "y", "z"});
  const auto row_of = [](std::string_view field) -> std::size_t {
    return std::ranges::find(spec::bone_rows, field, &ParamSpec::field) - spec::bone_rows.begin();
  };

  JointConstraints constraints{
      .type = static_cast<Type>(bone["type"].choice(type_words).value_or(0)),
      .arcs = bone["tween"].choice(tweens) == 1};
  const TomlValue limits = bone["limits"];
  if (constraints.type == Type::revolute || constraints.type == Type::prismatic) {
    const auto axes =
        constraints.type == Type::revolute ? std::span<const std::string_view>(turns) : slides;
    constraints.axis = row_of(axes[bone["axis"].choice(axes).value_or(0)]);
    read_limit(limits, constraints.axis, constraints);
  } else {
    bone.reject_key("axis", "only a joint that has one way to move has an axis",
                    R"(add type = "revolute" or "prismatic")");
    if (constraints.type == Type::fixed) {
      bone.reject_key("limits", "a fixed joint has no travel to limit", "take this out");
    } else if (limits.type() == TomlValue::Type::list) {
      limits.error("a ball joint has three angles to limit",
                   R"(write limits = { phi = [0, 150] }, or add type = "revolute")");
    } else if (limits) {
      for (const std::string_view field : turns)
        read_limit(limits[field], row_of(field), constraints);
    }
  }
  const auto written = [&](const char* key) {
    return bone[key].type() == TomlValue::Type::number ? bone[key].number().value_or(0) : 0;
  };
  if (constraints.type != Type::ball)
    lock_angles(constraints, {written("theta"), written("phi"), written("twist")});
  return constraints;
}

Rig read_chain(const TomlValue& chain) {
  constexpr auto conventions = std::to_array<std::string_view>({"standard", "modified"});
  constexpr auto ups = std::to_array<std::string_view>({"y", "z"});
  constexpr std::size_t most_links = 20;
  const bool is_modified = chain["convention"].choice(conventions) == 1;
  ChainBuilder builder(chain["r"].number(0, 1e6).value_or(0));
  if (chain["up"].choice(ups) == 1) builder.turn(Axis::x, -90);

  std::vector<TomlValue> links = chain.required("links", "[{ a = 0.5 }, { a = 0.4 }]").tables();
  if (links.size() > most_links)
    throw Error(links[most_links].place(), "the chain has too many links",
                fmt::format("keep to {}", most_links));
  for (std::size_t i = 0; i < links.size(); ++i) {
    const auto number = [&](const char* key) {
      return links[i][key].number(-1e6, 1e6).value_or(0);
    };
    const std::string name = std::to_string(i + 1);
    const bool slides = links[i]["type"].choice(std::span(type_words).subspan(1, 2)) == 1;
    JointConstraints constraints{
        slides ? JointConstraints::Type::prismatic : JointConstraints::Type::revolute,
        slides ? length_row : theta_row};
    read_limit(links[i]["limits"], constraints.axis, constraints);
    const double d = slides ? links[i]["d"].number(0, 1e6).value_or(0) : number("d");

    if (!is_modified) builder.add_joint(name, number("theta"), d, constraints);
    builder.add_link(name + ".link", number("a"));
    builder.turn(Axis::x, number("alpha"));
    if (is_modified) builder.add_joint(name, number("theta"), d, constraints);
  }
  return builder.finish();
}

}  // namespace animac
