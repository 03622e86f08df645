#include "ui/panel/file_dialogs.hpp"

#include <utility>

#include "app/files/load_program.hpp"
#include "app/files/shipped_files.hpp"
#include "load/resources/file_names.hpp"
#include "media/output_file.hpp"
#include "tape/file/reel_files.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

using Paths = std::vector<std::string>;

bool is_toml_name(const std::string& name) { return file_extension(name) == ".toml"; }

bool is_shipped_show(const std::string& name) {
  return kind_of_file((shipped_folder() / (name + ".toml")).string()) == FileKind::show;
}

std::vector<std::filesystem::path> files_of(const ProgramRequest& request) {
  LoadedProgram loaded;
  try {
    load_last_good(request, false, loaded);
  } catch (const Error&) {
    return loaded.files;  // an error in one must not stop work from being saved
  }
  return loaded.files;
}

// After saving, the rig is played from its new file. In a set, a new creature becomes the next
// piece, and any other rig takes the place of the one that it was made from.
void save_under(LivePanelModel& model, const std::filesystem::path& path) {
  ProgramRequest request = model.host().programs().request();
  RigDocument& rig = model.document();
  // Its parts and maps, and its show, are no less needed for the user's having pressed Replace.
  if (std::error_code unknown; exists(path, unknown) && !equivalent(path, rig.file(), unknown))
    reject_overwriting_input(path, files_of(request));
  const bool was_new = rig.is_new();
  const bool is_other_file = path != rig.file();
  rig.save_as(path);
  model.show_message({"saved " + path.string()});

  LiveSet& set = model.session.set;
  const std::optional<std::size_t> piece = set.playing();
  if (piece && was_new && is_other_file) {
    set.select(*piece);
    set.add(Paths{path.string()});
    set.play(*piece + 1);
  } else if (piece && is_other_file) {
    set.document().set_file(*piece, "file", path.string());
  } else {
    if (!piece) request.rig = path.string();
    request.draft.reset();
    model.host().programs().replace(std::move(request));
  }
}

void report_saved_set(LivePanelModel& model) {
  model.show_message({"saved " + model.session.set.document().file().string()});
}

}  // namespace

bool FileDialogs::draw_shortcuts(LivePanelModel& model, Session::Target target) {
  bool is_taken = false;
  ImGui::PushFont(small_font());
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(4), px(4)});
  const float right = ImGui::GetCursorPosX() + FileBrowser::width();
  if (button(model, "Type a title…", {palette::green})) {
    title.open(target);
    is_taken = true;
  }
  for (const std::string& rig : shipped_) {
    ImGui::SameLine();
    const float width = ImGui::CalcTextSize(rig.c_str()).x + 2 * ImGui::GetStyle().FramePadding.x;
    if (ImGui::GetCursorPosX() + width > right) ImGui::NewLine();
    if (button(model, rig)) {
      model.defer(
          [&model, rig, target] { model.session.open({find_rig(disk(), rig).string()}, target); });
      is_taken = true;
    }
    record_place(model, "Shipped " + rig);
  }
  ImGui::PopStyleVar();
  ImGui::PopFont();
  ImGui::Spacing();
  return is_taken;
}

void FileDialogs::open(LivePanelModel& model, Session::Target target) {
  model.defer([this, target] {
    shipped_ = shipped_rigs();
    if (target == Session::Target::set) std::erase_if(shipped_, is_shipped_show);
  });
  browser_.open({
      .title = target == Session::Target::set
                   ? "Add a rig, a drawing, a model, a picture, a video or motion capture"
                   : "Open a rig, a set, a drawing, a model, a picture, a video, a tape or a map",
      .lists = [](const std::string& name) { return use_by_name(name) != FileUse::none; },
      .chosen = [&model, target](const Paths& paths) { model.session.open(paths, target); },
      .takes_several = true,
      .draw_shortcuts = [this, &model, target] { return draw_shortcuts(model, target); },
  });
}

void FileDialogs::choose_for_piece(LivePanelModel& model, const std::string& prompt, FileUse use) {
  browser_.open({
      .title = prompt,
      .lists = [use](const std::string& name) { return use_by_name(name) == use; },
      .chosen = [&model](const Paths& paths) { model.session.open_for_piece(paths.front()); },
  });
}

void FileDialogs::choose_song(LivePanelModel& model) {
  browser_.open({
      .title = "Choose a song for " + model.playing().name,
      .lists = [](const std::string& name) { return use_by_name(name) == FileUse::sound; },
      .chosen = [&model](const Paths& paths) { model.session.open(paths, Session::Target::play); },
  });
}

void FileDialogs::save(LivePanelModel& model) {
  if (model.session.set.playing() && !model.is_building() && !model.document().is_new())
    return save_set(model);
  if (!model.document().has_own_file()) return save_as(model);
  model.defer([&model] {
    model.document().check_file_unchanged();
    save_under(model, std::filesystem::path(model.document().file()));
  });
}

void FileDialogs::save_as(LivePanelModel& model, const std::function<void()>& then) {
  const RigDocument& doc = model.document();
  const std::string name =
      doc.is_new() ? "creature.toml" : "my-" + doc.file().stem().string() + ".toml";
  const bool has_set_folder = model.session.set.document().has_own_file();
  browser_.open({
      .title = "Save the rig as",
      .lists = is_toml_name,
      .chosen =
          [&model, then](const Paths& paths) {
            save_under(model, paths.front());
            then();
          },
      .suggestion = doc.has_own_file() ? absolute(doc.file())
                    : has_set_folder   ? model.session.set.folder() / name
                                       : std::filesystem::path(name),
  });
}

void FileDialogs::save_set(LivePanelModel& model) {
  if (!model.session.set.document().has_own_file()) return save_set_as(model);
  model.defer([&model] {
    model.session.set.save(&model.document());
    report_saved_set(model);
  });
}

void FileDialogs::save_set_as(LivePanelModel& model) {
  const LiveSet& set = model.session.set;
  browser_.open({
      .title = "Save the set as",
      .lists = is_toml_name,
      .chosen =
          [&model](const Paths& paths) {
            model.session.set.save_as(paths.front(), &model.document());
            report_saved_set(model);
          },
      .suggestion = set.document().has_own_file() ? absolute(set.document().file())
                                                  : first_unused_path(set.folder() / "set.toml"),
  });
}

void FileDialogs::draw(LivePanelModel& model, const ScreenLook& look) {
  exporter.draw(model, browser_, look);
  browser_.draw(model);
  title.draw(model);
  is_open_ = std::ranges::any_of(std::array{"export", "file", "title"},
                                 [](const char* name) { return ImGui::IsPopupOpen(name); });
}

}  // namespace animac
