#include "ui/panel/setup_pane.hpp"

#include <fmt/format.h>

#include "app/files/shipped_files.hpp"
#include "app/playback/device_list.hpp"
#include "app/playback/saved_setup.hpp"
#include "core/base/text.hpp"
#include "devices/device_names.hpp"
#include "platform/restart.hpp"
#include "ui/panel/form_widgets.hpp"

namespace animac {
namespace {

// The first choice stands for none. Returns whether a choice was made.
bool pick_name(LivePanelModel& model, const char* name, const char* none,
               std::vector<std::string> choices, std::optional<std::string>& value) {
  field_label(name);
  choices.insert(choices.begin(), none);
  const std::optional<std::size_t> chosen = picker(model, name, value.value_or(none), choices);
  if (chosen) value = *chosen == 0 ? std::nullopt : std::optional(choices[*chosen]);
  return chosen.has_value();
}

void pick_number(LivePanelModel& model, const char* name, const char* none,
                 std::initializer_list<int> numbers, std::optional<int>& value) {
  std::vector<std::string> choices;
  for (const int number : numbers) choices.push_back(std::to_string(number));
  std::optional<std::string> text = value ? std::optional(std::to_string(*value)) : std::nullopt;
  if (pick_name(model, name, none, choices, text))
    value = text ? std::optional(std::stoi(*text)) : std::nullopt;
}

}  // namespace

void SetupPane::refresh(LivePanelModel& model) {
  open_count_ = model.app.open_count();
  const PlayPlan& plan = model.app.plan();
  const OutputTarget& output_target = model.host().playback().output_target();
  choice_ = {output_target.device ? std::optional(stable_name(output_target.device->full_name()))
                                  : std::nullopt,
             plan.rate_hz,
             plan.buffer_frames > 0 ? std::optional(plan.buffer_frames) : std::nullopt,
             {},
             plan.scope};
  channels_ = plan.routing ? to_string(*plan.routing) : "";
  monitor_ = plan.monitor;
  midi_ = plan.midi;
  scopes_ = shipped_scopes();
  ports_.clear();
  model.attempt([this] {
    for (const MidiPort& port : midi_ports()) ports_.push_back(stable_name(port.name));
    if (!cards_.empty()) return;  // a scan may have found more than this process knows of
    const AudioSystem sound;
    for (const AudioDevice& card : sound.devices()) cards_.push_back(stable_name(card.full_name()));
  });
}

void SetupPane::look_again(LivePanelModel& model) {
  refresh(model);
  scan_ = std::async(std::launch::async, scan_card_names, restart_executable(),
                     model.host().output_cards());
}

// A scan opens each card in turn, so it must be over before one is opened here.
void SetupPane::finish_scan(LivePanelModel& model) {
  if (scan_.valid()) model.attempt([this] { cards_ = scan_.get(); });
}

void SetupPane::draw_device(LivePanelModel& model) {
  heading("Output");
  pick_name(model, "Device", "Virtual scope", cards_, choice_.device);
  pick_number(model, "Rate", "The card's highest", {44100, 48000, 88200, 96000, 176400, 192000},
              choice_.rate_hz);
  pick_number(model, "Buffer", "The driver's", {128, 256, 512, 1024, 2048, 4096},
              choice_.buffer_frames);

  field_label("Channels");
  ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - px(2));
  text_field(model, "Channels", channels_, "x,y,z");
  tooltip(
      "What each output carries, in order, with - for silence,\nor by number, like x=9,y=10,z=11");
  ImGui::SameLine(0, px(2));
  if (ImGui::BeginCombo("##usual", "",
                        ImGuiComboFlags_NoPreview | ImGuiComboFlags_PopupAlignLeft)) {
    for (const char* usual : {"x,y,z", "x,y", "x,y,z,sync", "x,y,z,-,sound_left,sound_right",
                              "x=3,y=4,z=5", "x=9,y=10,z=11"}) {
      if (ImGui::Selectable(usual)) channels_ = usual;
    }
    ImGui::EndCombo();
  }
  pick_name(model, "Scope profile", "None", scopes_, choice_.scope);
  pick_name(model, "Loudspeakers", "None", cards_, monitor_);
  if (choice_.device)
    write_wrapped(
        "These signals are harsh. Unplug any loudspeakers from this card, and turn the scope's "
        "intensity down before you apply.",
        palette::amber);
}

