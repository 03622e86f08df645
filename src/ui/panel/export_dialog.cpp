#include "ui/panel/export_dialog.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "load/resources/file_names.hpp"
#include "platform/executables.hpp"
#include "ui/panel/form_widgets.hpp"

namespace animac {
namespace {

using Subject = ExportChoice::Subject;

constexpr float export_indent = 96;

// Why it cannot be exported just now, or null.
const char* export_blocker(LivePanelModel& model, Subject subject) {
  const ExportJob* job = model.session.exporting.get();
  if (job != nullptr && job->outcome() == nullptr) return "Wait for the export that is running.";
  if (subject == Subject::set && model.session.set.document().pieces().empty())
    return "The set is empty. Make one on the Set page.";
  if (subject != Subject::take) return nullptr;
  if (model.frame().recording) return "Stop recording first.";
  return model.session.last_take().empty() ? "There is no take yet. Record one first." : nullptr;
}

// The knobs that have been turned, so that the piece looks as it does now.
std::vector<std::string> knob_settings(const LivePanelModel& model) {
  const ParamTable& params = model.program().rig.params();
  std::vector<ParamId> ids(params.size());
  std::iota(ids.begin(), ids.end(), ParamId{0});
  std::vector<std::string> settings;
  for (const auto [id, value] : model.moved_among(ids)) {
    const ParamSpec& row = params.spec(id);
    if (!row.is_note() && id != param_id("beam.blackout") && id != param_id("keys.at"))
      settings.push_back(fmt::format("{}={}", params.path(id), row.format(value)));
  }
  return settings;
}

template <class Options>
void pick_option(LivePanelModel& model, const char* label, const std::string& name,
                 const Options& options, std::size_t& index) {
  std::vector<std::string> names;
  names.reserve(options.size());
  for (const auto& option : options) names.emplace_back(option.name);
  field_label(label, export_indent);
  index = picker(model, name, names[index], names).value_or(index);
}

}  // namespace

void ExportDialog::open(LivePanelModel& model) {
  is_fresh_ = true;
  model.defer([this] { has_ffmpeg_ = !find_executables("ffmpeg").empty(); });
  const bool has_take = export_blocker(model, Subject::take) == nullptr;
  const bool has_set = model.session.set.playing() && model.playing().entries > 1;
  choose(model, has_take ? Subject::take : has_set ? Subject::set : Subject::piece);
}

void ExportDialog::choose(LivePanelModel& model, Subject subject) {
  const BackingRequest& backing = model.app.plan().backing;
  const bool has_end = model.playing().length_s || backing.sound || backing.midi_file ||
                       length_s(model.program().rig, model.program().motion);
  choice_.subject = subject;
  length_ = subject == Subject::take || (subject == Subject::piece && has_end)
                ? ""
                : fmt::format("{}", ExportChoice::usual_piece_s);
  trouble_.clear();
}

void ExportDialog::draw_subject(LivePanelModel& model) {
  constexpr auto subjects = std::to_array<std::string_view>({"The set", "This piece", "The take"});
  field_label("Of", export_indent);
  if (const auto subject =
          word_buttons(model, "Export of", subjects, static_cast<std::size_t>(choice_.subject)))
    choose(model, static_cast<Subject>(*subject));
  const bool is_set = choice_.subject == Subject::set;
  field_label("Seconds", export_indent);
  ImGui::SetNextItemWidth(px(90));
  text_field(model, "Export length", length_, is_set ? "" : "all of it");
  if (!is_set) return;
  ImGui::SameLine();
  write("for each piece with no end", palette::faint);
}

void ExportDialog::draw_format(LivePanelModel& model) {
  std::array<std::string_view, ExportChoice::formats.size()> names{};
  std::ranges::transform(ExportChoice::formats, names.begin(), &ExportChoice::Format::name);
  field_label("As", export_indent);
  if (const auto format = word_buttons(model, "Export as", names, choice_.format))
    choice_.set_format(*format);
  if (choice_.is_film())
    pick_option(model, "Size", "Export size", ExportChoice::sizes, choice_.size);
  pick_option(model, "Signal", "Export signal", ExportChoice::signals, choice_.signal);
}

std::string ExportDialog::note(LivePanelModel& model) const {
  const std::string form =
      choice_.is_film()
          ? "The film looks as Tube has it, and the show goes on meanwhile."
          : "The WAV is the signal for a scope. It is harsh on loudspeakers: turn them down.";
  if (choice_.subject == Subject::take)
    return fmt::format("The take is {}. {}", model.session.last_take().filename().string(), form);
  if (choice_.subject == Subject::piece)
    return fmt::format("It is {}, with the knobs as they are. {}", model.playing().name, form);
  return "Each piece goes on to the next. " + form;
}

void ExportDialog::ask_for_file(LivePanelModel& model, FileBrowser& browser) {
  choice_.seconds = typed_number(length_, "the length", 0.1, max_piece_s);
  choice_.settings = knob_settings(model);
  const std::string ending = ExportChoice::formats.at(choice_.format).ending;
  browser.open({
      .title = "Export to",
      .lists = [ending](const std::string& name) { return file_extension(name) == ending; },
      .chosen =
          [&model, choice = choice_](const std::vector<std::string>& paths) {
            RenderRequest request = export_request(choice, paths.front(), model.app, model.session);
            request.tape.overwrite = std::filesystem::exists(paths.front());  // the user was asked
            model.session.exporting = std::make_unique<ExportJob>(std::move(request));
          },
      .suggestion = suggested_export_path(choice_, model.app, model.session),
  });
}

void ExportDialog::draw(LivePanelModel& model, FileBrowser& browser, const ScreenLook& look) {
  if (!begin_dialog("export", std::exchange(is_fresh_, false))) return;
  choice_.look = look;
  write("Export a film or a WAV");
  const char* blocker = export_blocker(model, choice_.subject);
  pane("choices", {px(420), px(226)}, [&] {
    draw_subject(model);
    draw_format(model);
    ImGui::Spacing();
    ImGui::PushFont(small_font());
    if (blocker != nullptr || !trouble_.empty()) {
      write_wrapped(blocker != nullptr ? blocker : trouble_.c_str(), palette::amber);
    } else if (choice_.is_film() && !has_ffmpeg_) {
      write_wrapped(
          "A film needs the free program ffmpeg, which was not found. Install it, from ffmpeg.org "
          "or your system's packages. A WAV needs nothing more.",
          palette::amber);
    } else {
      write_wrapped(note(model));
    }
    ImGui::PopFont();
  });
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(420 - 186));
  bool is_over = button(model, "Cancel", {.width = px(80)}) || is_key_pressed(ImGuiKey_Escape);
  ImGui::SameLine();
  const bool is_entered =
      is_key_pressed(ImGuiKey_Enter) && !ImGui::GetIO().WantTextInput && blocker == nullptr;
  if (button(model, "Export to…", {palette::green, blocker == nullptr, px(100)}) || is_entered) {
    try {
      ask_for_file(model, browser);
      is_over = true;
    } catch (const Error& error) {
      trouble_ = error.what();
    }
  }
  if (is_over) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace animac
