#include "ui/panel/file_dialogs.hpp"

#include <utility>

#include "core/base/text.hpp"
#include "media/output_file.hpp"
#include "ui/panel/widgets.hpp"
#include "load/program/shipped_files.hpp"

namespace animac {
namespace {

std::vector<std::filesystem::path> files_of(const ActRequest& request) {
  LoadedAct loaded;
  try {
    load_last_good(request, false, loaded);
  } catch (const Error&) {
    return loaded.files;  // a fault in one must not stop work from being saved
  }
  return loaded.files;
}

// A rig that has found a home of its own is played from there.
void save_under(Board& board, const std::filesystem::path& path) {
  ActRequest request = board.performance().repertoire().request();
  // Its parts and maps, and its show, are no less needed for the user's having pressed Replace.
  if (std::error_code unknown;
      exists(path, unknown) && !equivalent(path, board.workbench().file(), unknown))
    refuse_own_input(path, files_of(request));
  const bool is_in_show = board.playing().is_show;
  if (is_in_show && path != board.workbench().file()) {
    write_file(path, board.workbench().text_for(path));
    return board.tell({"saved a copy in " + path.string()});
  }
  board.workbench().save_as(path);
  if (!is_in_show) request.rig = path.string();
  request.draft.reset();
  board.performance().repertoire().replace(std::move(request));
  board.tell({"saved " + path.string()});
}

}  // namespace

void FileDialogs::browse(const std::filesystem::path& folder) {
  constexpr std::size_t most_entries = 2000;
  std::error_code unreadable;
  folder_ = weakly_canonical(absolute(folder, unreadable), unreadable);
  entries_.clear();
  for (const auto& entry : std::filesystem::directory_iterator(folder_, unreadable)) {
    const std::string name = entry.path().filename().string();
    const std::string ending = lower_case(entry.path().extension().string());
    const bool fits =
        ending == ".toml" || (job_ == Job::open && (ending == ".wav" || ending == ".mid"));
    const bool is_folder = entry.is_directory(unreadable);
    if (!name.starts_with('.') && (fits || is_folder))
      entries_.push_back(is_folder ? name + '/' : name);
    if (entries_.size() == most_entries) break;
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

void FileDialogs::save(Board& board) {
  if (!board.workbench().has_home()) return save_as(board);
  board.later([&board] {
    board.workbench().check_untouched();
    save_under(board, board.workbench().file());
  });
}

void FileDialogs::save_as(Board& board) {
  const Workbench& bench = board.workbench();
  job_ = Job::save;
  is_fresh_ = true;
  doomed_.clear();
  name_ = bench.has_home() ? bench.file().filename().string()
          : bench.is_new() ? "creature.toml"
                           : "my-" + bench.file().stem().string() + ".toml";
  browse(bench.has_home() ? absolute(bench.file()).parent_path() : folder_.empty() ? "." : folder_);
}

void FileDialogs::accept(Board& board) {
  if (trimmed(name_).empty()) return;
  std::filesystem::path path = folder_ / trimmed(name_);
  std::error_code unknown;
  if (is_directory(path, unknown)) {
    name_.clear();
    return browse(path);
  }
  if (job_ == Job::open) {
    board.later([&board, path] { board.evening.take_file(path.string()); });
  } else {
    if (lower_case(path.extension().string()) != ".toml") path += ".toml";
    if (exists(path, unknown) && std::exchange(doomed_, name_) != name_) return;
    board.later([&board, path] { save_under(board, path); });
  }
  job_ = Job::none;
}

void FileDialogs::draw_folder(Board& board) {
  std::optional<std::string> chosen;
  pane("folder", {px(520), px(230)}, [&] {
    for (int i = 0; const std::string& entry : entries_) {
      ImGui::PushID(i++);
      if (ImGui::Selectable("##entry", entry == name_, ImGuiSelectableFlags_DontClosePopups))
        chosen = entry;
      const ScreenBox box = note_place(board, entry);
      write_at({box.low.x + px(4), box.middle().y}, entry,
               entry.ends_with('/') ? ink::blue : ink::text);
      ImGui::PopID();
    }
  });
  if (!chosen) return;
  if (chosen->ends_with('/')) return browse(folder_ / *chosen);
  name_ = *chosen;
  if (job_ == Job::open) accept(board);
}

void FileDialogs::draw(Board& board) {
  const bool is_fresh = std::exchange(is_fresh_, false);
  if (is_fresh) ImGui::OpenPopup("file");
  ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopup("file")) return;
  write(job_ == Job::open ? "Open a rig, a show, a map, a scope profile, a tape or a MIDI file"
                          : "Save the rig as");
  for (const std::string& rig : job_ == Job::open ? shipped_rigs() : std::vector<std::string>{}) {
    if (button(board, rig)) {
      board.later([&board, rig] { board.evening.take_file(find_rig(rig).string()); });
      job_ = Job::none;
    }
    ImGui::SameLine();
  }
  if (job_ == Job::open) ImGui::NewLine();
  write(printable(folder_.string()), ink::faint);
  draw_folder(board);

  if (is_fresh) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(px(520 - 2 * 86));
  text_field(board, "File name", name_, "a name or a path");
  const bool is_entered =
      ImGui::IsItemDeactivated() && ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Enter));
  const bool would_replace = job_ == Job::save && doomed_ == name_ && !name_.empty();
  ImGui::SameLine();
  if (button(board, "Cancel", {.width = px(80)}) ||
      ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape)))
    job_ = Job::none;
  ImGui::SameLine();
  const bool is_pressed = button(board, would_replace ? "Replace" : "OK",
                                 {would_replace ? ink::red : ink::green, true, px(80)});
  if (would_replace) write("That file is there already.", ink::red);
  if (job_ != Job::none && (is_pressed || (is_entered && !would_replace))) accept(board);
  if (job_ == Job::none) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace animac
