#include "ui/controls/effects_pane.hpp"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <utility>

#include "core/base/utf8.hpp"
#include "core/rig/effect_kinds.hpp"
#include "ui/controls/knobs.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

// What each text means when it is empty, and what to write there.
constexpr std::array<std::pair<const char*, const char*>, formula_keys.size()> formula_help{{
    {"r = 0.8; turn = tau * phase", "Names for parts that the lines below share"},
    {"x", "Where the beam goes, from -1 at the left to 1 at the right"},
    {"y", "Where the beam goes, from -1 at the bottom to 1 at the top"},
    {"z", "Its depth, on a depth display"},
    {"1", "From 0 to 1, times the figure's own"},
}};

const std::vector<std::string>& effect_names(const Rig& rig) {
  return rig.params().names(spec::Family::effect);
}

// By name, since the rig that plays may be a moment behind the one that is edited.
std::optional<std::size_t> find_effect(const Rig& rig, const std::string& name) {
  const auto found = std::ranges::find(effect_names(rig), name);
  if (found == effect_names(rig).end()) return std::nullopt;
  return found - effect_names(rig).begin();
}

void edit_effect(PanelModel& model, const std::string& name,
                 const std::function<void(RigEditor&, std::size_t)>& change) {
  model.edit([&](RigEditor& text) {
    if (const auto effect = find_effect(text.rig(), name)) change(text, *effect);
  });
}

std::vector<ParamId> knobs_of(const Rig& rig, std::size_t effect) {
  std::vector<ParamId> ids;
  for (const EffectField& field : spec_of(rig.effects()[effect].kind).fields)
    ids.push_back(rig.params().ids<spec::effect_rows>(effect)[field.param]);
  return ids;
}

bool has_room_for(const Rig& rig, EffectKind kind) {
  const auto echoes = std::ranges::count(rig.effects(), EffectKind::echo, &Effect::kind);
  return rig.effects().size() < max_effects &&
         (kind != EffectKind::echo || std::cmp_less(echoes, max_echoes));
}

// Enter ends the edit, and Ctrl-Enter breaks a line where there are several.
void formula_field(std::string& text, const char* placeholder, bool may_edit) {
  const ImGuiInputTextFlags flags = may_edit ? 0 : ImGuiInputTextFlags_ReadOnly;
  const auto breaks = static_cast<float>(std::ranges::count(text, '\n'));
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (breaks == 0 && !ImGui::GetStateStorage()->GetBool(ImGui::GetID("tall"))) {
    ImGui::InputTextWithHint("##line", placeholder, &text, flags);
    return;
  }
  const float height =
      ImGui::GetFrameHeight() + std::min(breaks, 7.0F) * ImGui::GetTextLineHeight();
  ImGui::InputTextMultiline("##lines", &text, {-FLT_MIN, height},
                            flags | ImGuiInputTextFlags_CtrlEnterForNewLine);
  // It must not turn into another widget while it is typed in.
  ImGui::GetStateStorage()->SetBool(ImGui::GetID("tall"), ImGui::IsItemActive());
}

// The line with the mistake, or as much as fits, marked at the place.
void draw_mistake(PanelModel& model, std::string_view text, const FormulaError& error) {
  constexpr std::size_t context = 24;  // characters
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), palette::red, px(4));
  std::string_view before = first_characters(text, error.character);
  std::string_view after = text.substr(before.size());
  before.remove_prefix(before.rfind('\n') + 1);
  const std::size_t surplus = std::max(count_characters(before), context) - context;
  before.remove_prefix(first_characters(before, surplus).size());
  after = first_characters(after.substr(0, after.find('\n')), context);

  write(fmt::format("{}{}", surplus > 0 ? "…" : "", before));
  const ImVec2 place = ImGui::GetItemRectMax();
  ImGui::SameLine(0, 0);
  write(after, palette::red);
  list.AddTriangleFilled(place + ImVec2(px(3), 0), place + ImVec2(px(7), px(6)),
                         place + ImVec2(px(-1), px(6)), palette::red);
  write_wrapped(error.what(), palette::red);
  record_place(model, "Mistake");
}

}  // namespace

void EffectsPane::draw_tools(PanelModel& model) {
  if (button(model, "Add effect…", {.enabled = model.may_edit()})) ImGui::OpenPopup("kinds");
  if (ImGui::BeginPopup("kinds")) {
    for (std::size_t i = 0; i < effect_kinds().size(); ++i) {
      const auto kind = static_cast<EffectKind>(i);
      const std::string name(spec_of(kind).name);
      ImGui::BeginDisabled(!has_room_for(model.document().rig(), kind));
      if (ImGui::Selectable(name.c_str())) {
        model.defer([this, &model, kind] {
          if (model.edit([&](RigEditor& text) { text.add_effect(kind); }))
            added_ = effect_names(model.document().rig()).back();
        });
      }
      record_place(model, "Add " + name);
      ImGui::SameLine(px(116));
      write(spec_of(kind).about, palette::faint);
      ImGui::EndDisabled();
    }
    close_on_escape();
    ImGui::EndPopup();
  }
  if (!model.is_building()) {
    std::vector<ParamId> ids;
    for (std::size_t effect = 0; effect < model.rig().effects().size(); ++effect)
      std::ranges::copy(knobs_of(model.rig(), effect), std::back_inserter(ids));
    ImGui::SameLine(0, px(4));
    keep_button(model, "Keep knobs", ids);
  }
  undo_buttons(model);
  if (const char* reason = model.edit_blocker()) write_wrapped(reason, palette::amber);
}

