#include "ui/panel/calibration_pane.hpp"

#include "ui/panel/widgets.hpp"

namespace animac {

void draw_calibration_page(Board& board, Calibration& calibration) {
  const CalibrationPage page = calibration.page();
  const auto press = [&](Press pressed) {
    board.later([&calibration, pressed] { calibration.press(pressed); });
  };
  write_wrapped(page.title, ink::green);
  if (!page.notice.empty()) write_wrapped(page.notice, ink::red);
  for (const std::string& paragraph : page.paragraphs) write_wrapped(paragraph, ink::text);
  ImGui::Spacing();

  for (std::size_t i = 0; i < page.choices.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (ImGui::Selectable("##choice", i == page.chosen, 0, {0, px(20)})) {
      for (std::size_t at = page.chosen; at != i; at < i ? ++at : --at)
        press(at < i ? Press::down : Press::up);
    }
    const ScreenBox box = note_place(board, page.choices[i]);
    write_at({box.low.x + px(8), box.middle().y}, page.choices[i],
             i == page.chosen ? ink::amber : ink::text);
    ImGui::PopID();
  }
  ImGui::Spacing();
  for (const auto& [keys, effect] : page.keys) {
    write(keys, ink::green);
    ImGui::SameLine(px(110));
    write_wrapped(effect);
  }

  ImGui::Dummy({0, px(6)});
  ImGui::PushButtonRepeat(true);
  for (const auto& [label, pressed] : {std::pair("Left", Press::left),
                                       {"Right", Press::right},
                                       {"Up", Press::up},
                                       {"Down", Press::down},
                                       {"-", Press::less},
                                       {"+", Press::more}}) {
    if (button(board, label,
               {.enabled = calibration.has_picture() || !page.choices.empty(), .width = px(56)}))
      press(pressed);
    ImGui::SameLine(0, px(3));
  }
  ImGui::PopButtonRepeat();
  ImGui::NewLine();
  for (const auto& [label, pressed] : {std::pair("Back", Press::back),
                                       {"Next", Press::accept},
                                       {"Fine", Press::fine},
                                       {"Leave", Press::quit}}) {
    if (button(board, label, {pressed == Press::accept ? ink::green : 0, true, px(85)}))
      press(pressed);
    ImGui::SameLine(0, px(3));
  }
  ImGui::NewLine();
}

}  // namespace animac
