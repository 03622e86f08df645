#include "hosts/plugin/core/project.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hosts/plugin/core/host_parameters.hpp"
#include "load/program/state_file.hpp"
#include "load/text/percent_encoding.hpp"

namespace animac {
namespace {

// A file's name need not be UTF-8, as TOML must.
std::string quoted_name(std::string_view name) { return '"' + percent_encoded(name) + '"'; }
std::string name_in(const TomlValue& value) { return percent_decoded(value.text().value_or("")); }

std::string quoted_list(std::vector<std::string> texts) {
  for (std::string& text : texts) text = toml_quoted(text);
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::vector<std::string> texts_in(const TomlValue& list) {
  std::vector<std::string> texts;
  for (const TomlValue& text : list.list()) texts.push_back(text.text().value_or(""));
  return texts;
}

std::string file_table(const char* key, const Project::File& file) {
  return fmt::format("\n[{}]\nname = {}\ntext = {}\n", key, quoted_name(file.name),
                     toml_quoted(file.text));
}

Project::File file_in(const TomlValue& table) {
  return {name_in(table["name"]), table["text"].text().value_or("")};
}

}  // namespace

std::string project_text(const Project& project, const ProcessorState& state) {
  std::string text = fmt::format(
      "version = {}\nfolder = {}\nedited = {}\nz = {}\nmaps = {}\nsettings = {}\nlearned = "
      "{}\nscenes = {}\n",
      project_version, quoted_name(project.folder), project.is_edited, project.has_z,
      quoted_list(project.maps), quoted_list(project.settings), toml_quoted(project.learned),
      toml_quoted(project.scenes));
  text += file_table("rig", project.rig) + file_table("controller", project.controller) +
          file_table("scope", project.scope) + "\n[slots]\n";
  for (const SlotFamily& kind : slot_families)
    text += fmt::format("{} = {}\n", kind.word, quoted_list(project.slots[kind.family]));
  if (text.size() > max_project_bytes) {
    throw Error(fmt::format("this rig and its maps are over {} MB of text, too much for a project",
                            max_project_bytes >> 20U),
                "put its motion in a clip's file");
  }
  return text + state_tables(state);
}

SavedProject read_project(std::string_view text) {
  TomlFile file(text, "the project");
  const TomlValue root = file.root();
  if (root.required("version", "1").integer(1, 1000000).value_or(1) > project_version)
    throw Error("the project was saved by a newer animac", "install that one");
  Project project{.rig = file_in(root.required("rig", "{}")),
                  .folder = name_in(root["folder"]),
                  .maps = texts_in(root["maps"]),
                  .settings = texts_in(root["settings"]),
                  .learned = root["learned"].text().value_or(""),
                  .scenes = root["scenes"].text().value_or(""),
                  .is_edited = root["edited"].boolean().value_or(false),
                  .controller = file_in(root["controller"]),
                  .scope = file_in(root["scope"]),
                  .has_z = root["z"].boolean().value_or(false)};
  for (const SlotFamily& kind : slot_families)
    project.slots[kind.family] = texts_in(root["slots"][kind.word]);
  ProcessorState state = read_state(root);
  file.finish();
  return {std::move(project), std::move(state)};
}

}  // namespace animac
