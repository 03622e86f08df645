#include "ui/controls/bone_tree.hpp"

#include <fmt/format.h>

#include <utility>

#include "ui/controls/knobs.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

constexpr std::array<BoneParam, 3> tree_knobs{"bone.*.theta", "bone.*.phi", "bone.*.r"};

constexpr int deepest_indent = 5;
constexpr std::size_t numbered_bones = 9;  // the keys 1 to 9 choose them
constexpr float number_width = 14;

// A tree that is too deep to indent at every bone, as a character's is, is indented where it forks.
std::vector<int> indents_of(const Rig& rig) {
  const auto indents = [&](bool only_at_forks) {
    std::vector<int> depths(rig.bones().size());
    for (const std::size_t bone : rig.parents_first()) {
      const int parent = rig.bones()[bone].parent;
      if (parent == navel) continue;
      const bool is_only_child = rig.limb(parent).size() == rig.limb(bone).size() + 1;
      depths[bone] = depths[parent] + (only_at_forks && is_only_child ? 0 : 1);
    }
    return depths;
  };
  const std::vector<int> plain = indents(false);
  return indents(std::ranges::any_of(plain, [](int depth) { return depth > deepest_indent; }));
}

// While building, a bone that is dropped on another becomes its child.
void offer_reparenting(PanelModel& model, std::size_t bone) {
  const std::string caption = "Hang " + model.rig().bones()[bone].name + " from…";
  if (const auto dropped = drag_and_drop("bone", bone, caption)) {
    model.defer([&model, bone, moved = *dropped] {
      model.edit([&](RigEditor& text) { text.set_parent(moved, static_cast<int>(bone)); });
    });
  }
}

void draw_tree_row(PanelModel& model, std::size_t bone, int depth, bool starts_limb,
                   float name_width, ImVec2 knob_size) {
  const std::string& name = model.rig().bones()[bone].name;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool chosen = bone == model.bone();
  if (chosen)
    list.AddRectFilled(corner - ImVec2(px(5), 0),
                       corner + ImVec2(ImGui::GetContentRegionAvail().x + px(3), knob_size.y),
                       palette::with_alpha(palette::amber, 26), px(4));

  ImGui::PushID(static_cast<int>(bone));
  ImGui::InvisibleButton("name", {name_width, knob_size.y});
  ScreenBox box = record_place(model, "bone " + name);
  tooltip(bone < numbered_bones ? fmt::format("{}\nThe key {} chooses it.", name, bone + 1) : name);
  if (bone < numbered_bones) {
    write_at({box.low.x, box.middle().y}, std::to_string(bone + 1),
             chosen ? palette::amber : palette::faint, 0, small_font());
  }
  box.low.x += px(number_width);
  if (ImGui::IsItemActivated()) model.choose(bone);
  if (model.is_building()) offer_reparenting(model, bone);
  const float step = px(8);
  depth = std::min(depth, deepest_indent);
  if (starts_limb)
    list.AddLine({box.low.x + step * static_cast<float>(depth), box.low.y}, {box.high.x, box.low.y},
                 palette::raised, px(1));
  for (int level = 0; level < depth; ++level) {
    const float x = std::round(box.low.x + px(2) + step * static_cast<float>(level));
    list.AddLine({x, box.low.y}, {x, box.high.y}, palette::raised, px(1));
  }
  const bool armed = !model.is_building() && model.frame().armed[bone] != 0;
  const float left = box.low.x + step * static_cast<float>(depth);
  write_within({left, box.middle().y}, box.high.x - left, name,
               armed    ? palette::red
               : chosen ? palette::amber
                        : palette::text);

  for (const BoneParam param : tree_knobs) {
    ImGui::SameLine(0, 0);
    small_knob(model, param_id(param, bone), knob_size);
  }
  ImGui::PopID();
}

}  // namespace

float bone_tree_width(const Rig& rig) {
  std::size_t longest = 0;
  for (const Bone& bone : rig.bones()) longest = std::max(longest, bone.name.size());
  return px(std::clamp(260 + number_width + 8 * static_cast<float>(longest), 344.0F, 420.0F));
}

void draw_bone_tree(PanelModel& model) {
  const Rig& rig = model.rig();
  const ImVec2 knob_size{px(66), px(26)};
  const float name_width = ImGui::GetContentRegionAvail().x - 3 * knob_size.x - px(8);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  heading("Bones");
  if (!model.has_bones()) return;
  for (float x = corner.x + name_width + px(4); const BoneParam param : tree_knobs) {
    const ParamId id = param_id(param, 0);
    write_at({x, corner.y + px(7)}, model.label(id),
             palette::with_alpha(colour_of(rig.params().spec(id)), 200), 0, small_font());
    x += knob_size.x;
  }

  const std::vector<int> depths = indents_of(rig);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  // The selected bone is scrolled into view once.
  int& shown = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("shown"));
  if (const auto chosen = static_cast<int>(model.bone()); std::exchange(shown, chosen) != chosen) {
    const auto row =
        std::ranges::find(rig.parents_first(), model.bone()) - rig.parents_first().begin();
    const float top = ImGui::GetCursorPosY() + static_cast<float>(row) * knob_size.y;
    ImGui::SetScrollY(
        std::min(std::max(ImGui::GetScrollY(), top + knob_size.y - ImGui::GetWindowHeight()), top));
  }
  ImGuiListClipper rows;
  rows.Begin(static_cast<int>(depths.size()), knob_size.y);
  while (rows.Step()) {
    for (int row = rows.DisplayStart; row < rows.DisplayEnd; ++row) {
      const std::size_t bone = rig.parents_first()[row];
      const bool starts_limb =
          row > 0 && std::cmp_not_equal(rig.bones()[bone].parent, rig.parents_first()[row - 1]);
      draw_tree_row(model, bone, depths[bone], starts_limb, name_width, knob_size);
    }
  }
  ImGui::PopStyleVar();
}

}  // namespace animac
