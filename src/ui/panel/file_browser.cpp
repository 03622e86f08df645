#include "ui/panel/file_browser.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/resources/file_names.hpp"
#include "platform/folders.hpp"
#include "ui/panel/form_widgets.hpp"

namespace animac {

void FileBrowser::open(Request request) {
  request_ = std::move(request);
  is_open_ = is_fresh_ = true;
  name_ = request_.suggestion.filename().string();
  enter(request_.suggestion.has_parent_path() ? request_.suggestion.parent_path() : folder_);
}

// The listing is left to deferred work, since a folder may be large or far away.
void FileBrowser::enter(const std::filesystem::path& folder) {
  folder_ = folder;
  is_listed_ = false;
  entries_.clear();
  marked_.clear();
  overwrite_candidate_.clear();
}

void FileBrowser::list_folder() {
  namespace fs = std::filesystem;
  constexpr std::size_t max_entries = 20000;
  std::error_code unknown;
  folder_ = weakly_canonical(absolute(folder_, unknown), unknown);
  std::vector<std::pair<std::string, std::string>> found;  // each after its place in the order
  std::error_code unreadable;
  fs::directory_iterator entry(folder_, unreadable);
  for (; entry != fs::directory_iterator() && found.size() < max_entries;
       entry.increment(unreadable)) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with('.')) continue;
    if (entry->is_directory(unknown)) {
      found.emplace_back('0' + lower_case(name), name + '/');
    } else if (request_.lists(name)) {
      found.emplace_back('1' + lower_case(name), name);
    }
  }
  std::ranges::sort(found);
  entries_ = {"../"};
  for (auto& each : found) entries_.push_back(std::move(each.second));
  trouble_ = unreadable ? "This folder cannot be read: " + lower_case(unreadable.message()) + '.'
             : found.size() == max_entries ? "There are too many to list. Type the name."
                                           : "";
}

void FileBrowser::accept(PanelModel& model) {
  std::vector<std::string> paths;
  paths.reserve(marked_.size());
  for (const std::size_t entry : marked_) paths.push_back((folder_ / entries_[entry]).string());
  if (paths.empty()) {
    if (trimmed(name_).empty()) return;
    std::filesystem::path path = folder_ / trimmed(name_);
    std::error_code unknown;
    if (is_directory(path, unknown)) {
      name_ = request_.suggestion.filename().string();
      return enter(path);
    }
    if (is_saving()) {
      const std::filesystem::path ending = request_.suggestion.extension();
      if (file_extension(path) != ending.string()) path += ending;
      if (exists(path, unknown) && std::exchange(overwrite_candidate_, name_) != name_) return;
    }
    paths.push_back(path.string());
  }
  model.defer([chosen = request_.chosen, paths] { chosen(paths); });
  is_open_ = false;
}

// Ctrl marks one more, and Shift all from the first.
void FileBrowser::pick(PanelModel& model, std::size_t entry) {
  if (entries_[entry].ends_with('/')) return enter(folder_ / entries_[entry]);
  const ImGuiIO& io = ImGui::GetIO();
  if (request_.takes_several && (io.KeyCtrl || io.KeySuper || io.KeyShift)) {
    const std::size_t first = io.KeyShift && !marked_.empty() ? *marked_.begin() : entry;
    if (!io.KeyShift && marked_.erase(entry) != 0) return;
    for (std::size_t each = std::min(first, entry); each <= std::max(first, entry); ++each)
      marked_.insert(each);
    return;
  }
  marked_.clear();
  name_ = entries_[entry];
  if (!is_saving()) accept(model);
}

void FileBrowser::draw_path(PanelModel& model) {
  if (button(model, "Home", {.width = px(60)})) enter(home_folder());
  float room = width() - px(70);
  for (const std::string& drive : drive_names()) {
    ImGui::SameLine(0, px(3));
    if (button(model, drive, {.width = px(30)})) enter(drive + '/');
    room -= px(33);
  }
  ImGui::SameLine();
  write(elided_at_start(printable(folder_.string()), std::max(room, px(160))), palette::faint);
}

void FileBrowser::draw_folder(PanelModel& model) {
  std::optional<std::size_t> picked;
  ImGui::PushID(folder_.string().c_str());  // so that each is scrolled by itself
  pane("folder", {width(), px(230)}, [&] {
    ImGuiListClipper rows;
    rows.Begin(static_cast<int>(entries_.size()), ImGui::GetTextLineHeightWithSpacing());
    while (rows.Step()) {
      for (std::size_t i = rows.DisplayStart; std::cmp_less(i, rows.DisplayEnd); ++i) {
        const std::string& entry = entries_[i];
        if (list_row(model, entry, entry, entry == name_ || marked_.contains(i),
                     entry.ends_with('/') ? palette::blue : palette::text))
          picked = i;
      }
    }
  });
  ImGui::PopID();
  if (picked) pick(model, *picked);
}

void FileBrowser::draw(PanelModel& model) {
  const bool is_fresh = std::exchange(is_fresh_, false);
  if (!begin_dialog("file", is_fresh)) return;
  write(elided(request_.title, width()));
  if (request_.draw_shortcuts && request_.draw_shortcuts()) is_open_ = false;
  draw_path(model);
  draw_folder(model);

  if (is_fresh) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(width() - px(2 * 86));
  text_field(model, "File name", name_, "a name or a path");
  if (ImGui::IsItemEdited()) marked_.clear();
  const bool is_entered = ImGui::IsItemDeactivated() && is_key_pressed(ImGuiKey_Enter);
  const bool would_replace = overwrite_candidate_ == name_ && !name_.empty();
  ImGui::SameLine();
  if (button(model, "Cancel", {.width = px(80)}) || is_key_pressed(ImGuiKey_Escape))
    is_open_ = false;
  ImGui::SameLine();
  const bool is_pressed = button(model, would_replace ? "Replace" : "OK",
                                 {would_replace ? palette::red : palette::green, true, px(80)});
  ImGui::PushFont(small_font());
  if (would_replace || !trouble_.empty()) {
    write(would_replace ? "That file is there already." : trouble_, palette::red);
  } else if (request_.takes_several) {
    write(marked_.empty() ? "Ctrl-click or Shift-click to choose several."
                          : fmt::format("OK opens {}.", counted(marked_.size(), "file")),
          palette::faint);
  }
  ImGui::PopFont();
  if (is_open_ && (is_pressed || (is_entered && !would_replace))) accept(model);
  if (!std::exchange(is_listed_, true)) model.defer([this] { list_folder(); });
  if (!is_open_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace animac
