#include "ui/controls/inspector.hpp"

#include <numeric>

#include "app/edit/param_labels.hpp"
#include "app/edit/skin_pick.hpp"
#include "core/deck/lanes.hpp"
#include "ui/controls/mover_controls.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

// A bone's later rows are in collapsible sections. Each runs from its first row up to the next
// section's.
struct BoneSection {
  const char* name;
  BoneParam first;
};
constexpr std::array bone_sections{
    BoneSection{"section", "bone.*.wide"}, BoneSection{"bend", "bone.*.bend_theta"},
    BoneSection{"skin", "bone.*.relief"}, BoneSection{"paint", "bone.*.red"}};

// The rest are shown only on a bone that they apply to.
constexpr BoneParam first_artwork_row = "bone.*.mesh";

// A dot on the header shows that something inside is not at its default. Returns whether it is
// open.
bool section_header(PanelModel& model, const std::string& name, std::span<const ParamId> ids,
                    bool is_faint) {
  const bool starts_open = name == "camera" || name == "clips" || name == "blends";
  const bool is_open =
      ImGui::CollapsingHeader("##group", starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  const ScreenBox box = record_place(model, name);
  write_within({box.low.x + px(32), box.middle().y}, box.size().x - px(54), group_title(name),
               is_faint ? palette::faint : palette::text);
  const auto is_used = [&](ParamId id) { return model.value(id) != model.spec(id).default_value; };
  if (!is_open && std::ranges::any_of(ids, is_used)) {
    ImGui::GetWindowDrawList()->AddCircleFilled({box.high.x - px(14), box.middle().y}, px(2.5F),
                                                palette::faint);
  }
  return is_open;
}

void draw_mover_tools(PanelModel& model, Mover mover, std::span<const ParamId> ids) {
  ImGui::PushFont(small_font());
  if (button(model, "Remove",
             {.enabled = may_edit_mover(model, mover),
              .name = "Remove " + path_of(model.rig().params(), mover)}))
    remove_mover_later(model, mover);
  if (!model.is_building() && may_edit_mover(model, mover)) {
    ImGui::SameLine(0, px(4));
    keep_button(model, "Keep these knobs", ids);
  }
  ImGui::PopFont();
}

void draw_section(PanelModel& model, const std::string& name, std::span<const ParamId> ids,
                  bool is_faint) {
  ImGui::PushID(name.c_str());
  if (section_header(model, name, ids, is_faint)) {
    const std::optional<Mover> mover = owner_of(model.rig().params(), ids.front());
    mover ? draw_mover(model, *mover, Turning::overrides) : controls_for(model, ids);
    if (mover) draw_mover_tools(model, *mover, ids);
  }
  ImGui::PopID();
}

// Any bone of a character has the setting of the skin that it moves. Only the rig that plays has
// its artwork loaded.
std::vector<ParamId> artwork_values(const PanelModel& model) {
  const Rig& rig = model.program().rig;
  const std::size_t bone = model.bone();
  std::vector<ParamId> ids;
  if (rig.bones().size() != model.rig().bones().size()) return ids;
  if (rig.artwork()[bone].raster) ids.push_back(param_id("bone.*.opaque", bone));
  const auto& lines = rig.artwork()[bone].lines;
  if (const auto owner = lines && lines->solid ? bone : skin_moved_by(rig, bone))
    ids.push_back(param_id("bone.*.mesh", *owner));
  return ids;
}

// A line for each, with its weight. Its name unfolds its other values.
void draw_clip(PanelModel& model, std::size_t clip, std::span<const ParamId> weights) {
  const std::string& name = model.rig().params().names(spec::Family::clip)[clip];
  const bool is_playing = model.value(weights[clip]) > 0.01F;
  const ImVec2 knob_size{px(66), ImGui::GetFrameHeight()};
  ImGui::PushID(name.c_str());
  if (icon_button(model, "Fade to " + name, Icon::play,
                  {is_playing ? palette::green : 0, true, px(26)})) {
    for (const ParamId id : weights) model.fade(id, id == weights[clip] ? 1 : 0);
  }
  ImGui::SameLine();
  ImGuiStorage& folds = *ImGui::GetStateStorage();
  const ImGuiID fold = ImGui::GetID("is open");
  if (ImGui::InvisibleButton("name", {ImGui::GetContentRegionAvail().x - knob_size.x, knob_size.y}))
    folds.SetBool(fold, !folds.GetBool(fold));
  const ScreenBox box = record_place(model, "clip." + name);
  tooltip(name + "\n\nClick for its speed, loop and so on.");
  write_within({box.low.x, box.middle().y}, box.size().x, name,
               folds.GetBool(fold) ? palette::amber : palette::text);
  ImGui::SameLine(0, 0);
  small_knob(model, weights[clip], knob_size);
  if (folds.GetBool(fold)) {
    std::vector<ParamId> others(spec::clip_rows.size() - 1);
    std::iota(others.begin(), others.end(), weights[clip] + 1);
    controls_for(model, others);
    draw_mover_tools(model, {spec::Family::clip, clip}, others);
  }
  ImGui::PopID();
}

void draw_clips_and_blends(PanelModel& model) {
  const std::vector<ParamId> clips = model.rig().params().match("clip.*.weight");
  ImGui::PushID("clips");
  if (!clips.empty() && section_header(model, "clips", clips, false)) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), px(2)});
    for (std::size_t clip = 0; clip < clips.size(); ++clip) draw_clip(model, clip, clips);
    ImGui::PopStyleVar();
    ImGui::Spacing();
  }
  ImGui::PopID();
  const std::vector<ParamId> blends = model.rig().params().match("blend.*.weight");
  ImGui::PushID("blends");
  if (!blends.empty() && section_header(model, "blends", blends, false)) wide_knobs(model, blends);
  ImGui::PopID();
}

bool is_shown_elsewhere(const ParamSpec& row) {
  constexpr auto groups =
      std::to_array<std::string_view>({"bone", "voice", "note", "effect", "clip", "blend"});
  return std::ranges::count(groups, row.group()) > 0;
}

}  // namespace

void draw_bone_values(PanelModel& model) {
  const std::array all = values_of_bone(model.bone());
  const std::span<const ParamId> ids = all;
  ImGui::PushID("bone");
  controls_for(model, ids.first(bone_sections.front().first.index));
  controls_for(model, artwork_values(model));
  for (std::size_t i = 0; i < bone_sections.size(); ++i) {
    const BoneParam end =
        i + 1 < bone_sections.size() ? bone_sections[i + 1].first : first_artwork_row;
    draw_section(model, bone_sections[i].name,
                 ids.first(end.index).subspan(bone_sections[i].first.index), true);
  }
  ImGui::PopID();
}

// A group is the parameters that share a path prefix: "camera", or "oscillator.sway".
void draw_other_values(PanelModel& model) {
  draw_clips_and_blends(model);
  const ParamTable& params = model.rig().params();
  std::vector<std::pair<std::string, std::vector<ParamId>>> groups;
  for (ParamId id = 0; id < params.size(); ++id) {
    if (is_shown_elsewhere(params.spec(id))) continue;
    std::string name = params.path(id);
    name.resize(name.rfind('.'));
    if (groups.empty() || groups.back().first != name)
      groups.emplace_back(name, std::vector<ParamId>{});
    groups.back().second.push_back(id);
  }
  std::ranges::sort(groups, {}, [&](const auto& group) {
    return std::pair(group.first != "camera", group.second.front());
  });
  for (const auto& [name, ids] : groups)
    draw_section(model, name, ids, ids.front() >= spec::rig_rows.size());
}

}  // namespace animac
