#include "ui/terminal/play_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "app/edit/bone_outline.hpp"
#include "core/base/clock_text.hpp"
#include "ui/terminal/show_line.hpp"
#include "ui/terminal/tape_line.hpp"

namespace animac {
namespace {

constexpr std::chrono::milliseconds highlight_time{1500};

constexpr int gutter = 2;
constexpr int values_width = 34;
constexpr int name_width = 13;
constexpr int keys_width = 31;

// The first line, without the folders of a leading file name if they would push the rest off
// screen.
std::string_view brief(std::string_view text, int width) {
  text = text.substr(0, text.find('\n'));
  const std::size_t slash = text.substr(0, text.find(".toml:")).find_last_of("/\\");
  const bool has_folders =
      text.find(".toml:") != std::string_view::npos && slash != std::string_view::npos;
  return std::ssize(text) > width && has_folders ? text.substr(slash + 1) : text;
}

// With a fixed number of places, unless that would not fit.
std::string number(float value, int width, int places) {
  if (std::abs(value) < 1e-4F) value = 0;  // no -0.0 at the end of a glide
  const std::string text = fmt::format("{:{}.{}f}", value, width, places);
  return std::ssize(text) > width ? fmt::format("{:{}.0e}", value, width) : text;
}

}  // namespace

PlayView::PlayView(Terminal& terminal, LiveHost& host, const ScreenSetup& scope)
    : terminal_(terminal),
      host_(host),
      instance_(host.instance()),
      key_controls_(rig()),
      scope_(scope) {}

void PlayView::run(std::string outage_message, const std::function<bool()>& is_interrupted) {
  outage_message_ = std::move(outage_message);
  while (host_.playback().playing() && !is_interrupted()) {
    const auto next = Clock::now() + picture_period;
    sync();
    while (const std::optional<int> pressed = terminal_.read_key()) {
      if (!prompt_ || (*pressed == ' ' && !prompt_->is_typing())) {
        press(unshifted(*pressed));
      } else if (*pressed == key::escape) {
        prompt_.reset();
      } else {
        prompt_->press(*pressed);
      }
    }
    scope_.feed(host_.playback().take_samples());
    draw();
    std::this_thread::sleep_until(next);
  }
}

// Picks up changes from sources other than the keyboard.
void PlayView::sync() {
  if (std::shared_ptr<ProgramInstance> instance = host_.instance(); instance != instance_) {
    instance_ = std::move(instance);
    key_controls_ = KeyControls(rig());
    key_controls_.choose(host_.frame_of(*instance_).selection.bone - 1);
    turned_.reset();
  }
  frame_ = host_.frame_of(*instance_);
  if (const Selection selection = frame_.selection;
      std::exchange(selection_, selection).bone != selection.bone) {
    key_controls_.choose(selection.bone - 1);
    highlight_bone();
  }
  playing_ = host_.programs().status();
  if (prompt_ && prompt_->finished()) prompt_.reset();

  // Of several things at once, trouble is the one to show, and each trouble has its turn.
  constexpr std::size_t most_waiting = 4;
  const bool is_free =
      !message_.is_warning || Clock::now() >= show_message_until_ - 2 * highlight_time;
  const auto show = [this](MessageQueue::Item item) {
    message_ = std::move(item);
    show_message_until_ = Clock::now() + (message_.is_warning ? 4 : 2) * highlight_time;
  };
  while (auto item = host_.messages().preview()) {
    if (item->is_warning) {
      troubles_.push_back(std::move(*item));
      if (troubles_.size() > most_waiting) troubles_.pop_front();
    } else if (troubles_.empty()) {
      show(std::move(*item));
    }
  }
  if (troubles_.empty() || !is_free) return;
  show(std::move(troubles_.front()));
  troubles_.pop_front();
}

void PlayView::press(int pressed) {
  const KeyShortcuts::Effect effect = shortcuts_.press(pressed, key_controls_, frame_.values);
  send(effect.actions);
  if (effect.turned || effect.touches_bone) turned_ = effect.turned;
  if (effect.turned) show_turned_until_ = Clock::now() + highlight_time;
  if (effect.touches_bone) highlight_bone();
  if (pressed == key::enter) {
    const ParamId phi = key_controls_.target({BoneParam("bone.*.phi")}).value_or(0);
    prompt_ =
        std::make_unique<LearnPrompt>(host_.midi_learn(), rig().params(), turned_.value_or(phi));
  }
  if (pressed == 'p') showing_values_ = !showing_values_;
  if (pressed == '?' || pressed == key::escape) showing_keys_ = pressed == '?' && !showing_keys_;
  if (pressed == 'q') host_.playback().request_stop();
}

void PlayView::highlight_bone() {
  if (!rig().bones().empty()) show_bone_until_ = Clock::now() + highlight_time;
}

void PlayView::send(const std::vector<Action>& actions) {
  for (const Action& action : actions) host_.send(action, *instance_);
}

// Lays out from the bottom up, adding each line only if there is room for it and a picture too.
void PlayView::draw() {
  const Values& values = frame_.values;
  const int columns = terminal_.columns();
  int rows = terminal_.rows();
  terminal_.clear_frame();
  if (rows >= 12 || prompt_) draw_message(--rows, values);
  draw_status(--rows);
  if (!outage_message_.empty() && rows > 0)
    terminal_.write(--rows, 0, outage_message_, Emphasis::alarm);
  if (frame_.tape.present && rows > 1) draw_tape_line(terminal_, --rows, frame_);
  if (const std::string line = show_line(playing_, frame_.piece); !line.empty() && rows > 1)
    terminal_.write(--rows, 0, line, frame_.piece.is_arriving ? Emphasis::chosen : Emphasis::plain);
  if (rows <= 0) return terminal_.show();

  int panel_width = 0;
  if (showing_keys_) {
    panel_width = keys_width * ((static_cast<int>(hints().size()) + rows - 1) / rows);
  } else if (showing_values_ && columns >= 2 * values_width && rows >= 12) {
    panel_width = values_width;
  } else if (showing_values_ && rows >= 8 && !rig().bones().empty()) {
    draw_bone(--rows, std::max(0, (columns - values_width) / 2), key_controls_.bone(), values);
  }

  // The picture and the panel stand side by side, in the middle.
  const int beside = panel_width > 0 ? gutter + panel_width : 0;
  const int scope_width = std::clamp(columns - beside, 0, 2 * rows);
  const int left = std::max(0, (columns - beside - scope_width) / 2);
  const TextBox panel{0, scope_width > 0 ? left + scope_width + gutter : 0, rows, panel_width};
  draw_scope({0, left, rows, scope_width}, values);
  if (showing_keys_) {
    draw_keys(panel);
  } else if (panel_width > 0) {
    draw_values(panel, values);
  }
  terminal_.show();
}

void PlayView::draw_scope(const TextBox& box, const Values& values) {
  if (Clock::now() >= show_bone_until_) return scope_.draw(terminal_, box);
  const BoneOutline bone(rig(), values, key_controls_.bone());
  scope_.draw(terminal_, box,
              [&](float x, float y, float margin) { return bone.covers({x, y}, margin); });
}

void PlayView::draw_values(const TextBox& box, const Values& values) {
  constexpr int other_rows = 7;
  const auto bones = static_cast<int>(rig().bones().size());
  const auto chosen = static_cast<int>(key_controls_.bone());
  const int shown = std::min(bones, box.height - other_rows);
  const int first = std::clamp(chosen - shown / 2, 0, bones - shown);
  int row = box.row + (box.height - shown - other_rows) / 2;
  const auto line = [&](const std::string& text, Emphasis emphasis) {
    terminal_.write(row++, box.column, text, emphasis, box.width);
  };
  const auto value = [&](RigParam param) { return values[param_id(param)]; };
  const auto word = [&](RigParam param) {
    return rig().params().spec(param_id(param)).format(value(param));
  };

  const std::string title = fmt::format("bone {}/{}", std::min(chosen + 1, bones), bones);
  line(fmt::format(" {:13} theta    phi     R", title), Emphasis::faint);
  for (int bone = first; bone < first + shown; ++bone) draw_bone(row++, box.column, bone, values);
  ++row;
  line("     yaw   pitch    roll     zoom", Emphasis::faint);
  line(number(value("camera.yaw"), 8, 1) + number(value("camera.pitch"), 8, 1) +
           number(value("camera.roll"), 8, 1) + number(value("camera.zoom"), 9, 2),
       Emphasis::plain);
  ++row;
  line(" refresh    hide    scan    route", Emphasis::faint);
  line(fmt::format("{:5.0f} Hz{:>8}{:>8}{:>9}", value("clock.refresh"), word("beam.hide"),
                   word("beam.scan"), word("beam.route")),
       Emphasis::plain);
}

void PlayView::draw_bone(int row, int column, std::size_t bone, const Values& values) {
  const bool chosen = bone == key_controls_.bone();
  const Emphasis emphasis = chosen ? Emphasis::chosen : Emphasis::plain;
  terminal_.write(row, column,
                  fmt::format("{}{:13}{}{}{} ", chosen ? '>' : ' ', "",
                              number(values[param_id("bone.*.theta", bone)], 6, 1),
                              number(values[param_id("bone.*.phi", bone)], 7, 1),
                              number(values[param_id("bone.*.r", bone)], 6, 3)),
                  emphasis, values_width);
  const bool armed = frame_.armed[bone] != 0;
  if (armed && !chosen) terminal_.write(row, column, "*", Emphasis::alarm);
  terminal_.write(row, column + 1, rig().bones()[bone].name, armed ? Emphasis::alarm : emphasis,
                  name_width);
}

std::vector<Hint> PlayView::hints() {
  std::vector<Hint> hints(all_hints.begin(), all_hints.end());
  if (frame_.tape.present) hints.insert(hints.end(), tape_hints.begin(), tape_hints.end());
  return hints;
}

// In as many columns as the height calls for.
void PlayView::draw_keys(const TextBox& box) {
  const std::vector<Hint> all = hints();
  const auto hint_count = static_cast<int>(all.size());
  const int lists = box.width / keys_width;
  const int length = (hint_count + lists - 1) / lists;
  for (int i = 0; i < hint_count; ++i) {
    const int row = box.row + (box.height - length) / 2 + i % length;
    const int column = box.column + i / length * keys_width;
    terminal_.write(row, column, all[i].keys, Emphasis::accent);
    terminal_.write(row, column + 12, all[i].effect);
  }
}

void PlayView::draw_status(int row) {
  const OutputTarget& output_target = host_.playback().output_target();
  const PlaybackStatus status = host_.playback().status();
  const MidiHub& midi = host_.midi();

  int column =
      terminal_.write(row, 0, output_target.device ? output_target.device->name : "virtual scope",
                      Emphasis::accent, std::max(13, terminal_.columns() / 4));
  const auto add = [&](std::string_view text, Emphasis emphasis = Emphasis::plain) {
    const bool fits = column + gutter + std::ssize(text) <= terminal_.columns();
    if (fits) column = terminal_.write(row, column + gutter, text, emphasis);
  };
  if (frame_.recording) add("REC", Emphasis::alarm);
  if (frame_.values[param_id("beam.blackout")] != 0) add("BLACKOUT", Emphasis::alarm);
  add(fmt::format("load {:.0f}%", 100 * status.load),
      status.load > 0.8 ? Emphasis::alarm : Emphasis::plain);
  add(fmt::format("dropouts {}", status.dropouts),
      status.dropouts > 0 ? Emphasis::alarm : Emphasis::plain);
  add(midi.names().empty() ? "no MIDI" : fmt::format("MIDI {}", midi.received()));
  if (midi.dropped() > 0) add(fmt::format("{} dropped", midi.dropped()), Emphasis::alarm);
  if (const OscInput* osc = host_.osc()) {
    add(fmt::format("OSC {}", osc->received()));
    if (osc->ignored() > 0) add(fmt::format("{} ignored", osc->ignored()), Emphasis::alarm);
  }
  for (const Trackers::Status& tracker : host_.trackers().status()) {
    add(fmt::format("VMC {}", tracker.good),
        tracker.is_tracking ? Emphasis::chosen : Emphasis::plain);
    if (tracker.malformed > 0) add(fmt::format("{} malformed", tracker.malformed), Emphasis::alarm);
  }
  if (playing_.entries > 1)
    add(fmt::format("{}/{} {}", playing_.entry + 1, playing_.entries, playing_.name),
        Emphasis::chosen);
  if (selection_.banks > 1)
    add(fmt::format("bank {}/{}", selection_.bank, selection_.banks), Emphasis::chosen);
  if (selection_.scene > 0) add(fmt::format("scene {}", selection_.scene), Emphasis::chosen);
  if (!frame_.beat_position.running) add("stopped", Emphasis::chosen);
  if (shortcuts_.is_fine()) add("fine", Emphasis::chosen);
  add(minutes_text(status.played_s), Emphasis::faint);
  add(fmt::format("{:.0f} bpm", frame_.beat_position.bpm),
      std::fmod(frame_.beat_position.beats, 1) < 0.25 ? Emphasis::plain : Emphasis::faint);
  add(fmt::format("{:g} kHz", output_target.rate_hz / 1000.0), Emphasis::faint);
  add(to_string(host_.setup().routing), Emphasis::faint);
}

// The bottom line shows whatever is most pressing.
void PlayView::draw_message(int row, const Values& values) {
  const auto first_line = [&](const std::string& text, Emphasis emphasis) {
    terminal_.write(row, 0, brief(text, terminal_.columns()), emphasis);
  };
  if (prompt_) return prompt_->draw(terminal_, row);
  if (shortcuts_.pending_scene_command())
    return first_line(shortcuts_.pending_scene_command() == CommandType::store
                          ? "store in scene: 1-9, F1-12"
                          : "recall scene: 1-9",
                      Emphasis::chosen);
  if (turned_ && Clock::now() < show_turned_until_) return draw_turned(row, *turned_, values);
  if (Clock::now() < show_message_until_)
    return first_line(message_.text, message_.is_warning ? Emphasis::alarm : Emphasis::accent);
  if (!playing_.error.empty()) return first_line(playing_.error, Emphasis::alarm);
  draw_hints(row);
}

void PlayView::draw_hints(int row) {
  int column = 0;
  std::vector<Hint> shown(main_hints.begin(), main_hints.end());
  if (frame_.tape.present) shown.insert(shown.begin() + 3, tape_hints.begin(), tape_hints.end());
  for (const Hint& hint : shown) {
    if (column + std::ssize(hint.keys) + 1 + std::ssize(hint.effect) > terminal_.columns()) return;
    column = terminal_.write(row, column, hint.keys, Emphasis::accent) + 1;
    column = terminal_.write(row, column, hint.effect, Emphasis::faint) + gutter;
  }
}

// Shows the parameter in the form that `--set` takes.
void PlayView::draw_turned(int row, ParamId turned, const Values& values) {
  const ParamTable& params = rig().params();
  const ParamSpec& spec = params.spec(turned);
  const float value = values[turned];
  const int column = terminal_.write(row, 0, params.path(turned) + '=');
  terminal_.write(row, column,
                  spec.kind == Kind::choice
                      ? spec.format(value)
                      : fmt::format("{:.{}f}", value, spec.unit == Unit::degrees ? 1 : 3),
                  Emphasis::accent);
}

}  // namespace animac
