#include "ui/panel/calibration_pane.hpp"

#include "ui/controls/widgets.hpp"

namespace animac {

void draw_calibration_page(PanelModel& model, Calibration& calibration) {
  const CalibrationPage page = calibration.page();
  const auto press = [&](CalibrationKey pressed) {
    model.defer([&calibration, pressed] { calibration.press(pressed); });
  };
  write_wrapped(page.title, palette::green);
  if (!page.notice.empty()) write_wrapped(page.notice, palette::red);
  for (const std::string& paragraph : page.paragraphs) write_wrapped(paragraph, palette::text);
  ImGui::Spacing();

  for (std::size_t i = 0; i < page.choices.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (ImGui::Selectable("##choice", i == page.chosen, 0, {0, px(20)})) {
      for (std::size_t at = page.chosen; at != i; at < i ? ++at : --at)
        press(at < i ? CalibrationKey::down : CalibrationKey::up);
    }
    const ScreenBox box = record_place(model, page.choices[i]);
    write_at({box.low.x + px(8), box.middle().y}, page.choices[i],
             i == page.chosen ? palette::amber : palette::text);
    ImGui::PopID();
  }
  ImGui::Spacing();
  for (const auto& [keys, effect] : page.keys) {
    write(keys, palette::green);
    ImGui::SameLine(px(110));
    write_wrapped(effect);
  }

  ImGui::Dummy({0, px(6)});
  ImGui::PushButtonRepeat(true);
  for (const auto& [label, pressed] : {std::pair("Left", CalibrationKey::left),
                                       {"Right", CalibrationKey::right},
                                       {"Up", CalibrationKey::up},
                                       {"Down", CalibrationKey::down},
                                       {"-", CalibrationKey::less},
                                       {"+", CalibrationKey::more}}) {
    if (button(model, label,
               {.enabled = calibration.has_picture() || !page.choices.empty(), .width = px(56)}))
      press(pressed);
    ImGui::SameLine(0, px(3));
  }
  ImGui::PopButtonRepeat();
  ImGui::NewLine();
  for (const auto& [label, pressed] : {std::pair("Back", CalibrationKey::back),
                                       {"Next", CalibrationKey::accept},
                                       {"Fine", CalibrationKey::fine},
                                       {"Leave", CalibrationKey::quit}}) {
    if (button(model, label,
               {pressed == CalibrationKey::accept ? palette::green : 0, true, px(85)}))
      press(pressed);
    ImGui::SameLine(0, px(3));
  }
  ImGui::NewLine();
}

}  // namespace animac
