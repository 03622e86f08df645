#include "ui/panel/tracker_pane.hpp"

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "load/formats/tracker_setup.hpp"

namespace animac {
namespace {

void draw_tracker_lamp(const Trackers::Status& status) {
  field_label("Packets");
  ImGui::Dummy({px(10), ImGui::GetFrameHeight()});
  ImGui::GetWindowDrawList()->AddCircleFilled(
      item_box().middle(), px(5), status.is_tracking ? palette::green : palette::hovered);
  tooltip("Lit while a body is being tracked");
  ImGui::SameLine();
  write(fmt::format("{} good,", status.good));
  ImGui::SameLine();
  write(fmt::format("{} malformed", status.malformed),
        status.malformed > 0 ? palette::red : palette::faint);
}

void draw_body_settings(LivePanelModel& model, const std::string& name, BodySettings& body) {
  static constexpr std::array<const char*, body_parts> parts{"Trunk", "Head",  "L arm", "R arm",
                                                             "L leg", "R leg", "Face"};
  for (std::size_t part = 0; part < body_parts; ++part) {
    if (part > 0) ImGui::SameLine(0, px(2));
    const bool is_last = body.parts[part] && body.parts.count() == 1;
    if (button(model, parts[part],
               {.lit = body.parts[part] ? palette::green : 0, .name = name + parts[part]}) &&
        !is_last)
      body.parts.flip(part);
    tooltip("Lit, it follows the tracker; or else knobs, the rig or a tape");
  }

  if (button(model, "Mirror", {.lit = body.mirrors ? palette::green : 0, .name = name + "Mirror"}))
    body.mirrors = !body.mirrors;
  tooltip("Your left moves the figure's right, as in a looking-glass");
  ImGui::SameLine(px(104));
  static constexpr auto labels =
      std::to_array<std::string_view>({"Raw", "Light", "Smooth", "Heavy"});
  const std::array<double, 4> degrees{0, BodySettings{}.smooth_deg, 4, 10};
  const auto lit =
      static_cast<std::size_t>(std::ranges::find(degrees, body.smooth_deg) - degrees.begin());
  if (const auto chosen =
          word_buttons(model, name + "Smoothing", labels, lit,
                       {"No smoothing", "A limb trails by at most 1.5°",
                        "By at most 4°, for a webcam that trembles", "By at most 10°"}))
    body.smooth_deg = degrees[*chosen];
}

}  // namespace

void TrackerPane::draw_slot(LivePanelModel& model, std::size_t slot,
                            const Trackers::Status* status) {
  Trackers& trackers = model.host().trackers();
  const TrackerSetup before = trackers.setup(slot);
  TrackerSetup setup = before;
  const std::string name = fmt::format("Tracker {}", slot + 1);
  bool is_on = status != nullptr;
  bool is_changed = check_box(model, name, is_on);
  if (is_changed && !is_on) return trackers.close(slot);

  ImGui::SameLine(px(104));
  ImGui::SetNextItemWidth(-1);
  const auto typed = places_[slot].draw(model, name + " port", setup.where, "39539");
  tooltip(
      "The port that the tracker sends VMC to, from this computer.\nFor a phone, write "
      "0.0.0.0:39539, which anyone on the network can reach.");
  if (typed) setup.where = trimmed(*typed);
  if (status != nullptr) {
    draw_tracker_lamp(*status);
    draw_body_settings(model, name + ' ', setup.body);
    ImGui::Spacing();
  }
  is_changed |= setup.where != before.where || setup.body != before.body;
  if (is_changed) model.attempt([&] { trackers.set(slot, setup); });
}

void TrackerPane::draw(LivePanelModel& model) {
  heading("Live body (VMC)");
  places_.resize(max_live_bodies);
  const std::vector<Trackers::Status> open = model.host().trackers().status();
  const std::size_t shown = std::min(open.empty() ? 1 : open.back().slot + 2, max_live_bodies);
  for (std::size_t slot = 0; slot < shown; ++slot) {
    const auto found = std::ranges::find(open, slot, &Trackers::Status::slot);
    ImGui::PushID(static_cast<int>(slot));
    draw_slot(model, slot, found != open.end() ? &*found : nullptr);
    ImGui::PopID();
  }
}

}  // namespace animac
