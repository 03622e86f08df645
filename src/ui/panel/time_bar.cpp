#include "ui/panel/time_bar.hpp"

#include <fmt/format.h>

#include "core/base/clock_text.hpp"
#include "ui/controls/tempo_bar.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

constexpr float time_bar_gap = 3;
constexpr float right_part_width = 92;

void draw_take_length(LivePanelModel& model) {
  ImGui::Dummy({px(right_part_width), ImGui::GetFrameHeight()});
  const ScreenBox box = record_place(model, "Take length");
  tooltip("How long this take has been recording");
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(box.low, box.high, palette::with_alpha(palette::red, 48), px(4));
  list.AddCircleFilled({box.low.x + px(13), box.middle().y}, px(4.5F), palette::red);
  write_at({box.low.x + px(26), box.middle().y}, tenths_text(model.take_s()), palette::red, 0,
           normal_font());
}

}  // namespace

void draw_time_bar(LivePanelModel& model) {
  ImGui::PushFont(small_font());
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), px(time_bar_gap)});
  draw_tempo_bar(model);
  align_right(px(right_part_width));
  if (model.frame().recording) {
    draw_take_length(model);
  } else {
    if (button(model, "Key frames",
               {model.shows_keys ? palette::amber : 0, true, px(right_part_width)}))
      model.shows_keys = !model.shows_keys;
    tooltip("Shows the timeline of key frames, even with none on it");
  }
  ImGui::PopStyleVar();
  ImGui::PopFont();
}

float time_bar_height() {
  return font_size(small_font()) + 2 * ImGui::GetStyle().FramePadding.y + px(time_bar_gap);
}

}  // namespace animac
