#include "hosts/plugin/editor/editor.hpp"

#include <fmt/format.h>

#include "app/view/virtual_scope.hpp"
#include "core/base/text.hpp"
#include "ui/controls/bone_tree.hpp"
#include "ui/controls/voice_pane.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

constexpr const char* no_choice = "none";
constexpr const char* file_choice = "From a file…";
constexpr const char* parking_warning =
    "Muting this track or switching it off parks the beam, which can burn the tube. Use Blackout.";

}  // namespace

Editor::Editor(std::shared_ptr<PluginCore> core, EditorHost& host)
    : core_(std::move(core)),
      host_(host),
      rigs_(core_->shipped_names("")),
      controllers_(core_->shipped_names("controllers")),
      scopes_(core_->shipped_names("scopes")) {}

const ScopeView& Editor::update() {
  PluginCore::View view = core_->view();
  if (panes_ && panes_->model.view().rigs_opened == view.rigs_opened) {
    panes_->model.sync(std::move(view));
  } else {
    const std::unique_ptr<Panes> old =
        std::exchange(panes_, std::make_unique<Panes>(*core_, host_, std::move(view)));
    panes_->model.shows_voice = old && old->model.shows_voice;
    panes_->model.shows_effects = old && old->model.shows_effects;
  }

  const PluginPanelModel& model = panes_->model;
  Player& player = *model.view().player;
  if (shown_player_ != model.view().player) {
    shown_player_ = model.view().player;
    scope_view_.configure(virtual_scope(player.processor().setup()));
    samples_.resize(player.tap().capacity() / plugin_outputs * plugin_outputs);
  }
  scope_view_.period_s = whole_picture_s(model.frame().values);
  scope_view_.update(std::span(samples_).first(player.tap().pop(samples_)), picture_size_);
  return scope_view_;
}

void Editor::finish() {
  panes_->model.run_deferred();
  // An edit of the last rig must not land on one that has just been opened.
  if (core_->view().rigs_opened == panes_->model.view().rigs_opened) panes_->model.commit();
  panes_->model.tell_host();
}

void Editor::change(const std::function<void()>& work) {
  panes_->model.defer([this, work] {
    work();
    mark_edit(*core_, host_);
  });
}

void Editor::open_rig(const std::string& name) {
  if (panes_->model.view().project->is_edited) {
    rig_to_confirm_ = name;
  } else {
    change([this, name] { core_->open_rig(name); });
  }
}

void Editor::draw_chooser(const char* name, const std::string& shown,
                          std::vector<std::string> choices, Setter set) {
  choices.insert(choices.begin(), {no_choice, file_choice});
  ImGui::SetNextItemWidth(px(230));
  const auto chosen = picker(panes_->model, name, shown.empty() ? no_choice : shown, choices);
  const auto apply = [this, set](const std::string& choice) {
    change([this, set, choice] { (*core_.*set)(choice); });
  };
  if (chosen == 1) {
    host_.choose_file(name, [apply](const std::filesystem::path& file) { apply(file.string()); });
  } else if (chosen) {
    apply(chosen == 0 ? "" : choices[*chosen]);
  }
}

void Editor::draw_output_menu() {
  PluginPanelModel& model = panes_->model;
  const Project& project = *model.view().project;
  heading("Scope");
  draw_chooser("Scope profile", project.scope.name, scopes_, &PluginCore::set_scope);
  ImGui::SetNextItemWidth(px(230));
  if (text_field(model, "Card and display", typed_scope_, "or a pair, like es-9+vectrex"))
    change([this, name = std::exchange(typed_scope_, {})] { core_->set_scope(name); });
  heading("MIDI controller");
  draw_chooser("Controller map", project.controller.name, controllers_,
               &PluginCore::set_controller);
}

void Editor::draw_bar() {
  PluginPanelModel& model = panes_->model;
  const Project& project = *model.view().project;
  ImGui::AlignTextToFramePadding();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(6));
  write("animac", palette::green);
  ImGui::SameLine(0, px(16));
  for (const auto& [name, page] :
       {std::pair("Perform", PanelPage::perform), {"Build", PanelPage::build}}) {
    if (button(model, name, {model.page == page ? palette::amber : 0, true, px(76)}))
      model.defer([&model, to = page] { model.page = to; });
    ImGui::SameLine(0, px(3));
  }

  ImGui::SameLine(0, px(22));
  ImGui::SetNextItemWidth(px(190));
  ImGui::PushStyleColor(ImGuiCol_FrameBg, palette::raised);
  if (const auto chosen = picker(model, "Rig", printable(project.rig.name), rigs_))
    open_rig(rigs_[*chosen]);
  ImGui::PopStyleColor();
  ImGui::SameLine(0, px(3));
  if (button(model, "Open…"))
    host_.choose_file("A rig, model, drawing or picture",
                      [this](const std::filesystem::path& file) { open_rig(file.string()); });
  tooltip("A rig, or a model, logo, picture, video or motion capture to make one of");
  ImGui::SameLine(0, px(3));
  if (button(model, "Export"))
    model.defer([&model] { model.show_message({"Wrote " + model.core().export_rig().string()}); });
  tooltip("Writes the rig, with its edits, to a new file");
  if (project.is_edited) {
    ImGui::SameLine();
    write("edited", palette::amber);
    tooltip("The edits are saved with the DAW's project");
  }

  align_right(px(104 + 76 + 84 + 8));
  if (button(model, project.has_z ? "Z is wired" : "No Z wire",
             {project.has_z ? palette::green : 0, true, px(104)}))
    change([this, is_wired = !project.has_z] { core_->set_z(is_wired); });
  tooltip("Whether the Z output reaches the scope.\nWithout it, X and Y do all the shading.");
  ImGui::SameLine(0, px(4));
  menu_button(model, "Set-up", {.width = px(76)}, [this] { draw_output_menu(); });
  constexpr ParamId blackout = param_id("beam.blackout");
  const bool is_dark = model.frame().values[blackout] != 0;
  if (button(model, "Blackout", {is_dark ? palette::red : 0, true, px(84), "beam.blackout"}))
    model.send(SetValue{blackout, is_dark ? 0.0F : 1.0F});
}

