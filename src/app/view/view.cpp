#include "app/view/view.hpp"

#include <fmt/format.h>

#include <limits>

#include "app/film/film_writer.hpp"
#include "app/film/still_writer.hpp"
#include "core/base/message_format.hpp"

namespace animac {
namespace {

// Anything older has faded from a moving picture.
constexpr double memory_s = 1.0 / 12 + 8 * live_afterglow_s;

std::int64_t first_frame(const ViewSource& source, const ViewRequest& request) {
  const double start_s = request.start_s.value_or(0);
  const std::int64_t first = source.frames_in(start_s);
  if (first >= source.frames()) {
    throw UsageError({request.file}, fmt::format("there is nothing at {} s", start_s),
                     fmt::format("the file lasts {:.4g} s", source.length_s()));
  }
  return first;
}

// These return whether anything was lit.
bool write_view_still(ViewSource& source, const ViewRequest& request, const PicturePlan& plan,
                      const std::function<void(double)>& progress) {
  StillWriter writer(plan);
  Screen screen = render_still(source, request, plan.side(), progress);
  screen.set_look(plan.look);
  return writer.commit(screen, progress);
}

bool write_view_film(ViewSource& source, const ViewRequest& request, const PicturePlan& plan,
                     const std::function<void(double)>& progress) {
  const std::int64_t first = first_frame(source, request);
  const std::int64_t left = source.frames() - first;
  const std::int64_t count =
      request.seconds ? std::min(source.frames_in(*request.seconds), left) : left;
  FilmWriter writer(plan, source.setup(), count, source.soundtrack(), request.cores, progress);
  if (const std::optional<std::int64_t> period = source.period_at(first)) {
    writer.camera().set_preroll(static_cast<double>(*period) / source.rate_hz());
  }
  source.play(first, first + count, [&](std::span<const float> shown, std::span<const float> raw) {
    writer.feed(shown, raw);
  });
  writer.commit();
  return writer.saw_light();
}

}  // namespace

Screen render_still(ViewSource& source, const ViewRequest& request, int size,
                    const std::function<void(double)>& progress) {
  constexpr double usual_s = 1.0 / 12;  // the longest frame
  std::int64_t first = first_frame(source, request);
  std::int64_t count = source.frames_in(request.seconds.value_or(usual_s));
  if (!request.seconds) {
    count = std::max<std::int64_t>(count, 256);  // at a low rate, enough to make a line
    if (!request.start_s) first = std::max<std::int64_t>((source.frames() - count) / 2, 0);
    count = source.period_at(first).value_or(count);
  }
  count = std::clamp<std::int64_t>(count, 1, source.frames() - first);

  Screen screen(source.setup(), size);
  const std::int64_t lead_in = source.frames_in(settling_s(source.setup().display));
  const std::int64_t open = first + static_cast<std::int64_t>(screen.latency_samples());
  source.feed(screen, std::max<std::int64_t>(first - lead_in, 0), open);
  screen.clear();

  constexpr std::int64_t block = 16384;
  for (std::int64_t done = 0; done < count; done += block) {
    if (progress) progress(static_cast<double>(done) / static_cast<double>(count));
    source.feed(screen, open + done, open + std::min(done + block, count));
  }
  return screen;
}

std::vector<Diagnostic> write_view(ViewSource& source, const ViewRequest& request,
                                   const std::string& output, bool overwrite,
                                   const PictureRequest& picture,
                                   const std::function<void(double)>& progress) {
  const std::optional<PicturePlan> plan = plan_pictures(output, picture, overwrite);
  if (!plan) {
    throw UsageError("cannot write a picture to " + in_quotes(output),
                     "end its name in .png, or in .mp4, .webm or .gif for a film");
  }
  const bool is_lit = plan->is_film() ? write_view_film(source, request, *plan, progress)
                                      : write_view_still(source, request, *plan, progress);

  std::vector<Diagnostic> warnings;
  if (!source.note().empty()) warnings.push_back({SourceLocation{request.file}, source.note()});
  if (!is_lit) {
    warnings.push_back({SourceLocation{request.file}, "the beam is dark there",
                        "try another --start, or --channels x,y to ignore Z"});
  }
  return warnings;
}

ViewPlayer::ViewPlayer(ViewSource& source, const ViewRequest& request)
    : source_(source),
      screen_(source.setup(), min_picture_size, live_afterglow_s),
      first_(first_frame(source, request)),
      repeats_(source.frames() < source.frames_in(0.5)),
      length_s_(request.seconds.value_or(std::numeric_limits<double>::infinity())) {
  const double left_s = static_cast<double>(source.frames() - first_) / source.rate_hz();
  if (!repeats_) length_s_ = std::min(length_s_, left_s);
}

std::int64_t ViewPlayer::position() const noexcept { return first_ + source_.frames_in(played_s_); }

double ViewPlayer::position_s() const noexcept {
  return static_cast<double>(repeats_ ? position() % source_.frames() : position()) /
         source_.rate_hz();
}

void ViewPlayer::advance(double elapsed_s) {
  if (paused_) return;
  const std::int64_t from = position();
  played_s_ = std::min(played_s_ + elapsed_s, length_s_);
  // After a stall it keeps time rather than catching up.
  show(std::max(from, position() - source_.frames_in(memory_s) - 1), position());
}

void ViewPlayer::skip(double seconds) {
  played_s_ = std::clamp(played_s_ + seconds, 0.0, length_s_);
  redraw();
}

void ViewPlayer::resize(int size) {
  if (size == screen_.size()) return;
  screen_.resize(size);
  redraw();
}

void ViewPlayer::redraw() {
  screen_.clear();
  show(std::max(first_, position() - source_.frames_in(memory_s)), position());
}

void ViewPlayer::show(std::int64_t first, std::int64_t end) {
  while (first < end) {
    const std::int64_t within = first % source_.frames();
    const std::int64_t count = std::min(end - first, source_.frames() - within);
    source_.feed(screen_, within, within + count);
    first += count;
  }
}

}  // namespace animac
