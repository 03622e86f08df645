#include "ui/controls/clip_chooser.hpp"

#include "app/edit/mover_edits.hpp"
#include "app/files/shipped_files.hpp"
#include "core/base/text.hpp"
#include "load/import/model/scene_file.hpp"
#include "ui/controls/mover_controls.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

// Any clip that a knob has faded in must give way too.
void add_clip_later(PanelModel& model, const std::filesystem::path& file,
                    const std::string& animation) {
  add_mover_later(model, [&model, file, animation](RigEditor& text) {
    std::string path = add_clip(text, model.document(), file, animation);
    for (const ParamId id : model.program().rig.params().match("clip.*.weight"))
      model.send(Release{id});
    return path;
  });
}

}  // namespace

void ClipChooser::browse(const std::filesystem::path& folder) {
  constexpr std::size_t max_entries = 2000;
  std::error_code unreadable;
  place_ = weakly_canonical(absolute(folder, unreadable), unreadable);
  lists_animations_ = false;
  entries_.clear();
  for (std::filesystem::directory_iterator entry(place_, unreadable), end;
       entry != end && entries_.size() < max_entries; entry.increment(unreadable)) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with('.')) continue;
    if (entry->is_directory(unreadable)) {
      entries_.push_back(name + '/');
    } else if (lower_case(name).ends_with(".bvh") || is_model_file(name)) {
      entries_.push_back(name);
    }
  }
  std::ranges::sort(entries_, {}, [](const std::string& name) {
    return std::pair(name.ends_with('/'), lower_case(name));
  });
  entries_.insert(entries_.begin(), "../");
}

// Returns whether that settles it.
bool ClipChooser::choose(PanelModel& model, const std::filesystem::path& path) {
  if (std::error_code unknown; is_directory(path, unknown)) {
    browse(path);
    return false;
  }
  std::vector<std::string> animations;
  if (!model.attempt([&] { animations = animations_in(path); })) return false;
  if (animations.size() <= 1) {
    add_clip_later(model, path, "");
    return true;
  }
  place_ = path;
  lists_animations_ = true;
  entries_ = std::move(animations);
  entries_.insert(entries_.begin(), "../");
  return false;
}

void ClipChooser::open(PanelModel& model) {
  const RigDocument& document = model.document();
  if (place_.empty() && document.has_own_file()) place_ = document.file().parent_path();
  browse(lists_animations_ ? place_.parent_path() : place_.empty() ? "." : place_);
  ImGui::OpenPopup("clips");
}

void ClipChooser::draw(PanelModel& model) {
  if (!ImGui::BeginPopup("clips")) return;
  const float width = px(280);
  bool is_done = false;
  heading("Pip's moves");
  for (const std::string move : {"dance", "walk", "wave"}) {
    if (move != "dance") ImGui::SameLine(0, px(4));
    if (!button(model, move, {.width = (width - px(8)) / 3, .name = "Add clip " + move})) continue;
    add_clip_later(model, shipped_folder() / "art" / "pip.glb", move);
    is_done = true;
  }
  ImGui::Spacing();
  heading(lists_animations_ ? "One of this model's" : "Or a BVH file, or a model");
  ImGui::Dummy({width, ImGui::GetTextLineHeight()});
  write_within((ImGui::GetItemRectMin() + ImVec2(0, ImGui::GetTextLineHeight() / 2)), width,
               printable(place_.filename().string()), palette::text);

  std::optional<std::size_t> clicked;
  pane("entries", {width, px(170)}, [&] {
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      ImGui::PushID(static_cast<int>(i));
      if (list_row(model, "Clip " + entries_[i], printable(entries_[i]), false,
                   entries_[i].ends_with('/') ? palette::blue : palette::text))
        clicked = i;
      ImGui::PopID();
    }
  });
  if (clicked == 0U) {
    browse(place_.parent_path());
  } else if (clicked && lists_animations_) {
    add_clip_later(model, place_, entries_[*clicked]);
    is_done = true;
  } else if (clicked) {
    is_done = choose(model, place_ / entries_[*clicked]);
  }

  ImGui::SetNextItemWidth(width);
  if (text_field(model, "Clip path", typed_, "a name or a path") &&
      is_key_pressed(ImGuiKey_Enter) && !trimmed(typed_).empty()) {
    const std::filesystem::path folder = lists_animations_ ? place_.parent_path() : place_;
    is_done = choose(model, folder / trimmed(typed_));
    typed_.clear();
  }
  if (is_done) ImGui::CloseCurrentPopup();
  close_on_escape();
  ImGui::EndPopup();
}

}  // namespace animac
