#include "ui/panel/file_dialogs.hpp"

#include <utility>

#include "app/files/load_program.hpp"
#include "app/files/shipped_files.hpp"
#include "core/base/text.hpp"
#include "load/import/line_file.hpp"
#include "media/output_file.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

std::vector<std::filesystem::path> files_of(const ProgramRequest& request) {
  LoadedProgram loaded;
  try {
    load_last_good(request, false, loaded);
  } catch (const Error&) {
    return loaded.files;  // an error in one must not stop work from being saved
  }
  return loaded.files;
}

// After saving, the rig is played from its new file.
void save_under(LivePanelModel& model, const std::filesystem::path& path) {
  ProgramRequest request = model.host().programs().request();
  // Its parts and maps, and its show, are no less needed for the user's having pressed Replace.
  if (std::error_code unknown;
      exists(path, unknown) && !equivalent(path, model.document().file(), unknown))
    reject_overwriting_input(path, files_of(request));
  const bool is_in_show = model.playing().is_show;
  if (is_in_show && path != model.document().file()) {
    write_file(path, model.document().text_for(path));
    return model.show_message({"saved a copy in " + path.string()});
  }
  model.document().save_as(path);
  if (!is_in_show) request.rig = path.string();
  request.draft.reset();
  model.host().programs().replace(std::move(request));
  model.show_message({"saved " + path.string()});
}

}  // namespace

void FileDialogs::browse(const std::filesystem::path& folder) {
  constexpr std::size_t max_entries = 2000;
  std::error_code unreadable;
  folder_ = weakly_canonical(absolute(folder, unreadable), unreadable);
  entries_.clear();
  for (const auto& entry : std::filesystem::directory_iterator(folder_, unreadable)) {
    const std::string name = entry.path().filename().string();
    const std::string ending = lower_case(entry.path().extension().string());
    const bool fits =
        ending == ".toml" ||
        (job_ == Job::open && (ending == ".wav" || ending == ".mid" || is_mesh_file(name)));
    const bool is_folder = entry.is_directory(unreadable);
    if (!name.starts_with('.') && (fits || is_folder))
      entries_.push_back(is_folder ? name + '/' : name);
    if (entries_.size() == max_entries) break;
  }
  std::ranges::sort(entries_, {}, [](const std::string& name) {
    return std::pair(!name.ends_with('/'), lower_case(name));
  });
  entries_.insert(entries_.begin(), "../");
}

void FileDialogs::open() {
  job_ = Job::open;
  is_fresh_ = true;
  name_.clear();
  browse(folder_.empty() ? "." : folder_);
}

void FileDialogs::save(LivePanelModel& model) {
  if (!model.document().has_own_file()) return save_as(model);
  model.defer([&model] {
    model.document().check_file_unchanged();
    save_under(model, model.document().file());
  });
}

void FileDialogs::save_as(LivePanelModel& model) {
  const RigDocument& doc = model.document();
  job_ = Job::save;
  is_fresh_ = true;
  overwrite_candidate_.clear();
  name_ = doc.has_own_file() ? doc.file().filename().string()
          : doc.is_new()     ? "creature.toml"
                             : "my-" + doc.file().stem().string() + ".toml";
  browse(doc.has_own_file() ? absolute(doc.file()).parent_path() : folder_.empty() ? "." : folder_);
}

void FileDialogs::accept(LivePanelModel& model) {
  if (trimmed(name_).empty()) return;
  std::filesystem::path path = folder_ / trimmed(name_);
  std::error_code unknown;
  if (is_directory(path, unknown)) {
    name_.clear();
    return browse(path);
  }
  if (job_ == Job::open) {
    model.defer([&model, path] { model.app.open_file(path.string()); });
  } else {
    if (lower_case(path.extension().string()) != ".toml") path += ".toml";
    if (exists(path, unknown) && std::exchange(overwrite_candidate_, name_) != name_) return;
    model.defer([&model, path] { save_under(model, path); });
  }
  job_ = Job::none;
}

void FileDialogs::draw_folder(LivePanelModel& model) {
  std::optional<std::string> chosen;
  pane("folder", {px(520), px(230)}, [&] {
    for (int i = 0; const std::string& entry : entries_) {
      ImGui::PushID(i++);
      if (ImGui::Selectable("##entry", entry == name_, ImGuiSelectableFlags_DontClosePopups))
        chosen = entry;
      const ScreenBox box = record_place(model, entry);
      write_at({box.low.x + px(4), box.middle().y}, entry,
               entry.ends_with('/') ? palette::blue : palette::text);
      ImGui::PopID();
    }
  });
  if (!chosen) return;
  if (chosen->ends_with('/')) return browse(folder_ / *chosen);
  name_ = *chosen;
  if (job_ == Job::open) accept(model);
}

void FileDialogs::draw(LivePanelModel& model) {
  const bool is_fresh = std::exchange(is_fresh_, false);
  if (is_fresh) ImGui::OpenPopup("file");
  ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopup("file")) return;
  write(job_ == Job::open
            ? "Open a rig, a model, a show, a map, a scope profile, a tape or a MIDI file"
            : "Save the rig as");
  for (const std::string& rig : job_ == Job::open ? shipped_rigs() : std::vector<std::string>{}) {
    const float width = ImGui::CalcTextSize(rig.c_str()).x + 2 * ImGui::GetStyle().FramePadding.x;
    if (ImGui::GetCursorPosX() + width > px(530)) ImGui::NewLine();
    if (button(model, rig)) {
      model.defer([&model, rig] { model.app.open_file(find_rig(disk(), rig).string()); });
      job_ = Job::none;
    }
    ImGui::SameLine();
  }
  if (job_ == Job::open) ImGui::NewLine();
  write(printable(folder_.string()), palette::faint);
  draw_folder(model);

  if (is_fresh) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(px(520 - 2 * 86));
  text_field(model, "File name", name_, "a name or a path");
  const bool is_entered = ImGui::IsItemDeactivated() && is_key_pressed(ImGuiKey_Enter);
  const bool would_replace = job_ == Job::save && overwrite_candidate_ == name_ && !name_.empty();
  ImGui::SameLine();
  if (button(model, "Cancel", {.width = px(80)}) || is_key_pressed(ImGuiKey_Escape))
    job_ = Job::none;
  ImGui::SameLine();
  const bool is_pressed = button(model, would_replace ? "Replace" : "OK",
                                 {would_replace ? palette::red : palette::green, true, px(80)});
  if (would_replace) write("That file is there already.", palette::red);
  if (job_ != Job::none && (is_pressed || (is_entered && !would_replace))) accept(model);
  if (job_ == Job::none) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace animac
