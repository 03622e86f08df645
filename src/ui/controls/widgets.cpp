#include "ui/controls/widgets.hpp"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <array>
#include <cmath>

namespace animac {
namespace {

ImU32 learning_colour() {
  return palette::with_alpha(palette::amber,
                             150 + static_cast<int>(100 * std::sin(8 * ImGui::GetTime())));
}

void draw_icon(Icon icon, ImVec2 centre, ImU32 colour) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto at = [&](float x, float y) { return centre + ImVec2(px(x), px(y)); };
  const auto bar = [&](float x) { list.AddRectFilled(at(x - 1.2F, -5), at(x + 1.2F, 5), colour); };
  const auto arrow = [&](float from, float to) {
    const float turn = to > from ? 5 : -5;  // clockwise, for smooth edges
    list.AddTriangleFilled(at(from, -turn), at(to, 0), at(from, turn), colour);
  };
  const auto chevron = [&](float tip) {
    const std::array points{at(-4.5F, -tip), at(0, tip), at(4.5F, -tip)};
    list.AddPolyline(points.data(), 3, colour, 0, px(1.6F));
  };
  const auto slash = [&](float x) { list.AddLine(at(-x, -4), at(x, 4), colour, px(1.6F)); };
  // clang-format off
  switch (icon) {
    case Icon::rewind:   bar(-6); arrow(1, -5); return arrow(7, 1);
    case Icon::previous: bar(4); return arrow(1, -6);
    case Icon::play:     return arrow(-4, 6);
    case Icon::pause:    bar(-2.5F); return bar(2.5F);
    case Icon::next:     bar(-4); return arrow(-1, 6);
    case Icon::record:   return list.AddCircleFilled(centre, px(5.5F), colour);
    case Icon::arm:      return list.AddCircleFilled(centre, px(3.5F), colour);
    case Icon::up:       return chevron(-2.5F);
    case Icon::down:     return chevron(2.5F);
    case Icon::remove:   slash(4); return slash(-4);
  }
  // clang-format on
}

}  // namespace

ScreenBox item_box() { return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}; }

ScreenBox record_place(PanelModel& model, std::string name) {
  const ScreenBox box = item_box();
  model.places.try_emplace(std::move(name), box);
  return box;
}

void offer_learning(PanelModel& model, const std::string& learn_target) {
  if (learn_target.empty()) return;
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) model.learn(learn_target);
  mark_learning(model, learn_target);
}

void mark_learning(const PanelModel& model, const std::string& learn_target) {
  if (model.learning() != learn_target) return;
  ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                      learning_colour(), px(4), 0, px(1.5F));
}

void close_on_escape() {
  if (is_key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
}

void begin_panel() {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(6), px(6)});
  ImGui::Begin("panel", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
}

void pane(const char* name, ImVec2 size, const std::function<void()>& draw) {
  if (begin_padded_child(name, size)) draw();
  ImGui::EndChild();
}

void tabbed_pane(PanelModel& model, const char* first, std::initializer_list<Tab> others,
                 ImVec2 size, const std::function<void()>& draw) {
  const auto shown = [&] {
    const Tab* tab = std::ranges::find_if(others, [](const Tab& each) { return *each.is_shown; });
    return tab != others.end() ? tab->name : first;
  };
  const float width = (size.x + px(3)) / static_cast<float>(others.size() + 1) - px(3);
  const auto offer = [&](const char* name) {
    if (!button(model, name, {name == shown() ? palette::amber : 0, true, width})) return;
    for (const Tab& tab : others) *tab.is_shown = tab.name == name;
  };
  ImGui::BeginGroup();
  ImGui::PushFont(small_font());
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(3), px(3)});
  ImGui::PushStyleColor(ImGuiCol_Button, palette::pane);
  offer(first);
  for (const Tab& tab : others) {
    ImGui::SameLine();
    offer(tab.name);
  }
  size.y -= ImGui::GetFrameHeightWithSpacing();
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  ImGui::PopFont();
  pane(shown(), size, draw);
  ImGui::EndGroup();
}

void align_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(
      std::max(ImGui::GetCursorPosX(), ImGui::GetWindowContentRegionMax().x - width));
}

