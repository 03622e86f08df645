#include "ui/controls/voice_pane.hpp"

#include "core/voice/envelope.hpp"
#include "ui/controls/knobs.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

constexpr std::array voice_modes{param_id("voice.notes"), param_id("voice.chord")};
constexpr std::array voice_knobs{
    param_id("voice.attack"),  param_id("voice.decay"),   param_id("voice.sustain"),
    param_id("voice.release"), param_id("voice.level"),   param_id("voice.velocity"),
    param_id("voice.pitch"),   param_id("voice.glide"),   param_id("voice.bend"),
    param_id("voice.wheel"),   param_id("voice.channel"), param_id("voice.blend")};

// Each stage is as wide as the square root of its time, so that a quick attack still shows. A level
// line marks each note that is sounding.
void draw_envelope(PanelModel& model) {
  constexpr int steps = 16;
  constexpr float held_s = 0.15F;
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(76)});
  const ScreenBox frame = record_place(model, "Envelope");
  tooltip("How a note grows, settles while it is held, and dies away");
  const ScreenBox box{frame.low + ImVec2(px(8), px(8)), frame.high - ImVec2(px(8), px(8))};
  const auto y_of = [&](float level) { return std::lerp(box.high.y, box.low.y, level); };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(frame.low, frame.high, palette::well, px(4));

  const auto root_of = [&](RigParam time) { return std::sqrt(model.value(param_id(time))); };
  const std::array widths{root_of("voice.attack"), root_of("voice.decay"), std::sqrt(held_s),
                          root_of("voice.release")};
  const float scale = box.size().x / (widths[0] + widths[1] + widths[2] + widths[3]);
  const float sustain = model.value(param_id("voice.sustain"));
  Envelope envelope;
  envelope.start(0);
  std::vector<ImVec2> points{{box.low.x, y_of(0)}};
  for (const float& width : widths) {
    const float left = points.back().x;
    if (&width != &widths.front())
      list.AddLine({left, box.low.y}, {left, box.high.y}, palette::raised, px(1));
    if (&width == &widths.back()) envelope.release(sustain);
    for (int step = 1; step <= steps; ++step) {
      envelope.advance(1.0 / steps, {1, 1, 1});
      points.emplace_back(left + scale * width * static_cast<float>(step) / steps,
                          y_of(envelope.level(sustain)));
    }
  }
  for (const SoundingNote& note : model.frame().sounding())
    list.AddLine({box.low.x, y_of(note.envelope)}, {box.high.x, y_of(note.envelope)},
                 palette::with_alpha(palette::amber, 150), px(1));
  for (std::size_t i = 1; i < points.size(); ++i)
    list.AddLine(points[i - 1], points[i], palette::green, px(1.6F));
}

}  // namespace

void draw_voice(PanelModel& model) {
  controls_for(model, voice_modes);
  draw_envelope(model);
  controls_for(model, voice_knobs);
  if (model.is_building()) return;
  if (model.frame().tape.present)
    return write_wrapped("The tape turns the knobs that it recorded. With Touch, you take over.");
  keep_button(model, "Keep this voice", model.rig().params().match("voice.*"));
}

}  // namespace animac
