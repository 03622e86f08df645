#include "ui/panel/title_dialog.hpp"

#include <imgui_stdlib.h>

#include <utility>

#include "app/files/disk.hpp"
#include "app/files/installed_fonts.hpp"
#include "core/base/text.hpp"
#include "load/import/font/lettering.hpp"
#include "load/import/font/stroke_font_names.hpp"
#include "ui/panel/form_widgets.hpp"

namespace animac {

void TitleDialog::open(Session::Target target, const std::string& font_file) {
  target_ = target;
  is_fresh_ = true;
  stroke_fonts_ = stroke_font_names();
  if (font_.empty()) font_ = stroke_fonts_.front();
  if (!font_file.empty()) {
    font_ = font_file;
    if (std::ranges::count(font_files_, font_file) == 0) font_files_.push_back(font_file);
  }
  if (!listing_.valid()) listing_ = std::async(std::launch::async, installed_font_families);
}

// Looking up an installed font takes too long for a GUI frame.
void TitleDialog::update() {
  if (is_ready(listing_)) installed_fonts_ = listing_.get();
  if (is_ready(lettering_)) preview_ = lettering_.get();
  const std::string words = trimmed(words_).empty() ? "Your words" : std::string(trimmed(words_));
  if (lettering_.valid() || (preview_.words == words && preview_.font == font_)) return;
  lettering_ = std::async(std::launch::async, [words, font = font_] {
    Preview preview{words, font};
    try {
      std::vector<Diagnostic> warnings;
      preview.art = text_to_line_art(disk(), {words}, {font}, warnings);
      if (!warnings.empty()) preview.trouble = to_string(warnings.front());
    } catch (const std::exception& error) {
      preview.trouble = error.what();
    }
    return preview;
  });
}

void TitleDialog::draw_fonts(LivePanelModel& model, ImVec2 size) {
  pane("fonts", size, [&] {
    for (const auto& [kind, fonts] : {std::pair("Files", &font_files_),
                                      {"Single lines: brightest", &stroke_fonts_},
                                      {"Installed: outlines", &installed_fonts_}}) {
      if (fonts->empty()) continue;
      heading(kind);
      ImGuiListClipper rows;
      rows.Begin(static_cast<int>(fonts->size()), ImGui::GetTextLineHeightWithSpacing());
      while (rows.Step()) {
        for (int row = rows.DisplayStart; row < rows.DisplayEnd; ++row) {
          const std::string& font = (*fonts)[static_cast<std::size_t>(row)];
          const std::string name =
              fonts == &font_files_ ? std::filesystem::path(font).filename().string() : font;
          if (list_row(model, "Font=" + name, name, font == font_,
                       font == font_ ? palette::amber : palette::text)) {
            font_ = font;
            wants_words_ = words_.empty();
          }
        }
      }
      ImGui::Spacing();
    }
  });
  record_place(model, "Fonts");
}

void TitleDialog::draw_preview(LivePanelModel& model, ImVec2 size) const {
  constexpr float most_samples = 20000;  // so that a long text is simplified
  ImGui::Dummy(size);
  const ScreenBox box = record_place(model, "Title preview");
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(box.low, box.high, IM_COL32_BLACK, px(6));
  const LineArt& art = preview_.art;
  if (art.levels.empty()) return;
  const float scale = 0.86F * std::min(size.x / std::max(art.extent.x, 0.1F),
                                       size.y / std::max(art.extent.y, 0.1F));
  const ImU32 colour = palette::with_alpha(palette::green, trimmed(words_).empty() ? 110 : 255);
  const LineArt::Level& level = art.levels[art.level_for(most_samples, 2)];
  const auto at = [&](std::size_t point) {
    return box.middle() + ImVec2(level.points[point].x, -level.points[point].y) * scale;
  };
  for (std::size_t point = 0; const std::size_t end : level.ends) {
    for (++point; point < end; ++point) list.AddLine(at(point - 1), at(point), colour, px(1.4F));
  }
}

void TitleDialog::draw(LivePanelModel& model) {
  const bool is_fresh = std::exchange(is_fresh_, false);
  if (!begin_dialog("title", is_fresh)) return;
  const float width = px(640);
  update();
  write("Type a title");
  if (std::exchange(wants_words_, false) || is_fresh) ImGui::SetKeyboardFocusHere();
  ImGui::InputTextMultiline("##words", &words_, {width, px(58)});
  record_place(model, "Title words");
  draw_fonts(model, {px(210), px(280)});
  ImGui::SameLine();
  draw_preview(model, {width - px(210) - ImGui::GetStyle().ItemSpacing.x, px(280)});

  const bool has_trouble = !preview_.trouble.empty();
  ImGui::PushTextWrapPos(width - px(210));
  ImGui::PushFont(small_font());
  ImGui::AlignTextToFramePadding();
  write(has_trouble ? preview_.trouble : "Enter starts another line.",
        has_trouble ? palette::red : palette::faint);
  ImGui::PopFont();
  ImGui::PopTextWrapPos();
  ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + width - px(206));
  bool is_over = button(model, "Cancel", {.width = px(80)}) || is_key_pressed(ImGuiKey_Escape);
  ImGui::SameLine();
  if (button(model, target_ == Session::Target::set ? "Add to the set" : "Show it",
             {palette::green, !trimmed(words_).empty(), px(120)})) {
    model.defer([this, &model] {
      model.session.open_title(std::string(trimmed(words_)), font_, target_);
      words_.clear();
    });
    is_over = true;
  }
  record_place(model, "Make title");
  if (is_over) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace animac