void EffectsPane::draw_heading(PanelModel& model, std::size_t effect) {
  const std::vector<std::string>& names = effect_names(model.rig());
  const std::string& name = names[effect];
  const EffectKindSpec& kind = spec_of(model.rig().effects()[effect].kind);
  const float tool_width = px(26);
  const float width = ImGui::GetContentRegionAvail().x - 3 * (tool_width + px(2));
  if (ImGui::Button("##title", {width, 0}) && folded_.erase(name) == 0) folded_.insert(name);
  const ScreenBox box = record_place(model, "effect " + name);
  tooltip(fmt::format("{}\n\nClick to fold or unfold it.", kind.about));
  if (name == added_) {
    ImGui::SetScrollHereY(0);
    added_.clear();
  }
  const bool is_on = model.value(knobs_of(model.rig(), effect).front()) > 0;
  const std::string title =
      name.starts_with(kind.name) ? name : fmt::format("{} ({})", name, kind.name);
  ImGui::GetWindowDrawList()->PushClipRect(box.low, box.high, true);
  write_at({box.low.x + px(8), box.middle().y}, fmt::format("{}   {}", effect + 1, title),
           is_on ? palette::text : palette::faint);
  ImGui::GetWindowDrawList()->PopClipRect();

  const auto tool = [&](const std::string& help, Icon icon, bool enabled,
                        const std::function<void(RigEditor&, std::size_t)>& change) {
    ImGui::SameLine(0, px(2));
    if (icon_button(model, help, icon, {0, enabled && model.may_edit(), tool_width}))
      model.defer([&model, name, change] { edit_effect(model, name, change); });
  };
  tool(fmt::format("Move {} earlier", name), Icon::up, effect > 0,
       [](RigEditor& text, std::size_t own) {
         if (own > 0) text.swap_effects(own - 1, own);
       });
  tool(fmt::format("Move {} later", name), Icon::down, effect + 1 < names.size(),
       [](RigEditor& text, std::size_t own) {
         if (own + 1 < text.rig().effects().size()) text.swap_effects(own, own + 1);
       });
  tool("Remove " + name, Icon::remove, true,
       [](RigEditor& text, std::size_t own) { text.remove_effect(own); });
}

// All its texts go in together, so that a name can be changed in one and then in the others.
void EffectsPane::apply_formula(PanelModel& model, const std::string& name) {
  const auto draft = drafts_.find(name);
  if (draft == drafts_.end()) return;
  draft->second.error.reset();
  edit_effect(model, name, [&](RigEditor& text, std::size_t effect) {
    RigEditor trial = text;
    try {
      trial.set_formula(effect, draft->second.texts);
    } catch (const FormulaError& error) {
      draft->second.error = error;
      return;
    }
    text = std::move(trial);
    drafts_.erase(draft);
  });
}

void EffectsPane::draw_formula(PanelModel& model, const std::string& name) {
  const std::optional<std::size_t> effect = find_effect(model.document().rig(), name);
  if (!effect) return;
  const auto kept = drafts_.find(name);
  const bool has_draft = kept != drafts_.end();
  Draft draft = has_draft ? kept->second : Draft{model.document().formula(*effect)};
  ImGui::PushFont(small_font());
  for (std::size_t key = 0; key < formula_keys.size(); ++key) {
    ImGui::PushID(static_cast<int>(key));
    row_label(formula_keys[key] == "brightness" ? "bright" : formula_keys[key], 52);
    const std::string before = draft.texts[key];
    formula_field(draft.texts[key], formula_help[key].first, model.may_edit());
    if (draft.texts[key] != before) {
      draft.error.reset();
      drafts_.insert_or_assign(name, draft);
    }
    record_place(model, fmt::format("{} {}", name, formula_keys[key]));
    if (ImGui::IsItemDeactivated() && model.may_edit())
      model.defer([this, &model, name] { apply_formula(model, name); });
    if (!has_draft)
      tooltip(
          fmt::format("{}. Enter plays it.\n\nUse x, y, z, phase, time, pitch, note, velocity,\n"
                      "envelope, and the knobs a, b, c and d.",
                      formula_help[key].second));
    if (draft.error && draft.error->key == key) draw_mistake(model, draft.texts[key], *draft.error);
    ImGui::PopID();
  }
  if (has_draft) {
    if (button(model, "Revert")) model.defer([this, name] { drafts_.erase(name); });
    ImGui::SameLine();
    write(draft.error ? "The last good formula is playing." : "Enter plays it.", palette::faint);
  }
  ImGui::PopFont();
}

void EffectsPane::draw(PanelModel& model) {
  const Rig& rig = model.rig();
  const bool is_other_rig = file_ != model.document().file();
  file_ = model.document().file();
  const auto is_gone = [&](const std::string& name) {
    return is_other_rig || !find_effect(rig, name);
  };
  std::erase_if(folded_, is_gone);
  std::erase_if(drafts_, [&](const auto& draft) { return is_gone(draft.first); });

  draw_tools(model);
  if (rig.effects().empty())
    return write_wrapped(
        "Effects change the picture, and so its sound. They act from the top down.");
  if (ImGui::BeginChild("chain")) {
    for (std::size_t effect = 0; effect < rig.effects().size(); ++effect) {
      const std::string& name = effect_names(rig)[effect];
      ImGui::PushID(name.c_str());
      draw_heading(model, effect);
      if (!folded_.contains(name)) {
        if (rig.effects()[effect].kind == EffectKind::formula) draw_formula(model, name);
        wide_knobs(model, knobs_of(rig, effect));
      }
      ImGui::PopID();
    }
  }
  ImGui::EndChild();
}

}  // namespace animac
