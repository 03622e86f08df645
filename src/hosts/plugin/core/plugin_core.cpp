#include "hosts/plugin/core/plugin_core.hpp"

#include <utility>

#include "load/formats/controls/map_editor.hpp"
#include "load/formats/controls/scene_file.hpp"
#include "load/resources/find_files.hpp"

namespace animac {

PluginCore::PluginCore(double rate_hz) : rate_hz_(rate_hz) {
  Project project;
  try {
    files_.take_saved_setup(project);
  } catch (const Error& error) {
    messages_.warn(error.what());
  }
  try {
    files_.take_rig(project, "dancer");
    play(project, Change::rig);
  } catch (const Error& error) {  // in what the user has learned or stored for her
    messages_.warn(error.what());
    const std::filesystem::path folder = files_.shipped_folder();
    project.rig = {"dancer", read_toml(files_, folder / "dancer.toml").text()};
    project.folder = folder.generic_string();
    project.maps.clear();
    play(project, Change::rig);
  }
}

void PluginCore::process(const HostBlock& block) noexcept ANIMAC_NONBLOCKING {
  if (Player* next = offered_.exchange(nullptr)) playing_ = next;
  playing_->process(block, resumes_.exchange(false));
  values_.end_block();
}

// Once the audio thread has taken a player, it has done with those before.
void PluginCore::hand_over(std::shared_ptr<Player> player) {
  if (offered_.exchange(player.get()) == nullptr) last_player_ = std::move(player_);
  player_ = std::move(player);
  latency_ = player_->latency();
}

void PluginCore::play(Project project, Change change, const ProcessorState& state) {
  LoadedProgram loaded = files_.load(project);
  Program& program = loaded.program;
  assign_slots(project.slots, program.rig,
               change == Change::rig    ? nullptr
               : change == Change::edit ? &program_->rig
                                        : &program.rig);
  program.automation = automation_links(project.slots, program.rig);
  project_text(project);  // refuses now what could not be saved
  const Player::Setup setup{rate_hz_, profile_of(project), project.has_z};
  program = videos_.opened(std::move(program));
  // Another latency ends the notes, and has the host start its tracks again.
  const bool suits = change == Change::edit && player_->suits(program.rig);
  const bool waits = change == Change::edit && !suits && !player_->is_idle();
  if (suits || waits) {
    program_ =
        player_->processor().offer(std::move(program), ProgramChangeKind::edit)->shared_program();
  } else {
    auto player = std::make_shared<Player>(std::move(program), setup,
                                           change == Change::edit ? controls() : state, values_);
    program_ = player->processor().instance()->shared_program();
    hand_over(std::move(player));
    learner_.listen_for("");
    scene_.clear();
  }
  project_ = std::make_shared<const Project>(std::move(project));
  latency_waits_ = waits;
  artwork_error_ = loaded.error;
  unreadable_text_ = unreadable_error_ = "";
  if (change == Change::project || change == Change::rig) ++rigs_opened_;
}

// The time and the tempo are the host's to keep.
ProcessorState PluginCore::controls() {
  ProcessorState state{player_->processor().save().controls};
  state.controls.erase("override tempo.bpm");
  return state;
}

// With the scenes that have been stored since the last call, which a new program would not have.
Project PluginCore::current() {
  Project project = *project_;
  for (Notification item; player_->notifications().pop({&item, 1}) == 1;) {
    if (const auto* input = std::get_if<ControlInput>(&item.payload)) learner_.receive(*input);
    if (const auto* setting = std::get_if<ParamValue>(&item.payload)) scene_.push_back(*setting);
    const auto* command = std::get_if<ControlCommand>(&item.payload);
    if (command == nullptr) continue;
    const std::vector<ParamValue> settings = std::exchange(scene_, {});
    const auto program = player_->processor().program_of(item.generation);
    if (command->type != CommandType::store || !program) continue;
    std::optional<TomlFile> file;
    if (!project.scenes.empty()) file.emplace(project.scenes, "scenes.toml");
    project.scenes =
        with_scene(file ? &*file : nullptr, command->number, settings, program->rig.params());
    project.is_edited = true;
    project_ = std::make_shared<const Project>(project);
  }
  return project;
}

void PluginCore::set_rate(double rate_hz) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(rate_hz_, rate_hz) == rate_hz) return;
  std::pair unreadable(unreadable_text_, unreadable_error_);
  play(current(), Change::output, controls());
  std::tie(unreadable_text_, unreadable_error_) = std::move(unreadable);
}

std::string PluginCore::save() {
  const std::scoped_lock lock(mutex_);
  if (!unreadable_text_.empty()) return unreadable_text_;
  try {
    return project_text(current(), controls());
  } catch (const Error& error) {
    messages_.warn(std::string("the rig was saved without its knobs: ") + error.what());
    return project_text(*project_);
  }
}

