#include "hosts/plugin/editor/plugin_panel_model.hpp"

#include <utility>

namespace animac {
namespace {

std::optional<ParamId> target_of(const Action& action) {
  if (const auto* set = std::get_if<SetValue>(&action)) return set->id;
  if (const auto* nudge = std::get_if<Nudge>(&action)) return nudge->id;
  if (const auto* release = std::get_if<Release>(&action)) return release->id;
  return std::nullopt;
}

}  // namespace

PluginPanelModel::PluginPanelModel(PluginCore& core, EditorHost& host, PluginCore::View view)
    : core_(core), host_(host), view_(view) {
  is_plugin = true;
  sync(std::move(view));
  follow_rig({}, view_.project->rig.text);
}

PluginPanelModel::~PluginPanelModel() {
  for (const auto& [parameter, gesture] : gestures_) {
    if (gesture.sent) host_.set_gesture(parameter, false);
  }
  if (!learning().empty()) core_.learn("");
}

void PluginPanelModel::sync(PluginCore::View view) {
  is_changed_ |= view.project->learned != view_.project->learned ||
                 view.project->scenes != view_.project->scenes;
  view_ = std::move(view);
  follow_frame(view_.instance, view_.instance->latest_frame());
  if (view_.learning.empty()) end_learning();
  while (auto item = core_.messages().take()) show_message(std::move(*item));
  explain_silent_notes();
}

void PluginPanelModel::explain_silent_notes() {
  const auto takes_note = [](const Control& control) {
    return control.file && control.knob.source == Source::note;
  };
  if (view_.player->holds_key() && frame().values[param_id("voice.notes")] == 0 &&
      current_message() == nullptr && std::ranges::none_of(program().controls, takes_note))
    show_message({"To play the figure from these notes, turn Notes on under Voice"});
}

std::span<const Mapping> PluginPanelModel::mappings() {
  if (mapped_ != instance().shared_program()) {
    mapped_ = instance().shared_program();
    mappings_ = mappings_of(program());
    std::erase_if(mappings_, [&](const Mapping& mapping) {
      return !is_learned(*view_.project, mapping.control());
    });
  }
  return mappings_;
}

void PluginPanelModel::unlearn(const Mapping& mapping) {
  defer([this, control = mapping.control()] { core_.unlearn(control); });
}

const HostParameter* PluginPanelModel::host_parameter(ParamId id) const {
  const auto link = std::ranges::find(program().automation, id, &AutomationLink::target);
  return link != program().automation.end() ? &host_parameters()[link->source] : nullptr;
}

// Returns whether the host has a parameter for it.
bool PluginPanelModel::turn(ParamId id, const Action& action) {
  const HostParameter* parameter = host_parameter(id);
  if (parameter == nullptr) return false;
  const auto index = static_cast<std::size_t>(parameter - host_parameters().data());
  const auto held = gestures_.find(index);
  const float before = held != gestures_.end() ? held->second.value : core_.values().get(index);

  float value = 0;
  if (const auto* nudge = std::get_if<Nudge>(&action)) value = before + nudge->amount;
  if (const auto* set = std::get_if<SetValue>(&action))
    value = parameter->is_choice() ? set->value + 1 : set->value - program().rig.rest()[id];
  if (parameter->row->kind == Kind::angle && std::abs(value) > parameter->high)
    value = std::remainder(value, 360.0F);
  value = std::clamp(value, parameter->low, parameter->high);
  if (value == before) return true;

  Gesture& gesture = gestures_[index];
  gesture.value = value;
  gesture.moved_s = ImGui::GetTime();
  show_message({"In the DAW this is " + parameter->name});
  return true;
}

// A release goes to the engine too, for what a MIDI knob has added.
void PluginPanelModel::deliver(const Action& action) {
  const std::optional<ParamId> id = target_of(action);
  if (id && turn(*id, action) && !std::holds_alternative<Release>(action)) return;
  core_.send(action, instance().generation());
  is_changed_ |= id.has_value();
}

// A gesture outlasts its last change a little, so that a wheel's ticks are one, and so that the
// value has come back from the host by its end.
void PluginPanelModel::tell_host() {
  constexpr double linger_s = 0.2;
  const bool is_held = ImGui::IsMouseDown(0);
  for (auto& [parameter, gesture] : gestures_) {
    if (!gesture.sent) host_.set_gesture(parameter, true);
    if (std::exchange(gesture.sent, gesture.value) != gesture.value)
      host_.change_parameter(parameter, gesture.value);
  }
  std::erase_if(gestures_, [&](const auto& entry) {
    if (is_held || ImGui::GetTime() < entry.second.moved_s + linger_s) return false;
    host_.set_gesture(entry.first, false);
    return true;
  });
  if (!is_held && std::exchange(is_changed_, false)) mark_edit(core_, host_);
}

void PluginPanelModel::play_draft(const std::optional<RigDraft>& draft, bool /*still*/) {
  core_.edit_rig(draft ? draft->text : document().saved_text());
  is_changed_ = true;
}

bool PluginPanelModel::start_learning(const std::string& learn_target) {
  return core_.learn(learn_target);
}

void mark_edit(PluginCore& core, EditorHost& host) {
  const float most = host_parameters()[edits_parameter].high;
  host.set_gesture(edits_parameter, true);
  host.change_parameter(edits_parameter,
                        std::fmod(core.values().get(edits_parameter) + 1, most + 1));
  host.set_gesture(edits_parameter, false);
}

}  // namespace animac
