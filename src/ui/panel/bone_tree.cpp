#include "ui/panel/bone_tree.hpp"

#include <utility>

#include "ui/panel/widgets.hpp"

namespace animac {
namespace {

constexpr std::array<BoneParam, 3> tree_knobs{"bone.*.theta", "bone.*.phi", "bone.*.r"};

// While building, a bone that is dropped on another hangs from it.
void offer_moving(Board& board, std::size_t bone) {
  if (ImGui::BeginDragDropSource()) {
    ImGui::SetDragDropPayload("bone", &bone, sizeof bone);
    write("Hang " + board.rig().bones()[bone].name + " from…");
    ImGui::EndDragDropSource();
  }
  if (!ImGui::BeginDragDropTarget()) return;
  if (const ImGuiPayload* payload = ImGui::AcceptDragDropPayload("bone")) {
    board.later([&board, bone, moved = *static_cast<const std::size_t*>(payload->Data)] {
      board.edit([&](RigText& text) { text.set_parent(moved, static_cast<int>(bone)); });
    });
  }
  ImGui::EndDragDropTarget();
}

void draw_tree_row(Board& board, std::size_t bone, int depth, float name_width, ImVec2 knob_size) {
  const std::string& name = board.rig().bones()[bone].name;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool chosen = bone == board.bone();
  if (chosen)
    list.AddRectFilled(corner - ImVec2(px(5), 0),
                       corner + ImVec2(ImGui::GetContentRegionAvail().x + px(3), knob_size.y),
                       ink::thinned(ink::amber, 26), px(4));

  ImGui::PushID(static_cast<int>(bone));
  ImGui::InvisibleButton("name", {name_width, knob_size.y});
  const ScreenBox box = note_place(board, "bone " + name);
  if (ImGui::IsItemActivated()) board.choose(bone);
  if (board.is_building()) offer_moving(board, bone);
  const float step = px(8);
  depth = std::min(depth, 5);
  for (int level = 0; level < depth; ++level) {
    const float x = std::round(box.low.x + px(2) + step * static_cast<float>(level));
    list.AddLine({x, box.low.y}, {x, box.high.y}, ink::raised, px(1));
  }
  const bool armed = !board.is_building() && board.frame().armed[bone] != 0;
  list.PushClipRect(box.low, box.high - ImVec2(px(3), 0), true);
  write_at({box.low.x + step * static_cast<float>(depth), box.middle().y}, name,
           armed    ? ink::red
           : chosen ? ink::amber
                    : ink::text);
  list.PopClipRect();

  for (const BoneParam param : tree_knobs) {
    ImGui::SameLine(0, 0);
    small_knob(board, param_id(param, bone), knob_size);
  }
  ImGui::PopID();
}

}  // namespace

void draw_bone_tree(Board& board) {
  const Rig& rig = board.rig();
  const ImVec2 knob_size{px(66), px(26)};
  const float name_width = ImGui::GetContentRegionAvail().x - 3 * knob_size.x - px(8);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  heading("Bones");
  for (float x = corner.x + name_width + px(4);
       const auto& [name, colour] :
       {std::pair("theta", ink::blue), {"phi", ink::green}, {"R", ink::amber}}) {
    write_at({x, corner.y + px(7)}, name, ink::thinned(colour, 200), 0, small_font());
    x += knob_size.x;
  }

  std::vector<int> depths(rig.bones().size());
  for (const std::size_t bone : rig.parents_first()) {
    if (const int parent = rig.bones()[bone].parent; parent != navel)
      depths[bone] = depths[parent] + 1;
  }
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  static std::size_t shown = 0;  // the chosen bone is brought into view once
  if (board.has_bones() && std::exchange(shown, board.bone()) != board.bone()) {
    const auto row =
        std::ranges::find(rig.parents_first(), board.bone()) - rig.parents_first().begin();
    const float top = ImGui::GetCursorPosY() + static_cast<float>(row) * knob_size.y;
    ImGui::SetScrollY(
        std::min(std::max(ImGui::GetScrollY(), top + knob_size.y - ImGui::GetWindowHeight()), top));
  }
  ImGuiListClipper rows;
  rows.Begin(static_cast<int>(depths.size()), knob_size.y);
  while (rows.Step()) {
    for (int row = rows.DisplayStart; row < rows.DisplayEnd; ++row) {
      const std::size_t bone = rig.parents_first()[row];
      draw_tree_row(board, bone, depths[bone], name_width, knob_size);
    }
  }
  ImGui::PopStyleVar();
}

}  // namespace animac
