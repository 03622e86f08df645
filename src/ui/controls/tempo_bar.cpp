#include "ui/controls/tempo_bar.hpp"

#include <fmt/format.h>

#include <cmath>

#include "ui/controls/knobs.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

constexpr ParamId tempo_param = param_id("tempo.bpm");

struct SyncText {
  const char* name;
  const char* help;
  ImU32 colour;
};

SyncText sync_text(const Frame& frame) {
  // In the order of SyncSource.
  constexpr auto sources = std::to_array<SyncText>(
      {{"internal", "animac keeps the time. It follows a MIDI clock as soon as one arrives.",
        palette::faint},
       {"tapped", "The tempo is that of your taps", palette::faint},
       {"MIDI clock", "The beat follows a MIDI clock", palette::green},
       {"clock pulses", "The beat follows the pulses of a gate or a pad", palette::green},
       {"host", "The beat follows the host's", palette::green}});
  const BeatPosition& beat = frame.beat_position;
  if (frame.tape.present && beat.source <= SyncSource::tap)
    return {"tape", "The tempo is the one that was recorded", palette::faint};
  if (!beat.running && beat.source != SyncSource::host)
    return {"stopped", "MIDI has stopped the beat. Start it there, or tap.", palette::amber};
  return sources[static_cast<std::size_t>(beat.source)];
}

// The lamp of this beat lights on it, and fades through it.
void draw_beat_lamps(PanelModel& model) {
  constexpr int beats_in_bar = 4;
  const Frame& frame = model.frame();
  const double beats = frame.tape.present ? frame.tape.time_s * frame.values[tempo_param] / 60
                                          : frame.beat_position.beats;
  const double in_bar = beats - beats_in_bar * std::floor(beats / beats_in_bar);
  ImGui::Dummy({px(13 * beats_in_bar + 6), ImGui::GetFrameHeight()});
  const ScreenBox box = record_place(model, "Beat");
  for (int beat = 0; beat < beats_in_bar; ++beat) {
    const ImVec2 centre{box.low.x + px(10 + 13 * static_cast<float>(beat)), box.middle().y};
    const double age = in_bar - beat;
    ImGui::GetWindowDrawList()->AddCircleFilled(centre, px(4.5F), palette::raised);
    if (!(age >= 0 && age < 1)) continue;
    ImGui::GetWindowDrawList()->AddCircleFilled(
        centre, px(4.5F),
        palette::with_alpha(beat == 0 ? palette::amber : palette::green,
                            static_cast<unsigned>(255 - 170 * age)));
  }
}

// The field goes under whatever outline the knob is given.
void draw_tempo_field(PanelModel& model) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{px(80), ImGui::GetFrameHeight()};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, corner + size, palette::well, px(4));
  list.AddRect(corner, corner + size, palette::hovered, px(4), 0, px(1));
  const ScreenBox box = knob_area(model, tempo_param, size);
  const float bpm = model.frame().values[tempo_param];
  const bool is_whole = std::abs(bpm - std::round(bpm)) < 0.05F;
  write_at(box.middle(), fmt::format("{:.{}f} bpm", bpm, is_whole ? 0 : 1), palette::text, 0.5F);
}

}  // namespace

void draw_tempo_bar(PanelModel& model) {
  draw_beat_lamps(model);
  ImGui::SameLine(0, px(3));
  draw_tempo_field(model);
  ImGui::SameLine(0, px(3));
  button(model, "Tap", {.width = px(48), .learn_target = "tap"});
  if (ImGui::IsItemActivated()) model.send(ControlCommand{CommandType::tap});  // not on release
  tooltip("Tap on the beat, or press E. Right-click to learn a pad.");
  ImGui::SameLine(0, px(8));
  const SyncText sync = sync_text(model.frame());
  ImGui::AlignTextToFramePadding();
  write(sync.name, sync.colour);
  record_place(model, "Sync");
  record_place(model, fmt::format("Sync={}", sync.name));
  tooltip(sync.help);
}

}  // namespace animac
