#include "ui/controls/build_pane.hpp"

#include "app/edit/skin_pick.hpp"
#include "core/base/maths.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

// The same outline, with enough points to draw on.
std::vector<float> refined(const std::vector<float>& profile) {
  const std::size_t parts = (11 + profile.size() - 2) / (profile.size() - 1);
  std::vector<float> points{profile.front()};
  for (std::size_t i = 1; i < profile.size(); ++i) {
    for (std::size_t part = 1; part <= parts; ++part)
      points.push_back(std::lerp(profile[i - 1], profile[i],
                                 static_cast<float>(part) / static_cast<float>(parts)));
  }
  return points;
}

void draw_parent(PanelModel& model) {
  const Rig& rig = model.rig();
  const std::size_t bone = model.bone();
  std::vector<std::string> names{"navel"};
  std::vector<int> parents{navel};
  for (std::size_t other = 0; other < rig.bones().size(); ++other) {
    if (rig.is_in_limb(other, bone)) continue;
    names.push_back(rig.bones()[other].name);
    parents.push_back(static_cast<int>(other));
  }
  const int parent = rig.bones()[bone].parent;
  if (const auto chosen =
          picker(model, "Parent", parent == navel ? "navel" : rig.bones()[parent].name, names))
    model.defer([&model, bone, to = parents[*chosen]] {
      model.edit([&](RigEditor& text) { text.set_parent(bone, to); });
    });
}

}  // namespace

// Edits wait until the GUI frame ends, so that the rig does not change while a pane is drawing.
void BuildPane::draw_tools(PanelModel& model) {
  const int bone = model.has_bones() ? static_cast<int>(model.bone()) : navel;
  const auto tool = [&](const char* label, bool enabled, const char* help,
                        const std::function<void(RigEditor&)>& change, std::size_t then) {
    if (button(model, label, {.enabled = enabled && model.may_edit()})) {
      model.defer([&model, change, then] {
        if (model.edit(change)) model.choose(then);
      });
    }
    tooltip(help);
    ImGui::SameLine(0, px(4));
  };
  const std::size_t count = model.rig().bones().size();
  const int parent = bone == navel ? navel : model.rig().bones()[bone].parent;
  tool(
      "Add", true, "A new bone, at the end of the chosen one",
      [bone](RigEditor& text) { text.add_bone(bone); }, count);
  tool(
      "Mirror", count > 0, "A twin of the chosen bone and all that hangs from it",
      [bone](RigEditor& text) { text.mirror(bone); }, count);
  tool(
      "Remove", count > 1, "The chosen bone; its children hang from its parent",
      [bone](RigEditor& text) { text.remove(bone); },
      std::max(parent > bone ? parent - 1 : parent, 0));
  undo_buttons(model);
}

void BuildPane::draw_name(PanelModel& model) {
  if (!is_naming_) name_ = model.rig().bones()[named_ = model.bone()].name;
  if (text_field(model, "Name", name_))
    model.defer([&model, bone = named_, name = name_] {
      model.edit([&](RigEditor& text) { text.rename(bone, name); });
    });
  is_naming_ = ImGui::IsItemActive();
}

void BuildPane::draw_bone(PanelModel& model) {
  const auto label = [](const char* text) {
    row_label(text);
    ImGui::SetNextItemWidth(-FLT_MIN);
  };
  label("name");
  draw_name(model);
  label("from");
  draw_parent(model);
  const Rig& playing = model.program().rig;
  const std::optional<std::size_t> wearer = skin_moved_by(playing, model.bone());
  // A model's own skin takes the place of its bones'.
  if (!wearer || playing.bones()[*wearer].artwork_spec.weights.text != "own") draw_profile(model);
}

// Sets every point that the pointer has passed since the last GUI frame, so that a quick stroke
// leaves no gap.
void BuildPane::paint_profile(const ScreenBox& box) {
  const auto last = static_cast<float>(profile_.size() - 1);
  const auto in_box = [&](ImVec2 point) {
    return ImVec2(saturate((point.x - box.low.x) / box.size().x) * last,
                  saturate(std::abs(point.y - box.middle().y) / (box.size().y / 2)) * tallest_);
  };
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 to = in_box(io.MousePos);
  const ImVec2 from = ImGui::IsItemActivated() ? to : in_box(io.MousePos - io.MouseDelta);
  for (long i = std::lround(std::min(from.x, to.x)); i <= std::lround(std::max(from.x, to.x)); ++i)
    profile_[i] =
        from.x == to.x
            ? to.y
            : std::lerp(from.y, to.y, saturate((static_cast<float>(i) - from.x) / (to.x - from.x)));
}

void BuildPane::draw_profile(PanelModel& model) {
  ImGui::InvisibleButton("profile", {ImGui::GetContentRegionAvail().x, px(112)});
  const ScreenBox frame = record_place(model, "Profile");
  const ScreenBox box{frame.low + ImVec2(px(10), px(6)), frame.high - ImVec2(px(10), px(6))};
  tooltip(
      "Draw the bone's outline, from its joint on the left to its end.\nIts thickness scales it.");
  const std::size_t bone = model.bone();
  if (!ImGui::IsItemActive() || ImGui::IsItemActivated()) {
    profile_ = model.rig().bones()[bone].profile;
    tallest_ = std::max(1.5F, std::ranges::max(profile_));
  }
  if (ImGui::IsItemActivated()) profile_ = refined(profile_);
  if (ImGui::IsItemActive() && model.may_edit()) {
    paint_profile(box);
    model.defer([&model, bone, points = profile_] {
      model.edit([&](RigEditor& text) { text.set_profile(bone, points); });
    });
  }

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(frame.low, frame.high, palette::well, px(4));
  const auto point = [&](std::size_t i, float side) {
    return ImVec2(
        box.low.x + box.size().x * static_cast<float>(i) / static_cast<float>(profile_.size() - 1),
        box.middle().y + side * profile_[i] / tallest_ * box.size().y / 2);
  };
  for (std::size_t i = 0; i < profile_.size(); ++i)
    list.AddLine(point(i, -1), point(i, 1), palette::with_alpha(palette::green, 50), px(1));
  list.AddLine({frame.low.x, box.middle().y}, {frame.high.x, box.middle().y}, palette::hovered,
               px(1));
  for (const float side : {-1.0F, 1.0F}) {
    for (std::size_t i = 0; i < profile_.size(); ++i) list.PathLineTo(point(i, side));
    list.PathStroke(palette::green, 0, px(1.6F));
  }
  for (std::size_t i = 0; i < profile_.size() && profile_.size() < 40; ++i)
    list.AddCircleFilled(point(i, -1), px(2.4F), palette::text);
  const bool is_line = model.value(param_id("bone.*.r", bone)) == 0;
  write_at(box.middle() - ImVec2(0, px(8)),
           is_line ? "thickness is 0: turn it up to see this" : "draw the outline",
           is_line ? palette::amber : palette::faint, 0.5F, small_font());
}

}  // namespace animac
