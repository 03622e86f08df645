#include "ui/controls/mover_controls.hpp"

#include <fmt/format.h>

#include <numeric>

#include "app/edit/mover_edits.hpp"
#include "app/edit/param_labels.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

// By name, since the rig that plays may be a moment behind the one that is edited.
void edit_mover(PanelModel& model, Mover mover,
                std::function<void(RigEditor&, std::size_t)> change) {
  model.defer([&model, family = mover.family, change = std::move(change),
               name = model.rig().params().names(mover.family)[mover.index]] {
    model.edit([&](RigEditor& text) {
      const std::vector<std::string>& names = text.rig().params().names(family);
      const auto found = std::ranges::find(names, name);
      if (found != names.end()) change(text, static_cast<std::size_t>(found - names.begin()));
    });
  });
}

void write_note(std::string_view text) {
  ImGui::PushFont(small_font());
  write_wrapped(text);
  ImGui::PopFont();
}

// A choice that is no parameter, and so can only be made in the rig.
std::optional<std::size_t> rig_choice(PanelModel& model, Mover mover, std::string_view label,
                                      std::span<const std::string_view> words,
                                      std::optional<std::size_t> lit, std::string_view help) {
  ImGui::PushFont(small_font());
  row_label(label);
  ImGui::BeginDisabled(!may_edit_mover(model, mover));
  const std::optional<std::size_t> pressed = word_buttons(
      model, fmt::format("{} {}", path_of(model.rig().params(), mover), label), words, lit, {help});
  ImGui::EndDisabled();
  ImGui::PopFont();
  return pressed != lit ? pressed : std::nullopt;
}

void draw_what_it_moves(PanelModel& model, Mover mover) {
  const Rig& rig = model.rig();
  const std::span<const ParamId> targets = model.movers().targets_of(mover);
  const std::span<const std::size_t> bones = model.movers().bones_of(mover);
  const std::size_t count = targets.size() + bones.size();
  if (count == 0) return;
  write_note(fmt::format(
      "Moves {}{}.{}",
      targets.empty() ? rig.bones()[bones.front()].name : param_title(rig, targets.front()),
      count > 1 ? fmt::format(" and {} more", count - 1) : "",
      mover.family == spec::Family::reach ? " Drag the limb's end in the picture to place it."
                                          : ""));
}

void draw_oscillator(PanelModel& model, Mover mover, Turning turning) {
  constexpr auto words = std::to_array<std::string_view>({"tempo", "free"});
  const auto ids = model.rig().params().ids<spec::oscillator_rows>(mover.index);
  const Oscillator& oscillator = model.movers().oscillators[mover.index];
  const bool has_beats = model.value(ids["oscillator.*.beats"]) > 0;
  std::vector knobs{ids["oscillator.*.depth"],
                    has_beats ? ids["oscillator.*.beats"] : ids["oscillator.*.rate"],
                    ids["oscillator.*.phase"], ids["oscillator.*.shape"]};
  if (oscillator.targets.size() > 1) knobs.push_back(ids["oscillator.*.spread"]);
  controls_for(model, knobs, turning);
  if (const auto word =
          rig_choice(model, mover, "speed", words, has_beats || oscillator.bpm > 0 ? 0U : 1U,
                     "Keeps it to the tempo, or lets it run at a rate of its own")) {
    edit_mover(
        model, mover,
        [follows = *word == 0, bpm = model.frame().values[param_id("tempo.bpm")]](
            RigEditor& text, std::size_t own) { set_follows_tempo(text, own, follows, bpm); });
  }
}

void draw_trial_note(PanelModel& model) {
  ImGui::PushFont(small_font());
  row_label("");
  button(model, "Hold to try a note",
         {.enabled = !model.frame().tape.present, .width = -FLT_MIN, .name = "Try a note"});
  ImGui::PopFont();
  if (ImGui::IsItemActivated()) model.try_note();
  tooltip("It moves with the voice's notes. The piano is under Voice.");
}

