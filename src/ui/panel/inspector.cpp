#include "ui/panel/inspector.hpp"

#include "core/deck/lanes.hpp"
#include "ui/panel/widgets.hpp"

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

// A dot on the header shows that something inside is not at its default.
void draw_section(PanelModel& model, const std::string& name, std::span<const ParamId> ids,
                  bool is_faint) {
  const ParamTable& params = model.rig().params();
  ImGui::PushID(name.c_str());
  const bool is_open =
      ImGui::CollapsingHeader("##group", name == "camera" ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  const ScreenBox box = record_place(model, name);
  std::string title = name;
  if (const std::size_t dot = title.find('.'); dot != std::string::npos) title[dot] = ' ';
  write_at({box.low.x + px(32), box.middle().y}, title, is_faint ? palette::faint : palette::text);
  const auto is_used = [&](ParamId id) { return model.value(id) != params.spec(id).default_value; };
  if (!is_open && std::ranges::any_of(ids, is_used)) {
    ImGui::GetWindowDrawList()->AddCircleFilled({box.high.x - px(14), box.middle().y}, px(2.5F),
                                                palette::faint);
  }
  if (is_open) controls_for(model, ids);
  ImGui::PopID();
}

}  // namespace

void draw_bone_values(PanelModel& model) {
  const std::array all = values_of_bone(model.bone());
  const std::span<const ParamId> ids = all;
  ImGui::PushID("bone");
  controls_for(model, ids.first(bone_sections.front().first.index));
  for (std::size_t i = 0; i < bone_sections.size(); ++i) {
    const std::size_t end =
        i + 1 < bone_sections.size() ? bone_sections[i + 1].first.index : ids.size();
    draw_section(model, bone_sections[i].name, ids.first(end).subspan(bone_sections[i].first.index),
                 true);
  }
  ImGui::PopID();
}

// A group is the parameters that share a path prefix: "camera", or "oscillator.sway".
void draw_other_values(PanelModel& model) {
  const ParamTable& params = model.rig().params();
  std::vector<std::pair<std::string, std::vector<ParamId>>> groups;
  for (ParamId id = 0; id < params.size(); ++id) {
    if (params.bone_of(id)) continue;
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
