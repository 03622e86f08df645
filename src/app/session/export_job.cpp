#include "app/session/export_job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "app/files/load_program.hpp"
#include "platform/cores.hpp"
#include "platform/stop_signals.hpp"
#include "platform/thread_priority.hpp"

namespace animac {

ExportJob::ExportJob(RenderRequest request)
    : file_(request.output),
      outcome_(std::async(std::launch::async, &ExportJob::run, this, std::move(request))) {}

ExportJob::Outcome ExportJob::run(RenderRequest request) {
  constexpr int cores_for_show = 2;  // the audio thread's, and the window's
  const auto report = [this](double done) {
    if (is_cancelled_ || stop_requested()) throw Interrupted{};
    progress_ = done;
  };
  lower_thread_priority();
  request.cores = std::max(usable_cores() - cores_for_show, 1);
  MessageQueue messages;
  try {
    LoadedProgram loaded = load_program(request.tape.program);
    if (loaded.show) request.backing = with_show(request.backing, *loaded.show);
    request.signal.start_s = std::max(request.signal.start_s, loaded.begin_s);
    render(std::move(loaded.program), request, report, messages);
  } catch (const Interrupted&) {
    return {Outcome::Kind::cancelled, ""};
  } catch (const std::exception& error) {
    return {Outcome::Kind::failed, error.what()};
  }
  std::vector<std::string> warnings;
  while (const std::optional<MessageQueue::Item> item = messages.take()) {
    if (item->is_warning) warnings.push_back(item->text);
  }
  return {Outcome::Kind::written, fmt::format("{}", fmt::join(warnings, "\n"))};
}

std::optional<double> ExportJob::seconds_left() const {
  const double spent_s = std::chrono::duration<double>(Clock::now() - began_).count();
  const double done = progress_;
  if (spent_s < 2 || done <= 0) return std::nullopt;
  return spent_s * (1 - done) / done;
}

const ExportJob::Outcome* ExportJob::outcome() const {
  const bool has_ended = outcome_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  return has_ended ? &outcome_.get() : nullptr;
}

}  // namespace animac