void PluginCore::restore(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  try {
    SavedProject saved = read_project(text);
    play(std::move(saved.project), Change::project, {std::move(saved.state.controls)});
  } catch (const std::exception& error) {
    unreadable_text_ = text;
    unreadable_error_ = error.what();
  }
}

void PluginCore::open_rig(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  Project project = current();
  const LoadedProgram opened = files_.take_rig(project, name);
  play(std::move(project), Change::rig);
  for (const Diagnostic& warning : opened.warnings) messages_.warn(to_string(warning));
  if (opened.show) messages_.info("That is a show, so this is its first rig, without its music.");
}

void PluginCore::edit_rig(std::string text) {
  const std::scoped_lock lock(mutex_);
  Project project = current();
  project.rig.text = std::move(text);
  project.is_edited = true;
  play(std::move(project), Change::edit);
}

// Artwork is often in a folder below the rig's.
void PluginCore::find_artwork(const std::filesystem::path& file) {
  constexpr int most_levels = 4;
  const std::scoped_lock lock(mutex_);
  const auto count_faults = [](const std::string& error) {
    return error.empty() ? 0 : 1 + std::ranges::count(error, '\n');
  };
  Project project = current();
  std::filesystem::path folder = files_.absolute(file);
  for (int level = 0; level < most_levels; ++level) {
    folder = folder.parent_path();
    project.folder = folder.generic_string();
    if (const LoadedProgram tried = files_.load(project);
        count_faults(tried.error) < count_faults(artwork_error_))
      return play(std::move(project), Change::edit);
  }
  throw Error("the missing artwork is not there", "choose it, or the rig's file beside it");
}

void PluginCore::set_controller(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  Project project = current();
  files_.take_controller(project, name);
  play(std::move(project), Change::edit);
}

void PluginCore::set_scope(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  Project project = current();
  files_.take_scope(project, name);
  play(std::move(project), Change::output, controls());
}

void PluginCore::set_z(bool is_wired) {
  const std::scoped_lock lock(mutex_);
  Project project = current();
  project.has_z = is_wired;
  play(std::move(project), Change::output, controls());
}

std::filesystem::path PluginCore::export_rig() {
  const std::scoped_lock lock(mutex_);
  return files_.export_rig(current());
}

std::vector<std::string> PluginCore::shipped_names(const char* subfolder) {
  const std::scoped_lock lock(mutex_);
  return names_in(files_, files_.shipped_folder() / subfolder);
}

PluginCore::View PluginCore::view() {
  const std::scoped_lock lock(mutex_);
  try {
    if (player_->notifications().waiting() > 0) current();
    const std::string target = learner_.target();
    if (const auto map = learner_.added_to(project_->learned, *program_)) {
      set_listening(false);
      Project project = current();
      project.learned = *map;
      project.is_edited = true;
      play(std::move(project), Change::edit);
      messages_.info("Learned a control for " + target);
    } else if (target != learner_.target()) {
      set_listening(false);
    }
    const bool is_free =
        player_->is_idle() && learner_.target().empty() && unreadable_text_.empty();
    if (is_free && std::exchange(latency_waits_, false)) play(current(), Change::edit);
  } catch (const Error& error) {
    messages_.warn(error.what());
  }
  std::string trouble;
  if (!unreadable_error_.empty()) {
    trouble = "What the project holds cannot be read. It is kept until you change this rig.\n" +
              unreadable_error_;
  } else if (!artwork_error_.empty()) {
    trouble = "Some artwork is missing, and all else is kept.\n" + artwork_error_;
  }
  return {project_,
          player_,
          player_->processor().instance(),
          rigs_opened_,
          std::move(trouble),
          unreadable_error_.empty() && !artwork_error_.empty(),
          learner_.target()};
}

void PluginCore::send(const Action& action, std::uint32_t generation) {
  const std::scoped_lock lock(mutex_);
  player_->send(action, generation);
}

void PluginCore::set_listening(bool listens) {
  player_->send(ControlCommand{CommandType::learn, listens ? 1 : 0});
}

bool PluginCore::learn(const std::string& target) {
  const std::scoped_lock lock(mutex_);
  const bool listens = !target.empty() && !program_->rig.params().match(target).empty();
  learner_.listen_for(listens ? target : "");
  set_listening(listens);
  return listens;
}

void PluginCore::unlearn(const Control& control) {
  const std::scoped_lock lock(mutex_);
  Project project = current();
  if (!is_learned(project, control)) return;
  MapEditor map(project.learned, control.file->name);
  map.remove(static_cast<std::size_t>(control.table));
  project.learned = map.text();
  play(std::move(project), Change::edit);
}

bool is_learned(const Project& project, const Control& control) {
  return control.file && control.file->text == project.learned;
}

}  // namespace animac