void Editor::draw_left_pane() {
  PluginPanelModel& model = panes_->model;
  if (model.shows_voice) return draw_voice(model);
  if (model.is_building()) {
    BuildPane::draw_tools(model);
    ImGui::Spacing();
  }
  draw_bone_tree(model);
}

void Editor::draw_bone_slot() {
  const PluginPanelModel& model = panes_->model;
  const HostParameter* theta = model.host_parameter(param_id("bone.*.theta", model.bone()));
  ImGui::SameLine();
  write(theta != nullptr ? fmt::format("is the DAW's bone {}", theta->slot + 1)
                         : "cannot be automated",
        palette::faint);
}

void Editor::draw_status() {
  PluginPanelModel& model = panes_->model;
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(16)});
  const ScreenBox box = record_place(model, "Status");
  const bool is_bypassed = core_->values().get(bypass_parameter) >= 0.5F;
  write_at({box.high.x - px(4), box.middle().y},
           fmt::format("{}{:.0f} bpm     {:g} kHz", is_bypassed ? "bypassed     " : "",
                       model.frame().beat_position.bpm,
                       shown_player_->processor().setup().rate_hz / 1000),
           is_bypassed ? palette::red : palette::faint, 1, small_font());
  const MessageQueue::Item* message = model.current_message();
  const bool has_news = message != nullptr && !message->is_warning;
  write_at({box.low.x + px(4), box.middle().y}, has_news ? message->text : parking_warning,
           has_news ? palette::green : palette::faint, 0, small_font());
}

void Editor::draw_notice(const ScreenBox& area) {
  PluginPanelModel& model = panes_->model;
  const MessageQueue::Item* message = model.current_message();
  const bool has_warning = message != nullptr && message->is_warning;
  const std::string text =
      rig_to_confirm_ ? "This rig's edits are only in this project. Another rig would replace them."
      : has_warning   ? message->text
                      : model.view().trouble;
  if (text.empty()) return;
  ImGui::SetNextWindowPos(area.low + ImVec2(px(8), px(8)));
  begin_notice("notice", rig_to_confirm_ ? Notice::question : Notice::trouble,
               {area.size().x - px(16), px(300)});
  if (!rig_to_confirm_ && model.view().lacks_artwork && button(model, "Find the artwork…")) {
    host_.choose_file("A missing file, or its rig", [this](const std::filesystem::path& file) {
      change([this, file] { core_->find_artwork(file); });
    });
  }
  write_wrapped(std::string_view(text).substr(0, 1000), palette::text);
  if (ImGui::IsItemClicked()) model.show_message({});
  if (const std::optional<std::string> name = rig_to_confirm_) {
    const bool replaces = button(model, "Replace it", {palette::amber});
    if (replaces) change([this, name = *name] { core_->open_rig(name); });
    ImGui::SameLine();
    if (button(model, "Keep it") || replaces) rig_to_confirm_.reset();
  }
  end_notice();
}

void Editor::draw(void* picture) {
  PluginPanelModel& model = panes_->model;
  model.places.clear();
  begin_panel();
  draw_bar();

  const float gap = ImGui::GetStyle().ItemSpacing.y;
  const float height = std::max(ImGui::GetContentRegionAvail().y - px(16) - gap, px(60));
  const float right_width = ValuesPane::width(model);
  tabbed_pane(model, "Bones", {{"Voice", &model.shows_voice}},
              {bone_tree_width(model.rig()), height}, [this] { draw_left_pane(); });
  ImGui::SameLine();
  if (ImGui::BeginChild("picture", {-right_width - gap, height}, false,
                        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse))
    picture_size_ = static_cast<int>(panes_->picture.draw(model, picture).size().x);
  ImGui::EndChild();
  const ScreenBox stage = item_box();
  ImGui::SameLine();
  panes_->values.draw(model, {right_width, height}, [this] { draw_bone_slot(); });
  draw_status();
  draw_notice(stage);
  ImGui::End();
  if (!model.learning().empty() && is_key_pressed(ImGuiKey_Escape)) model.learn("");
}

}  // namespace animac
