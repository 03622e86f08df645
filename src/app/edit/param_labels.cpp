#include "app/edit/param_labels.hpp"

#include <fmt/format.h>

#include "app/edit/movers.hpp"
#include "core/base/text.hpp"
#include "core/rig/effect_kinds.hpp"

namespace animac {
namespace {

struct ParamLabel {
  std::string_view of, text;
};

// clang-format off
constexpr auto group_labels = std::to_array<ParamLabel>({
    {"clock", "frame rate"}, {"navel", "position"}, {"morph", "scene glide"}, {"shade", "light"},
    {"depth", "3-D display"}, {"keys", "key frames"}, {"motion", "size of moves"},
    {"section", "cross-section"}});

constexpr auto path_labels = std::to_array<ParamLabel>({
    {"clock.turns", "skin lines"},
    {"camera.yaw", "turn"}, {"camera.pitch", "tip"},
    {"camera.pan_x", "pan"}, {"camera.pan_y", "pan up"},
    {"beam.flyback", "jumps"},
    {"morph.time", "time"},
    {"shade.light", "amount"},
    {"keys.tempo", "in beats"},
    {"motion.exaggerate", "exaggerate"},
    {"voice.bend", "bend range"}, {"voice.blend", "cross-fade"},
    {"bone.*.wide", "width"}, {"bone.*.deep", "depth"}, {"bone.*.cycles", "waves"},
    {"bone.*.bend_theta", "curl round"}, {"bone.*.bend_phi", "curl up"},
    {"spring.*.rate", "stiffness"},
    {"look.*.most", "limit"},
    {"reach.*.pole_x", "knee out"}, {"reach.*.pole_y", "knee up"}, {"reach.*.pole_z", "knee front"},
    {"warp.*.move_x", "slide"}, {"warp.*.move_y", "slide up"},
    {"warp.*.stretch_x", "widen"}, {"warp.*.stretch_y", "heighten"}});

constexpr auto field_labels = std::to_array<ParamLabel>({
    {"theta", "turn"}, {"phi", "tilt"}, {"r", "thickness"},
    {"x", "across"}, {"y", "up"}, {"z", "forward"},
    {"at", "start"}, {"run", "play"}, {"weight", "amount"}});
// clang-format on

std::string_view label_or(std::span<const ParamLabel> labels, std::string_view of,
                          std::string_view otherwise) {
  const auto found = std::ranges::find(labels, of, &ParamLabel::of);
  return found != labels.end() ? found->text : otherwise;
}

}  // namespace

std::string param_label(const Rig& rig, ParamId id) {
  if (const EffectField* field = effect_field(rig, id)) return std::string(field->label);
  const ParamSpec& row = rig.params().spec(id);
  if (row.group() == "blend")
    return rig.params().names(spec::Family::blend)[rig.params().member_of(id)];
  std::string text(
      label_or(path_labels, row.path, label_or(field_labels, row.field(), row.field())));
  std::ranges::replace(text, '_', ' ');
  return text;
}

std::string param_title(const Rig& rig, ParamId id) {
  const std::string path = rig.params().path(id);
  const std::string_view prefix = std::string_view(path).substr(0, path.rfind('.'));
  if (rig.params().spec(id).group() == "blend") return group_title(prefix);
  if (effect_field(rig, id) != nullptr)
    return fmt::format("{} {}", prefix.substr(prefix.find('.') + 1),
                       lower_case(param_label(rig, id)));
  const std::optional<std::size_t> bone = rig.params().bone_of(id);
  return fmt::format("{} {}", bone ? rig.bones()[*bone].name : group_title(prefix),
                     param_label(rig, id));
}

std::string group_title(std::string_view prefix) {
  std::string title(label_or(group_labels, prefix, prefix));
  if (const std::size_t dot = title.find('.'); dot != std::string::npos) title[dot] = ' ';
  return title;
}

}  // namespace animac
