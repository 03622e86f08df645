#include "ui/controls/picture_pane.hpp"

#include "app/edit/param_labels.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

void mark_bone(const PanelModel& model, std::size_t bone, const ScreenBox& box, ImU32 colour) {
  if (bone >= model.program().rig.bones().size()) return;
  const BoneOutline shape(model.program().rig, model.frame().values, bone);
  const auto at = [&](glm::vec2 point) {
    point = glm::clamp(point, -4.0F, 4.0F);
    return box.middle() + ImVec2(point.x, -point.y) * (box.size().x / 2);
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddLine(at(shape.start()), at(shape.end()), colour, px(1.5F));
  list.AddCircle(at(shape.start()), px(4), colour, 0, px(1.5F));
  list.AddCircleFilled(at(shape.end()), px(3.5F), colour);
}

void draw_captions(const PanelModel& model, const ScreenBox& area) {
  const Frame& frame = model.frame();
  const ImVec2 top{area.middle().x, area.low.y + px(18)};
  if (!model.learning().empty()) {
    const std::vector<ParamId> ids = model.rig().params().match(model.learning());
    const std::string target =
        ids.size() == 1 ? param_title(model.rig(), ids[0]) : model.learning();
    write_at(top, "Move a knob, key or stick for " + target + ". Esc cancels.", palette::amber,
             0.5F);
  } else if (frame.tape.beats_left > 0) {
    write_at(top, "Count-in  " + std::to_string(frame.tape.beats_left), palette::red, 0.5F);
  } else if (frame.values[param_id("beam.blackout")] != 0) {
    write_at(area.middle(), "BLACKOUT", palette::red, 0.5F);
  }
  if (!ImGui::IsItemHovered() || ImGui::IsItemActive()) return;
  write_at({area.middle().x, area.high.y - px(12)},
           "Drag a bone or a hand, with Shift in depth. Drag the background to turn it.",
           palette::faint, 0.5F, small_font());
}

}  // namespace

ScreenBox draw_picture(void* picture) {
  const ImVec2 room{std::max(ImGui::GetContentRegionAvail().x, 16.0F),
                    std::max(ImGui::GetContentRegionAvail().y, 16.0F)};
  ImGui::InvisibleButton("picture", room);
  const ImVec2 corner = ImGui::GetItemRectMin();
  const float side = std::floor(std::min(room.x, room.y));
  const ImVec2 low =
      corner + ImVec2(std::floor((room.x - side) / 2), std::floor((room.y - side) / 2));
  const ScreenBox box{low, low + ImVec2(side, side)};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, corner + room, IM_COL32_BLACK);
  if (picture != nullptr) list.AddImage(reinterpret_cast<ImTextureID>(picture), box.low, box.high);
  list.AddRect(box.low, box.high, palette::pane);
  return box;
}

void PicturePane::grab(PanelModel& model, glm::vec2 point, float margin) {
  from_ = point;
  bone_.reset();
  limb_.reset();
  const std::optional<std::size_t> bone =
      bone_at(model.program().rig, model.frame().values, point, margin);
  is_bone_held_ = bone.has_value();
  if (!bone || *bone >= model.rig().bones().size()) return;
  model.choose(*bone);
  if (!ImGui::GetIO().KeyCtrl && !ImGui::GetIO().KeySuper)
    limb_ = LimbDrag::of(model.program(), model.frame().values, *bone, point);
  bone_.emplace(model.program().rig, model.frame().values, *bone, point);
}

// Moving the camera never edits the rig.
void PicturePane::drag(PanelModel& model, glm::vec2 point) {
  const bool is_shifted = ImGui::GetIO().KeyShift;
  const glm::vec2 moved = point - from_;
  if (bone_) {
    for (const auto [id, change] :
         limb_ ? limb_->changes(point, is_shifted) : bone_->changes(point, is_shifted)) {
      if (id < model.rig().params().size()) model.drag_param(id, change);
    }
  } else if (is_shifted) {
    model.drag_param(param_id("camera.pan_x"), moved.x, false);
    model.drag_param(param_id("camera.pan_y"), moved.y, false);
  } else if (!is_bone_held_) {
    model.drag_param(param_id("camera.yaw"), 100 * moved.x, false);
    model.drag_param(param_id("camera.pitch"), -100 * moved.y, false);
  }
}

ScreenBox PicturePane::draw(PanelModel& model, void* picture) {
  const ScreenBox box = draw_picture(picture);
  const ScreenBox area = item_box();
  model.places["Picture"] = box;
  const ImGuiIO& io = ImGui::GetIO();
  const float scale = 2 / box.size().x;
  const glm::vec2 point =
      scale * glm::vec2(io.MousePos.x - box.middle().x, box.middle().y - io.MousePos.y);
  const float margin = scale * px(7);

  if (ImGui::IsItemActivated()) grab(model, point, margin);
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(0, px(3))) drag(model, point);
  if (constexpr ParamId zoom = param_id("camera.zoom");
      ImGui::IsItemHovered() && io.MouseWheel != 0)
    model.send(Nudge{zoom, model.frame().values[zoom] * (std::pow(1.06F, io.MouseWheel) - 1)});

  if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) {
    if (const auto bone = bone_at(model.program().rig, model.frame().values, point, margin))
      mark_bone(model, *bone, box, palette::with_alpha(palette::text, 150));
  }
  // Notes and effects move the figure away from its bones.
  const bool marks = !(model.shows_voice || model.shows_effects || model.page == PanelPage::set) ||
                     ImGui::IsItemHovered();
  if (marks && model.has_bones()) mark_bone(model, model.bone(), box, palette::amber);
  draw_captions(model, area);
  if (!model.frame().has_voice || model.frame().values[param_id("voice.notes")] == 0 ||
      !model.frame().sounding().empty())
    shown_at_s_ = ImGui::GetTime();
  if (ImGui::GetTime() > shown_at_s_ + 2) {
    write_at({area.middle().x, area.high.y - px(34)},
             "Play a note to see the figure, or turn notes off under Voice.", palette::faint, 0.5F,
             small_font());
  }
  return box;
}

}  // namespace animac
