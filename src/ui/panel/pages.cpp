#include "ui/panel/pages.hpp"

#include "ui/controls/bone_tree.hpp"
#include "ui/controls/voice_pane.hpp"
#include "ui/controls/widgets.hpp"
#include "ui/panel/calibration_pane.hpp"
#include "ui/panel/job_notices.hpp"
#include "ui/panel/mappings_pane.hpp"
#include "ui/panel/set_strip.hpp"
#include "ui/panel/time_bar.hpp"
#include "ui/panel/top_bar.hpp"

namespace animac {

void Pages::draw_left_pane() {
  if (model_.shows_voice) return draw_voice(model_);
  if (model_.shows_mappings) return draw_mappings(model_);
  if (model_.is_building()) {
    BuildPane::draw_tools(model_);
    check_box(model_, "Hold the figure still", model_.holds_still);
    if (const char* reason = model_.edit_blocker()) write_wrapped(reason, palette::amber);
    ImGui::Spacing();
  }
  draw_bone_tree(model_);
}

void Pages::draw_piano() {
  piano.draw_tools(model_);
  setup_.draw_listen_button(model_);
  piano.draw_keys(model_);
}

void Pages::draw(SDL_Texture* picture, ScreenLook& look, std::optional<int>& projector) {
  draw_top_bar(model_, files, look, projector);
  const float gap = ImGui::GetStyle().ItemSpacing.y;
  const float deck_height = DeckPane::height(model_);
  const float keys_height = KeyframePane::shows(model_) ? KeyframePane::height() + gap : 0;
  const float piano_height = piano.shows(model_) ? Piano::height() + gap : 0;
  const float strip_height = shows_set_strip(model_) ? set_strip_height() + gap : 0;
  const float height = std::max(ImGui::GetContentRegionAvail().y - strip_height - piano_height -
                                    keys_height - deck_height - px(16) - 2 * gap,
                                px(60));
  const bool sets_up = model_.page == PanelPage::set_up;
  const bool edits_set = model_.page == PanelPage::set;
  const float right_width = edits_set ? px(320) : ValuesPane::width(model_);

  if (sets_up) {
    pane("set-up", {px(440), height}, [this] { setup_.draw(model_); });
  } else if (edits_set) {
    pane("set", {px(384), height}, [this] { set_.draw(model_, files); });
  } else {
    tabbed_pane(model_, "Bones",
                {{"Voice", &model_.shows_voice}, {"Mappings", &model_.shows_mappings}},
                {bone_tree_width(model_.rig()), height}, [this] { draw_left_pane(); });
  }
  ImGui::SameLine();
  if (ImGui::BeginChild("picture", {sets_up ? 0 : -right_width - gap, height}, false,
                        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse)) {
    draw_time_bar(model_);
    picture_size_ = static_cast<int>(picture_.draw(model_, picture).size().x);
  }
  ImGui::EndChild();
  const ScreenBox stage = item_box();
  if (edits_set) {
    ImGui::SameLine();
    pane("piece", {right_width, height}, [this] { piece_.draw(model_, files, setup_); });
  } else if (!sets_up) {
    ImGui::SameLine();
    values_.draw(model_, {right_width, height});
  }
  if (strip_height > 0) pane("strip", {0, set_strip_height()}, [this] { draw_set_strip(model_); });
  if (piano_height > 0) pane("piano", {0, Piano::height()}, [this] { draw_piano(); });
  if (keys_height > 0)
    pane("keys", {0, KeyframePane::height()}, [this] { keyframes_.draw(model_); });
  pane("deck", {0, deck_height}, [this] { deck_.draw(model_); });
  status_.draw(model_);
  files.draw(model_, look);
  draw_job_notices(model_, stage);
  draw_banners(model_, stage);
}

void Pages::draw_calibration(SDL_Texture* picture) {
  Calibration& calibration = *model_.app.calibration();
  pane("calibration", {px(440), 0}, [&] { draw_calibration_page(model_, calibration); });
  ImGui::SameLine();
  const ScreenBox box = draw_picture(picture);
  picture_size_ = static_cast<int>(box.size().x);
  if (!calibration.has_picture()) return;
  write_at({box.middle().x, box.high.y - px(14)},
           calibration.picture_is_ideal() ? "What the scope should show" : "The virtual scope",
           palette::faint, 0.5F);
}

}  // namespace animac
