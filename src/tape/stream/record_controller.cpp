#include "tape/stream/record_controller.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/base/message_format.hpp"
#include "platform/stop_signals.hpp"

namespace animac {

RecordDesk::RecordDesk(Setup setup, Act act, TapeReader* original, Spool* spool, Bulletin& bulletin)
    : setup_(std::move(setup)),
      act_(std::move(act)),
      original_(original),
      spool_(spool),
      bulletin_(bulletin),
      feed_(setup_.feed) {}

void RecordDesk::guarded(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    feed_.turn(false);
    recorder_.reset();
    dub_.reset();
    setup_.take.overwrite = false;
    fault_ = fmt::format("{}; recording has stopped, and what was written is whole", error.what());
    if (setup_.live) bulletin_.report(fault_, true);
  }
}

void RecordDesk::tend(Engine& engine) {
  guarded([&] { feed_.setup().overdubs ? tend_dub(engine, !setup_.live) : tend_take(engine); });
  if (const std::int64_t lost = feed_.take_lost(); lost > 0)
    bulletin_.warn(fmt::format("the disk is too slow, and {} frames were not recorded", lost));
  while (!outdated_.empty() && spool_->outdate(*outdated_.begin()))
    outdated_.erase(outdated_.begin());
}

void RecordDesk::finish(Engine& engine) {
  guarded([&] {
    if (!feed_.setup().overdubs) {
      tend_take(engine);
      return end_take();
    }
    tend_dub(engine, true);
    if (!dub_) return;
    dub_->finish();
    bulletin_.report(fmt::format("recorded {} in {}", counted(dub_->layers(), "layer"),
                                 dub_->file().path().string()));
    dub_.reset();
  });
}

void RecordDesk::tend_take(Engine& engine) {
  bool is_over = take_ && feed_.is_over(*take_);
  while (feed_.front() != nullptr) {
    const Mark mark = feed_.pop(values_, sound_);
    if (std::exchange(take_, mark.pass) != mark.pass) {
      end_take();
      is_over = false;
      Recorder::Setup& next = setup_.take;
      if (!next.overwrite) next.path = first_free(next.path);
      recorder_ = std::make_unique<Recorder>(next, feed_.setup(), engine, bulletin_);
      next.overwrite = false;
      next.begin.reset();
      next.take = next.take % 1'000'000'000 + 1;
    }
    if (recorder_) recorder_->take(mark, values_, sound_);
  }
  if (is_over) end_take();
}

void RecordDesk::end_take() {
  const std::unique_ptr<Recorder> recorder = std::move(recorder_);
  if (!recorder) return;
  recorder->finish();
  const std::scoped_lock lock(last_take_mutex_);
  last_take_ = setup_.take.path;
}

void RecordDesk::start_dub() {
  Recorder::Setup& take = setup_.take;
  Dub::Setup setup{take.overwrite ? take.path : first_free(take.path), take.overwrite, setup_.deck,
                   take.sound, [this](Flicks time) { outdate(time); }};
  dub_ = std::make_unique<Dub>(std::move(setup), *original_, act_);
  layers_told_ = 0;
  announce_recording(dub_->file(), bulletin_);
}

// Marks wait in the feed until the copy has reached them.
void RecordDesk::tend_dub(Engine& engine, bool may_wait) {
  // Copying begins during a count-in, unless that would cost an older take.
  const bool has_frame =
      feed_.front() != nullptr && !feed_.front()->is_undo && (fault_.empty() || feed_.is_on());
  if (!dub_ && (has_frame || (feed_.is_on() && !setup_.take.overwrite))) start_dub();
  if (dub_ && setup_.live) dub_->copy_more(flicks_per_s / 2);
  const std::optional<unsigned> pass = dub_ ? dub_->pass() : std::nullopt;
  const bool is_over = pass && feed_.is_over(*pass);

  while (const Mark* next = feed_.front()) {
    while (dub_ && may_wait && !dub_->reaches(next->tile.start)) {
      if (!setup_.live) throw_if_stopped();
      dub_->copy_more(flicks_per_s / 2);
    }
    if (dub_ && !dub_->reaches(next->tile.start)) return;
    const Mark mark = feed_.pop(values_, sound_);
    if (mark.is_undo) undo();
    if (!mark.is_undo && dub_) patch(mark, engine);
  }
  if (is_over && dub_->pass() == pass) end_layer();
}

void RecordDesk::patch(const Mark& mark, Engine& engine) {
  if (std::exchange(edition_, mark.edition) != mark.edition) {
    map_.reset();
    if (const auto act = engine.act_of(mark.edition))
      map_.emplace(LaneList(act->rig.params()), LaneList(act_.rig.params()));
  }
  if (dub_->pass() != mark.pass) end_layer();
  if (!map_) return;
  const std::size_t lanes = lane_count(act_.rig.params());
  Dub::Patch patch{mark.tile.start, Values(lanes), Values(lanes)};
  map_->copy(std::span(values_).first(values_.size() / 2), patch.live, 0);
  map_->copy(std::span(values_).last(values_.size() / 2), patch.weights, 0);
  dub_->patch(mark.pass, std::move(patch));
}

void RecordDesk::end_layer() {
  dub_->end_pass();
  if (std::exchange(layers_told_, dub_->layers()) < dub_->layers())
    bulletin_.tell(fmt::format("kept layer {}", dub_->layers()));
}

void RecordDesk::undo() {
  const std::size_t layer = dub_ ? dub_->layers() : 0;
  if (layer == 0) return bulletin_.tell("there is no layer to undo");
  if (!dub_->undo())
    return bulletin_.warn("there was no room to keep what that layer replaced, so it stays");
  layers_told_ = dub_->layers();
  bulletin_.tell(fmt::format("undid layer {}", layer));
}

// A page also holds the frames on each side of it.
void RecordDesk::outdate(Flicks time) {
  for (const Flicks side : {-flicks_per_s / 12, flicks_per_s / 12})
    outdated_.insert(Page::holding(time + side));
}

}  // namespace animac
