#include "ui/controls/keyframe_pane.hpp"

#include <fmt/format.h>

#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

void seek_keys(PanelModel& model, double time) {
  model.send(ControlCommand{.type = CommandType::key_seek, .amount = static_cast<float>(time)});
}

std::string_view ease_at(const Keyframes& keys, double time) {
  for (const Track& track : keys.tracks()) {
    const auto key = std::ranges::find(track.keys, time, &Key::time);
    if (key == track.keys.end()) continue;
    return key->ease.kind == Ease::Kind::bezier
               ? "curve"
               : Ease::words[static_cast<std::size_t>(key->ease.kind)];
  }
  return "";
}

}  // namespace

bool KeyframePane::shows(PanelModel& model) {
  return model.shows_keys || !model.document().keys().empty();
}

float KeyframePane::height() { return px(46); }

void KeyframePane::draw_tools(PanelModel& model) {
  const bool runs = model.frame().values[param_id("keys.run")] != 0;
  if (icon_button(model, "Run keys", runs ? Icon::pause : Icon::play, {.learn_target = "run_keys"}))
    model.send(ControlCommand{CommandType::run_keys});
  ImGui::SameLine();
  if (button(model, "Set key", {.enabled = model.may_edit(), .learn_target = "key"}))
    model.send(ControlCommand{CommandType::key});
  tooltip("Keeps what your hands have moved as a key frame at this time, and moves on");
  ImGui::SameLine();
  const std::optional<double> time = chosen_;
  if (button(model, "Delete key", {.enabled = time && model.may_edit()}) && time)
    model.edit([&](RigEditor& text) { text.remove_keys(*time); });
  ImGui::SameLine();
  ImGui::SetNextItemWidth(px(110));
  const std::vector<std::string> eases(Ease::words.begin(), Ease::words.end());
  const auto picked =
      picker(model, "Ease", time ? ease_at(model.document().keys(), *time) : "ease", eases);
  if (picked && time) model.edit([&](RigEditor& text) { text.ease_keys(*time, eases[*picked]); });
}

// A key stops short of its neighbours, so that none is lost in passing.
void KeyframePane::drag(PanelModel& model, double time, std::span<const double> times) {
  constexpr double grid = 0.05;
  time = std::round(std::max(time, 0.0) / grid) * grid;
  if (!holds_key_ || !chosen_) return seek_keys(model, time);
  const double from = *chosen_;
  const auto own = std::ranges::find(times, from);
  if (own == times.end() || !ImGui::IsMouseDragging(0, px(3))) return;
  if ((own != times.begin() && time < own[-1] + 0.002) ||
      (own + 1 != times.end() && time > own[1] - 0.002))
    return;
  if (model.edit([&](RigEditor& text) { text.move_keys(from, time); })) {
    chosen_ = std::round(time * 1000) / 1000;
    seek_keys(model, time);
  }
}

void KeyframePane::draw_ruler(PanelModel& model) {
  const std::vector<double> times = model.document().key_times();
  if (chosen_ && !std::ranges::binary_search(times, *chosen_)) chosen_.reset();
  ImGui::InvisibleButton(
      "ruler", {std::max(ImGui::GetContentRegionAvail().x, px(40)), ImGui::GetFrameHeight()});
  const ScreenBox box = record_place(model, "Timeline");
  const double now = model.frame().key_time;
  const bool runs = model.frame().values[param_id("keys.run")] != 0;
  if (!ImGui::IsItemActive())
    span_ = std::ceil(std::max({3.0, times.empty() ? 0 : times.back(), runs ? 0 : now}) * 1.15);

  const float left = box.low.x + px(8);
  const float scale = (box.size().x - px(16)) / static_cast<float>(span_);
  const auto x_of = [&](double time) {
    return left + scale * static_cast<float>(std::clamp(time, 0.0, span_));
  };
  const double pointed = std::min<double>((ImGui::GetIO().MousePos.x - left) / scale, span_);
  if (ImGui::IsItemActivated()) {
    const auto nearest =
        std::ranges::min_element(times, {}, [&](double time) { return std::abs(time - pointed); });
    holds_key_ = nearest != times.end() && std::abs(*nearest - pointed) * scale < px(7);
    chosen_ = holds_key_ ? std::optional(*nearest) : std::nullopt;
    if (chosen_) seek_keys(model, *chosen_);
  }
  if (ImGui::IsItemActive()) drag(model, pointed, times);

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(box.low, box.high, IM_COL32_BLACK, px(3));
  const double tick = std::pow(10.0, std::ceil(std::log10(span_ / 20)));
  for (int i = 0; i * tick < span_; ++i) {
    list.AddLine({x_of(i * tick), box.low.y}, {x_of(i * tick), box.high.y}, palette::pane);
    write_at({x_of(i * tick) + px(8), box.low.y + px(7)}, fmt::format("{:g}", i * tick),
             palette::faint, 0, small_font());
  }
  float last_x = -1;
  for (const double time : times) {
    const ImVec2 at{std::round(x_of(time)), box.middle().y};
    if (std::exchange(last_x, at.x) == at.x && time != chosen_) continue;
    const float r = px(times.size() > 200 ? 2 : 6);
    list.AddQuadFilled(at - ImVec2(r, 0), at - ImVec2(0, r), at + ImVec2(r, 0), at + ImVec2(0, r),
                       time == chosen_ ? palette::amber : palette::text);
  }
  list.AddLine({x_of(now), box.low.y}, {x_of(now), box.high.y}, palette::red, px(2));
}

void KeyframePane::draw(PanelModel& model) {
  draw_tools(model);
  ImGui::SameLine();
  draw_ruler(model);
}

}  // namespace animac