void begin_notice(const char* name, Notice kind, ImVec2 most) {
  ImGui::SetNextWindowSizeConstraints({most.x, 0}, most);
  ImGui::PushStyleColor(ImGuiCol_WindowBg, kind == Notice::trouble    ? IM_COL32(54, 22, 22, 240)
                                           : kind == Notice::question ? IM_COL32(48, 39, 20, 240)
                                                                      : IM_COL32(29, 33, 36, 255));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(6));
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
}

void end_notice() {
  ImGui::End();
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
}

bool button(PanelModel& model, const std::string& label, const ButtonStyle& style) {
  if (style.lit != 0) {
    ImGui::PushStyleColor(ImGuiCol_Text, style.lit);
    ImGui::PushStyleColor(ImGuiCol_Button, palette::with_alpha(style.lit, 48));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, palette::with_alpha(style.lit, 72));
  }
  ImGui::BeginDisabled(!style.enabled);
  const bool pressed = ImGui::Button(label.c_str(), {style.width, 0});
  ImGui::EndDisabled();
  ImGui::PopStyleColor(style.lit != 0 ? 3 : 0);
  record_place(model, style.name.empty() ? label.substr(label.find_first_not_of('#')) : style.name);
  offer_learning(model, style.learn_target);
  return pressed;
}

void menu_button(PanelModel& model, const char* name, const ButtonStyle& style,
                 const std::function<void()>& draw) {
  if (button(model, name, style)) ImGui::OpenPopup(name);
  ImGui::SetNextWindowPos(ImGui::GetItemRectMax() + ImVec2(0, px(4)), ImGuiCond_Always, {1, 0});
  if (ImGui::BeginPopup(name)) {
    draw();
    close_on_escape();
    ImGui::EndPopup();
  }
  ImGui::SameLine(0, px(4));
}

void row_label(std::string_view label, float column) {
  ImGui::AlignTextToFramePadding();
  write(label, palette::faint);
  ImGui::SameLine(px(column));
}

std::optional<std::size_t> word_buttons(PanelModel& model, const std::string& name,
                                        std::span<const std::string_view> words,
                                        std::optional<std::size_t> lit,
                                        std::initializer_list<std::string_view> help,
                                        const std::string& learn_target) {
  const float height = ImGui::GetFrameHeight();
  const float left = ImGui::GetCursorPosX();
  const float gap = px(2);
  const float room = ImGui::GetContentRegionAvail().x + gap;
  float widest = 0;
  for (const std::string_view word : words)
    widest = std::max(widest, text_width(word, small_font()));
  const auto fitting = static_cast<std::size_t>(std::max(room / (widest + px(10)), 1.0F));
  const std::size_t lines = (words.size() + fitting - 1) / fitting;
  const std::size_t across = (words.size() + lines - 1) / lines;
  const float width = std::floor(room / static_cast<float>(across) - gap);

  std::optional<std::size_t> pressed;
  ImGui::PushID(name.c_str());
  ImGui::PushFont(small_font());
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, (height - ImGui::GetFontSize()) / 2});
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) i % across == 0 ? ImGui::SetCursorPosX(left) : ImGui::SameLine(0, gap);
    std::string label(words[i]);
    std::ranges::replace(label, '_', ' ');
    if (button(model, label,
               {lit == i ? palette::green : 0, true, width, learn_target,
                fmt::format("{}={}", name, words[i])}))
      pressed = i;
    if (help.size() > 0) tooltip(std::data(help)[std::min(i, help.size() - 1)]);
  }
  ImGui::PopStyleVar();
  ImGui::PopFont();
  ImGui::PopID();
  return pressed;
}

bool check_box(PanelModel& model, const std::string& label, bool& is_on) {
  ImGui::PushID(label.c_str());
  ImGui::PushStyleColor(ImGuiCol_FrameBg, palette::raised);
  ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, palette::hovered);
  const bool changed = ImGui::Checkbox("##box", &is_on);
  ImGui::PopStyleColor(2);
  ImGui::PopID();
  record_place(model, label);
  ImGui::SameLine();
  write(label);
  return changed;
}