void SetupPane::draw_midi(LivePanelModel& model) {
  heading("MIDI ports");
  for (const std::string& port : ports_) {
    const auto fits = [&](const std::string& part) { return port_matches(part, port); };
    bool is_wanted = std::ranges::any_of(midi_, fits);
    if (check_box(model, port, is_wanted))
      is_wanted ? midi_.push_back(port) : void(std::erase_if(midi_, fits));
  }
  write_wrapped(ports_.empty() ? "None was found. A controller can be plugged in at any time."
                               : "With none ticked, every controller is heard.");
}

// The saved set-up must not fill in what was left unset here.
void SetupPane::apply(LivePanelModel& model) {
  finish_scan(model);
  LiveConfig config = model.app.config();
  PlayRequest& play = config.play;
  config.ignores_saved = true;
  play.device = choice_.device;
  play.buffer_frames = choice_.buffer_frames;
  play.signal.rate_hz = choice_.rate_hz;
  play.signal.scope = choice_.scope;
  play.signal.channels = trimmed(channels_).empty() ? std::nullopt : std::optional(channels_);
  play.monitor = monitor_;
  play.midi = midi_;
  model.app.change(std::move(config));
}

void SetupPane::draw_listen_button(LivePanelModel& model) {
  const std::optional<std::string> current = model.app.plan().monitor;
  align_right(px(104));
  if (button(model, current ? "Listening" : "Listen…",
             {current ? palette::green : palette::amber, !model.frame().recording, px(104)})) {
    model.defer([this, &model] {
      finish_scan(model);
      refresh(model);
    });
    ImGui::OpenPopup("loudspeakers");
  }
  tooltip("Hear it on this computer's loudspeakers or headphones");
  ImGui::SetNextWindowPos({ImGui::GetItemRectMax().x, ImGui::GetItemRectMin().y - px(4)},
                          ImGuiCond_Always, {1, 1});
  if (!ImGui::BeginPopup("loudspeakers")) return;
  write(cards_.empty() ? "No sound card was found. Set-up can look again."
                       : "Turn the volume down first.",
        palette::amber);
  const auto offer = [&](const std::string& label, const std::optional<std::string>& card) {
    ImGui::PushID(label.c_str());
    const float width = std::max(ImGui::CalcTextSize(label.c_str()).x + px(8), px(320));
    if (ImGui::Selectable("##card", card == current, 0, {width, 0}) && card != current) {
      model.defer([&model, card] {
        LiveConfig config = model.app.config();
        config.play.monitor = card;
        model.app.change(std::move(config));
      });
    }
    const ScreenBox box = record_place(model, "Listen on " + label);
    write_at({box.low.x + px(4), box.middle().y}, label, palette::text);
    ImGui::PopID();
  };
  offer("None", std::nullopt);
  for (const std::string& card : cards_) {
    if (card != choice_.device) offer(card, card);
  }
  close_on_escape();
  ImGui::EndPopup();
}

void SetupPane::draw(LivePanelModel& model) {
  if (open_count_ != model.app.open_count()) return model.defer([this, &model] { refresh(model); });
  if (is_ready(scan_)) finish_scan(model);
  draw_device(model);
  ImGui::Spacing();
  draw_midi(model);
  ImGui::Spacing();

  const bool is_free = !model.frame().recording;
  if (button(model, "Apply", {palette::green, is_free}))
    model.defer([this, &model] { apply(model); });
  tooltip("Fades out, and goes on like this");
  ImGui::SameLine();
  if (button(model, "Apply and keep", {.enabled = is_free})) {
    model.defer([this, &model] {
      apply(model);
      SavedSetup saved = choice_;
      saved.channels = model.app.config().play.signal.channels;
      saved.vmc = model.host().trackers().flags();
      save_setup(saved);
      model.show_message({"kept in " + saved_setup_path().string()});
    });
  }
  tooltip("And plays like this from now on, with the trackers below");
  ImGui::SameLine();
  if (button(model, "Look again", {.enabled = !scan_.valid()}))
    model.defer([this, &model] { look_again(model); });

  ImGui::Dummy({0, px(8)});
  heading("Calibration");
  write_wrapped(
      "Test patterns find the right levels and timing for your scope, step by step. The figure "
      "stops meanwhile.");
  if (button(model, "Calibrate…", {.enabled = is_free}))
    model.defer([this, &model] {
      finish_scan(model);
      model.app.calibrate();
    });

  ImGui::Dummy({0, px(8)});
  trackers_.draw(model);
}

}  // namespace animac
