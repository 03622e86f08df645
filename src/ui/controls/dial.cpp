#include "ui/controls/dial.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/base/maths.hpp"

namespace animac {
namespace {

// Grey while the tape controls it, since turning it would then do nothing.
ImU32 knob_colour(const PanelModel& model, ParamId id) {
  const std::optional<std::size_t> bone = model.rig().params().bone_of(id);
  const Frame& frame = model.frame();
  const bool from_tape = frame.tape.present && !frame.tape.touch && !model.is_building() && bone &&
                         frame.armed[*bone] == 0;
  return from_tape ? palette::faint : colour_of(model.rig().params().spec(id));
}

// An angle's dial is a full circle, with 0 at the top.
float bearing_of(const ParamSpec& row, float value) {
  if (row.kind == Kind::angle) return static_cast<float>(radians(centred_deg(value))) - pi / 2;
  return pi *
         (0.75F + 1.5F * saturate((value - row.travel.min) / (row.travel.max - row.travel.min)));
}

ImVec2 on_circle(ImVec2 centre, float radius, float bearing) {
  return centre + ImVec2(std::cos(bearing), std::sin(bearing)) * radius;
}

void draw_arc(ImVec2 centre, float radius, float from, float to, ImU32 colour, float thickness) {
  if (std::abs(to - from) < 0.02F) return;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PathArcTo(centre, radius, std::min(from, to), std::max(from, to), 28);
  list.PathStroke(colour, 0, thickness);
}

void draw_swing(const PanelModel& model, ParamId id, const ParamSpec& row, ImVec2 centre,
                float radius) {
  const Range swing = model.swing(id);
  if (swing.min == swing.max) return;
  const float setting = model.setting(id);
  const auto bearing_with = [&](float added) {
    return row.kind == Kind::angle
               ? bearing_of(row, setting) +
                     static_cast<float>(radians(std::clamp(added, -360.0F, 360.0F)))
               : bearing_of(row, setting + added);
  };
  const float from = bearing_with(swing.min);
  const float to = bearing_with(swing.max);
  const float padding = std::max(px(6) / radius - (to - from), 0.0F) / 2;  // so that a little shows
  draw_arc(centre, radius, from - padding, to + padding, palette::with_alpha(palette::violet, 200),
           px(1.6F));
  const Values& playing = model.frame().values;
  if (playing.size() == model.values().size()) {
    ImGui::GetWindowDrawList()->AddCircleFilled(
        on_circle(centre, radius, bearing_of(row, playing[id])), px(2), palette::violet);
  }
}

}  // namespace

bool is_count(const ParamSpec& row) {
  return row.path == "effect.*.count" || row.path == "voice.channel" || row.path == "voice.bend";
}

std::string value_text(const ParamSpec& row, float value) {
  if (std::string word = row.format(value); row.value_of(word)) return word;
  if (value == 0 && row.path == "voice.channel") return "all";
  if (value == 0 && (row.path == "voice.pitch" || row.unit == Unit::beats)) return "off";
  if (row.path == "spring.*.floor" && value == row.default_value) return "none";
  if (std::abs(value) >= 1e5F) return fmt::format("{:.0e}", value);
  if (row.unit == Unit::beats) return fmt::format("{:g}", std::round(value * 100) / 100);
  const float span = row.travel.max - row.travel.min;
  const bool is_whole = is_count(row) && std::abs(value - std::round(value)) < 0.005F;
  const int places = span >= 100 || is_whole ? 0 : span > 2 ? 2 : 3;
  if (std::abs(value) < 0.5 * std::pow(10, -places)) value = 0;  // no -0
  return fmt::format("{:.{}f}{}", value, places,
                     row.unit == Unit::degrees   ? "°"
                     : row.unit == Unit::hertz   ? " Hz"
                     : row.unit == Unit::seconds ? " s"
                                                 : "");
}

std::string swing_text(const ParamSpec& row, Range swing) {
  const auto text = [&](float value) {
    return fmt::format("{:.{}g}{}", value + 0.0F, std::abs(value) < 1000 ? 3 : 6,
                       row.unit == Unit::degrees ? "°" : "");
  };
  return swing.min == -swing.max && swing.max > 0
             ? "±" + text(swing.max)
             : fmt::format("{} to {}", text(swing.min), text(swing.max));
}

ImU32 colour_of(const ParamSpec& row) {
  return row.field() == "theta" ? palette::blue
         : row.field() == "r"   ? palette::amber
                                : palette::green;
}

void draw_dial(const PanelModel& model, ParamId id, ImVec2 centre, float radius, bool is_hovered) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ParamSpec row = model.spec(id);
  const bool is_round = row.kind == Kind::angle;
  const float thickness = std::max(radius / 6, px(2));
  const float now = bearing_of(row, model.setting(id));
  draw_arc(centre, radius, is_round ? 0 : 0.75F * pi, is_round ? two_pi : 2.25F * pi,
           palette::hovered, thickness);
  draw_arc(centre, radius, bearing_of(row, 0), now, knob_colour(model, id), thickness);
  draw_swing(model, id, row, centre, radius + thickness / 2 + px(2));
  list.AddCircleFilled(centre, 0.68F * radius, is_hovered ? palette::hovered : palette::raised);
  list.AddLine(on_circle(centre, 0.15F * radius, now), on_circle(centre, 0.75F * radius, now),
               palette::text, px(1.6F));
}

}  // namespace animac
