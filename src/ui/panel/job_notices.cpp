#include "ui/panel/job_notices.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/base/clock_text.hpp"
#include "ui/panel/form_widgets.hpp"

namespace animac {
namespace {

// A title, a bar that is lit between two fractions, and a button. Returns whether that was pressed.
bool draw_progress(LivePanelModel& model, const std::string& name, const std::string& title,
                   const std::string& figures, float from, float to) {
  ImGui::PushID(name.c_str());
  ImGui::Dummy({std::max(ImGui::GetContentRegionAvail().x - px(78), 1.0F), px(26)});
  const ScreenBox box = record_place(model, name + " progress");
  const float y = box.low.y + px(8);
  const float room = box.size().x - ImGui::CalcTextSize(figures.c_str()).x;
  write_within({box.low.x, y}, room, title, palette::text, small_font());
  write_at({box.high.x, y}, figures, palette::faint, 1, small_font());
  const auto bar = [&](float left, float right, ImU32 colour) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        {box.low.x + left * box.size().x, box.high.y - px(6)},
        {box.low.x + right * box.size().x, box.high.y - px(1)}, colour, px(2));
  };
  bar(0, 1, palette::hovered);
  bar(from, to, palette::green);
  ImGui::SameLine();
  const bool is_pressed = button(model, "##Cancel " + name, {.width = px(72)});
  write_at(item_box().middle(), "Cancel", palette::text, 0.5F);
  ImGui::PopID();
  return is_pressed;
}

void draw_opening(LivePanelModel& model) {
  JobQueue& jobs = model.session.jobs;
  const auto left = static_cast<float>(0.4 - 0.4 * std::cos(2 * jobs.elapsed_s()));
  if (draw_progress(model, "import", jobs.title(), minutes_text(jobs.elapsed_s()), left,
                    left + 0.2F))
    jobs.cancel();
}

void draw_export(LivePanelModel& model, ExportJob& job) {
  using Kind = ExportJob::Outcome::Kind;
  const ExportJob::Outcome* outcome = job.outcome();
  const std::string name = std::filesystem::path(job.file()).filename().string();
  if (outcome == nullptr) {
    const std::optional<double> left_s = job.seconds_left();
    const std::string figures = fmt::format("{:.0f}%{}", std::floor(100 * job.progress()),
                                            left_s ? ", " + minutes_text(*left_s) + " left" : "");
    if (draw_progress(model, "export", "Exporting " + name, figures, 0,
                      static_cast<float>(job.progress())))
      job.cancel();
    return;
  }
  const bool is_written = outcome->kind == Kind::written;
  const float right = ImGui::GetWindowContentRegionMax().x - px(72);
  ImGui::BeginGroup();
  ImGui::PushTextWrapPos(right - px(6));
  ImGui::AlignTextToFramePadding();
  write(is_written ? "Exported " + job.file() : name + " was not exported.",
        is_written ? palette::green : palette::red);
  if (!outcome->text.empty()) write(std::string_view(outcome->text).substr(0, 600));
  ImGui::PopTextWrapPos();
  ImGui::EndGroup();
  record_place(model, is_written ? "Exported" : "Export failed");
  ImGui::SameLine(right);
  if (button(model, "Dismiss", {.width = px(72)})) model.session.exporting.reset();
}

}  // namespace

void draw_job_notices(LivePanelModel& model, const ScreenBox& area) {
  Session& session = model.session;
  if (const ExportJob::Outcome* outcome =
          session.exporting ? session.exporting->outcome() : nullptr;
      outcome != nullptr && outcome->kind == ExportJob::Outcome::Kind::cancelled) {
    model.show_message({"the export was cancelled"});
    session.exporting.reset();
  }
  const bool is_opening = session.jobs.is_busy() && session.jobs.elapsed_s() > 0.25;
  if (!is_opening && !session.exporting) return;
  const float width = std::min(area.size().x - px(16), px(620));
  ImGui::SetNextWindowPos({area.middle().x, area.high.y - px(26)}, ImGuiCond_Always, {0.5F, 1});
  begin_notice("jobs", Notice::progress, {width, px(260)});
  if (is_opening) draw_opening(model);
  if (session.exporting) draw_export(model, *session.exporting);
  end_notice();
}

}  // namespace animac