void draw_what_it_hears(PanelModel& model) {
  if (model.is_plugin) return write_note("It hears the side-chain.");
  if (model.has_sound()) return write_note("It hears the song, or else the card's inputs.");
  ImGui::PushFont(small_font());
  write_wrapped("It has nothing to hear yet. Choose a song, or a card with inputs under Set-up.",
                palette::amber);
  if (button(model, "Choose a song…", {palette::amber, bool{model.choose_song}, -FLT_MIN}))
    model.choose_song();
  ImGui::PopFont();
}

void draw_follower(PanelModel& model, Mover mover, Turning turning) {
  constexpr auto sounds = static_cast<std::size_t>(FollowerSource::envelope);
  const auto ids = model.rig().params().ids<spec::follower_rows>(mover.index);
  controls_for(model,
               std::array{ids["follower.*.depth"], ids["follower.*.gain"], ids["follower.*.attack"],
                          ids["follower.*.release"]},
               turning);

  const Follower& follower = model.movers().followers[mover.index];
  const bool is_of_notes = follower.note_signal != nullptr;
  const std::size_t first = is_of_notes ? sounds : 0;
  const std::span<const std::string_view> words = follower_source_words;
  const std::optional<FollowerSource> source = source_of(follower);
  if (const auto word = rig_choice(
          model, mover, "follows", is_of_notes ? words.subspan(sounds) : words.first(sounds),
          source ? std::optional(static_cast<std::size_t>(*source) - first) : std::nullopt,
          is_of_notes
              ? "The latest note as it swells and dies, how hard it was struck, or how high it is"
              : "How loud all the sound is, or a part of it; or a jump at each drum hit")) {
    edit_mover(model, mover,
               [to = static_cast<FollowerSource>(first + *word)](RigEditor& text, std::size_t own) {
                 set_follower_source(text, own, to);
               });
  }
  is_of_notes ? draw_trial_note(model) : draw_what_it_hears(model);
}

// Without those of its rows that it has no use for.
std::vector<ParamId> spring_knobs(const PanelModel& model, std::size_t index) {
  const auto ids = model.rig().params().ids<spec::spring_rows>(index);
  std::vector knobs{ids["spring.*.weight"], ids["spring.*.rate"], ids["spring.*.damping"]};
  const std::vector<Spring>& springs = model.movers().motion.springs;
  if (index >= springs.size()) return knobs;
  if (!springs[index].balls.empty() || !springs[index].swinging.empty())
    knobs.insert(knobs.end(), {ids["spring.*.gravity"], ids["spring.*.floor"]});
  if (!springs[index].balls.empty())
    knobs.insert(knobs.end(), {ids["spring.*.bounce"], ids["spring.*.squash"]});
  return knobs;
}

}  // namespace

void draw_mover(PanelModel& model, Mover mover, Turning turning) {
  draw_what_it_moves(model, mover);
  if (mover.family == spec::Family::oscillator) return draw_oscillator(model, mover, turning);
  if (mover.family == spec::Family::follower) return draw_follower(model, mover, turning);
  if (mover.family == spec::Family::spring)
    return controls_for(model, spring_knobs(model, mover.index), turning);
  std::vector<ParamId> ids(spec::families[static_cast<std::size_t>(mover.family)].size());
  std::iota(
      ids.begin(), ids.end(),
      static_cast<ParamId>(model.rig().params().first_of(mover.family) + mover.index * ids.size()));
  controls_for(model, ids, turning);
}

bool may_edit_mover(PanelModel& model, Mover mover) {
  return model.may_edit() && model.document().editor().owns(mover.family, mover.index);
}

void add_mover_later(PanelModel& model, std::function<std::string(RigEditor&)> change) {
  model.defer([&model, change = std::move(change)] {
    if (model.edit([&](RigEditor& text) { model.open_mover = change(text); }))
      model.holds_still = false;  // or it would not be seen
  });
}

void remove_mover_later(PanelModel& model, Mover mover) {
  edit_mover(model, mover, [family = mover.family](RigEditor& text, std::size_t own) {
    text.remove_member(family, own);
  });
}

}  // namespace animac
