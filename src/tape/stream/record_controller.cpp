#include "tape/stream/record_controller.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/message_format.hpp"
#include "platform/stop_signals.hpp"

namespace animac {

RecordController::RecordController(Setup setup, Program program, TapeReader* original,
                                   PageCache* page_cache, MessageQueue& messages)
    : setup_(std::move(setup)),
      program_(std::move(program)),
      original_(original),
      page_cache_(page_cache),
      messages_(messages),
      feed_(setup_.feed) {}

void RecordController::catch_errors(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    feed_.set_on(false);
    recorder_.reset();
    overdub_.reset();
    setup_.take.overwrite = false;
    error_ = fmt::format("{}; recording has stopped, and what was written is whole", error.what());
    if (setup_.live) messages_.report(error_, true);
  }
}

void RecordController::service(const ProgramLookup& program_of) {
  catch_errors([&] {
    feed_.setup().overdubs ? service_overdub(program_of, !setup_.live) : service_take(program_of);
  });
  if (const std::int64_t lost = feed_.take_lost(); lost > 0)
    messages_.warn(fmt::format("the disk is too slow, and {} frames were not recorded", lost));
  while (!outdated_.empty() && page_cache_->invalidate(*outdated_.begin()))
    outdated_.erase(outdated_.begin());
}

void RecordController::finish(const ProgramLookup& program_of) {
  catch_errors([&] {
    if (!feed_.setup().overdubs) {
      service_take(program_of);
      return end_take();
    }
    service_overdub(program_of, true);
    if (!overdub_) return;
    overdub_->finish();
    messages_.report(fmt::format("recorded {} in {}", counted(overdub_->layers(), "layer"),
                                 overdub_->file().path().string()));
    overdub_.reset();
  });
}

void RecordController::service_take(const ProgramLookup& program_of) {
  bool is_over = take_ && feed_.is_over(*take_);
  while (feed_.front() != nullptr) {
    const RecordedFrame recorded = feed_.pop(values_, sound_);
    if (std::exchange(take_, recorded.pass) != recorded.pass) {
      end_take();
      is_over = false;
      TakeRecorder::Setup& next = setup_.take;
      if (!next.overwrite) next.path = first_unused_path(next.path);
      recorder_ = std::make_unique<TakeRecorder>(next, feed_.setup(), program_of, messages_);
      next.overwrite = false;
      next.begin.reset();
      next.take = next.take % 1'000'000'000 + 1;
    }
    if (recorder_) recorder_->take(recorded, values_, sound_);
  }
  if (is_over) end_take();
}

void RecordController::end_take() {
  const std::unique_ptr<TakeRecorder> recorder = std::move(recorder_);
  if (!recorder) return;
  recorder->finish();
  const std::scoped_lock lock(last_take_mutex_);
  last_take_ = setup_.take.path;
}

void RecordController::start_overdub() {
  TakeRecorder::Setup& take = setup_.take;
  OverdubWriter::Setup setup{take.overwrite ? take.path : first_unused_path(take.path),
                             take.overwrite, setup_.deck, take.sound,
                             [this](Flicks time) { invalidate(time); }};
  overdub_ = std::make_unique<OverdubWriter>(std::move(setup), *original_, program_);
  layers_reported_ = 0;
  announce_recording(overdub_->file(), messages_);
}

// Frames wait in the feed until the copy has reached them.
void RecordController::service_overdub(const ProgramLookup& program_of, bool may_wait) {
  // Copying begins during a count-in, unless that would overwrite an older take.
  const bool has_frame =
      feed_.front() != nullptr && !feed_.front()->is_undo && (error_.empty() || feed_.is_on());
  if (!overdub_ && (has_frame || (feed_.is_on() && !setup_.take.overwrite))) start_overdub();
  if (overdub_ && setup_.live) overdub_->copy_more(flicks_per_s / 2);
  const std::optional<unsigned> pass = overdub_ ? overdub_->pass() : std::nullopt;
  const bool is_over = pass && feed_.is_over(*pass);

  while (const RecordedFrame* next = feed_.front()) {
    while (overdub_ && may_wait && !overdub_->reaches(next->frame_span.start)) {
      if (!setup_.live) throw_if_stopped();
      overdub_->copy_more(flicks_per_s / 2);
    }
    if (overdub_ && !overdub_->reaches(next->frame_span.start)) return;
    const RecordedFrame recorded = feed_.pop(values_, sound_);
    if (recorded.is_undo) undo();
    if (!recorded.is_undo && overdub_) patch(recorded, program_of);
  }
  if (is_over && overdub_->pass() == pass) end_layer();
}

void RecordController::patch(const RecordedFrame& recorded, const ProgramLookup& program_of) {
  if (std::exchange(generation_, recorded.generation) != recorded.generation) {
    map_.reset();
    if (const auto program = program_of(recorded.generation))
      map_.emplace(LaneList(program->rig.params()), LaneList(program_.rig.params()));
  }
  if (overdub_->pass() != recorded.pass) end_layer();
  if (!map_) return;
  const std::size_t lanes = lane_count(program_.rig.params());
  OverdubWriter::PassFrame patch{recorded.frame_span.start, Values(lanes), Values(lanes)};
  map_->copy(std::span(values_).first(values_.size() / 2), patch.live, 0);
  map_->copy(std::span(values_).last(values_.size() / 2), patch.weights, 0);
  overdub_->patch(recorded.pass, std::move(patch));
}

void RecordController::end_layer() {
  overdub_->end_pass();
  if (std::exchange(layers_reported_, overdub_->layers()) < overdub_->layers())
    messages_.info(fmt::format("kept layer {}", overdub_->layers()));
}

void RecordController::undo() {
  const std::size_t layer = overdub_ ? overdub_->layers() : 0;
  if (layer == 0) return messages_.info("there is no layer to undo");
  if (!overdub_->undo())
    return messages_.warn("there was no room to keep what that layer replaced, so it stays");
  layers_reported_ = overdub_->layers();
  messages_.info(fmt::format("undid layer {}", layer));
}

// A page also holds the frames on each side of it.
void RecordController::invalidate(Flicks time) {
  for (const Flicks side : {-flicks_per_s / 12, flicks_per_s / 12})
    outdated_.insert(Page::holding(time + side));
}

}  // namespace animac
