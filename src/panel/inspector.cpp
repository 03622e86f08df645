#include "panel/inspector.hpp"

#include "panel/widgets.hpp"
#include "tape/frame.hpp"

namespace animac {

void draw_bone_values(Board& board) {
  std::vector<ParamId> ids;
  for (std::size_t id = lane_count(board.bone()); id < lane_count(board.bone() + 1); ++id)
    ids.push_back(id);
  ImGui::PushID("bone");
  controls_for(board, ids);
  ImGui::PopID();
}

// A group is all that has one path up to its field: "camera", or "oscillator.sway".
void draw_other_values(Board& board) {
  const ParamTable& params = board.rig().params();
  std::vector<std::pair<std::string, std::vector<ParamId>>> groups;
  for (ParamId id = 0; id < params.size(); ++id) {
    if (params.bone_of(id)) continue;
    std::string name = params.path(id);
    name.resize(name.rfind('.'));
    if (groups.empty() || groups.back().first != name)
      groups.emplace_back(name, std::vector<ParamId>{});
    groups.back().second.push_back(id);
  }
  const auto is_named = [](const auto& group) { return group.second.front() >= lane_count(0); };
  std::ranges::sort(groups, {}, [&](const auto& group) {
    return std::pair(group.first != "camera", group.second.front());
  });

  for (auto& group : groups) {
    auto& [name, ids] = group;
    ImGui::PushID(static_cast<int>(ids.front()));
    const bool is_open =
        ImGui::CollapsingHeader("##group", name == "camera" ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    const ScreenBox box = note_place(board, name);
    if (is_named(group)) name[name.find('.')] = ' ';
    write_at({box.low.x + px(32), box.middle().y}, name, is_named(group) ? ink::faint : ink::text);
    if (is_open) controls_for(board, ids);
    ImGui::PopID();
  }
}

}  // namespace animac