void undo_buttons(PanelModel& model, const std::string& suffix, bool can_undo, bool can_redo,
                  const std::function<void(bool again)>& undo) {
  align_right(px(112));
  if (button(model, "Undo", {.enabled = can_undo, .width = px(54), .name = "Undo" + suffix}))
    undo(false);
  ImGui::SameLine(0, px(4));
  if (button(model, "Redo", {.enabled = can_redo, .width = px(54), .name = "Redo" + suffix}))
    undo(true);
}

void undo_buttons(PanelModel& model) {
  undo_buttons(model, "", model.document().can_undo(), model.document().can_redo(),
               [&model](bool again) { model.defer([&model, again] { model.undo(again); }); });
}

void keep_button(PanelModel& model, const std::string& label, std::span<const ParamId> ids) {
  const std::vector<ParamValue> moved = model.moved_among(ids);
  const bool can_keep = !moved.empty() && model.may_edit();
  if (button(model, label, {can_keep ? palette::green : 0, can_keep}))
    model.defer([&model, moved] { model.keep(moved); });
  tooltip("Makes these knobs' positions the rig's own, so that Save has them");
}

bool icon_button(PanelModel& model, const std::string& name, Icon icon, const ButtonStyle& style) {
  ButtonStyle sized = style;
  if (sized.width == 0) sized.width = px(34);
  const bool pressed = button(model, "##" + name, sized);
  const ImU32 unlit = icon == Icon::arm      ? palette::faint
                      : icon == Icon::record ? palette::with_alpha(palette::red, 190)
                                             : palette::text;
  draw_icon(icon, item_box().middle(),
            style.lit != 0  ? style.lit
            : style.enabled ? unlit
                            : palette::hovered);
  tooltip(name);
  return pressed;
}

bool list_row(PanelModel& model, const std::string& name, std::string_view text, bool is_selected,
              ImU32 colour) {
  ImGui::PushID(name.c_str());
  const bool is_pressed =
      ImGui::Selectable("##row", is_selected, ImGuiSelectableFlags_DontClosePopups);
  ImGui::PopID();
  const ScreenBox box = record_place(model, name);
  write_within({box.low.x + px(4), box.middle().y}, box.size().x - px(8), text, colour);
  return is_pressed;
}

std::optional<std::size_t> drag_and_drop(const char* list, std::size_t row,
                                         std::string_view caption) {
  if (ImGui::BeginDragDropSource()) {
    ImGui::SetDragDropPayload(list, &row, sizeof row);
    write(caption);
    ImGui::EndDragDropSource();
  }
  std::optional<std::size_t> dropped;
  if (ImGui::BeginDragDropTarget()) {
    if (const ImGuiPayload* payload = ImGui::AcceptDragDropPayload(list))
      dropped = *static_cast<const std::size_t*>(payload->Data);
    ImGui::EndDragDropTarget();
  }
  return dropped;
}

std::optional<std::size_t> picker(PanelModel& model, const std::string& name,
                                  std::string_view shown, std::span<const std::string> choices) {
  std::optional<std::size_t> chosen;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  model.places.try_emplace(
      name, ScreenBox{corner, corner + ImVec2(ImGui::CalcItemWidth(), ImGui::GetFrameHeight())});
  if (!ImGui::BeginCombo(("##" + name).c_str(), std::string(shown).c_str(),
                         ImGuiComboFlags_HeightLarge))
    return chosen;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (ImGui::Selectable("##choice", choices[i] == shown)) chosen = i;
    const ScreenBox box = record_place(model, name + '=' + choices[i]);
    write_at({box.low.x + px(4), box.middle().y}, choices[i], palette::text);
    ImGui::PopID();
  }
  close_on_escape();
  ImGui::EndCombo();
  return chosen;
}

bool text_field(PanelModel& model, const std::string& name, std::string& text,
                const char* placeholder) {
  ImGui::InputTextWithHint(("##" + name).c_str(), placeholder, &text,
                           ImGuiInputTextFlags_AutoSelectAll);
  record_place(model, name);
  return ImGui::IsItemDeactivatedAfterEdit();
}

}  // namespace animac
