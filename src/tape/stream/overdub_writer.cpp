#include "tape/stream/overdub_writer.hpp"

#include <limits>
#include <utility>

#include "core/base/maths.hpp"
#include "core/engine/program_lanes.hpp"
#include "core/voice/note_slot.hpp"
#include "media/output_file.hpp"
#include "platform/files.hpp"
#include "tape/stream/program_label.hpp"

namespace animac {
namespace {

constexpr Flicks overdub_rounding = 4;
constexpr Flicks whole_tape = std::numeric_limits<Flicks>::max() / 2;

TapeLabel overdub_label(const TapeReader& original, const Program& program) {
  TapeLabel label = make_label(program);
  label.origin = original.reels().front().reader.origin();
  label.begin = original.begin();
  label.stamp = label.origin + original.stamp();
  return label;
}

// Skips wholly armed bones, since most of their rows will never be moved.
RowSet armed_rows(const Program& program) {
  const ParamTable& params = program.rig.params();
  const std::set<ParamId> armed(program.armed.begin(), program.armed.end());
  RowSet rows;
  for (const ParamId id : armed) {
    const std::optional<std::size_t> bone = params.bone_of(id);
    if (!bone || !armed.contains(param_id("bone.*.theta", *bone))) rows.insert(&params.spec(id));
  }
  complete_note_rows(rows);
  return rows;
}

// Notes are never blended. A frame that lies between two of the pass gets those that are held then.
void write_notes(const ParamTable& params, const OverdubWriter::PassFrame& from,
                 const OverdubWriter::PassFrame& to, bool meets, Values& lanes) {
  for (std::size_t slot = 0; slot < max_notes; ++slot) {
    const ParamId first = first_of_slot(params, slot);
    if (std::isnan(lanes[first]) || to.weights[first] == 0) continue;
    if (meets) {
      NoteSlot::read(to.live, first).write(lanes, first);
    } else if (from.weights[first] > 0) {
      NoteSlot::read(from.live, first).settled().write(lanes, first);
    }
  }
}

}  // namespace

OverdubWriter::Copy::Copy(const std::filesystem::path& path, const TapeLabel& label,
                          const ReelWriter::Format& shape, bool overwrite, const LaneList& all)
    : writer(path, label, shape, overwrite), to_all(shape.lanes, all), from_all(all, shape.lanes) {}

OverdubWriter::OverdubWriter(Setup setup, TapeReader& original, const Program& program)
    : setup_(std::move(setup)),
      program_(program),
      label_(overdub_label(original, program)),
      all_(program.rig.params()),
      reel_(original.reels().size()),
      pinned_(pinned_lanes(program, missing_lanes(program.rig.params(), *setup_.deck))),
      walker_(original, label_.begin + overdub_rounding),
      rows_(rows_in_use(program)) {
  rows_.merge(armed_rows(program));
  for (const TapeReader::Reel& reel : original.reels()) {
    maps_.emplace_back(reel.lanes, all_);
    rows_.merge(reel.lanes.rows());
    // Every frame of the original has room for the gates of its own reel.
    const TapeLayout& layout = reel.reader.layout();
    fastest_hz_ = std::max(fastest_hz_, tape_rate_hz / (layout.samples() + 0.5));
  }
  if (walker_.frame_span().start <= label_.origin - tape_sample)
    walker_.advance();  // a partial frame
  start_copy(setup_.path, setup_.overwrite);
  copy_original();
  copy_->reader = std::make_unique<TapeReader>(copy_->writer.file(), label_, reel_);
}

// If widening has failed, the narrow file is the complete one, so it is put back.
OverdubWriter::~OverdubWriter() {
  if (!narrow_) return;
  copy_.reset();
  narrow_->walker.reset();
  narrow_->reader.reset();
  std::error_code ignored;
  rename_over(narrow_->path, place_, ignored);
}

void OverdubWriter::start_copy(const std::filesystem::path& path, bool overwrite) {
  const ReelWriter::Format shape{LaneList(all_.member_names(), rows_), fastest_hz_,
                                 setup_.sound ? setup_.sound->channels() : 0};
  copy_ = std::make_unique<Copy>(path, label_, shape, overwrite, all_);
}

bool OverdubWriter::reaches(Flicks time) const noexcept {
  return !narrow_ && copy_->writer.end() >=
                         std::min(time + flicks_per_s / 2, setup_.deck->tape.to - tape_sample);
}

TapeReader* OverdubWriter::reader_reaching(Flicks time) noexcept {
  if (!narrow_) return reaches(time) ? copy_->reader.get() : nullptr;
  const Flicks needed = std::min(time + flicks_per_s / 2, setup_.deck->tape.to - tape_sample);
  return narrow_->end >= needed ? narrow_->reader.get() : nullptr;
}

void OverdubWriter::expand_lanes(TapeFrame& frame) const {
  const Values lanes = std::exchange(frame.lanes, Values(all_.size()));
  (narrow_ ? narrow_->to_all : copy_->to_all)
      .copy(lanes, frame.lanes, std::numeric_limits<float>::quiet_NaN());
}

// The inverse of `expand_lanes`. Where there was no lane, the rig's rest value was played.
TapeFrame OverdubWriter::packed_lanes(const TapeFrame& frame) const {
  TapeFrame taped{frame.start, frame.count, 0, Values(copy_->writer.layout().lanes().size())};
  for (const auto [id, lane] : copy_->from_all.links())
    taped.lanes[lane] = std::isnan(frame.lanes[id]) ? program_.rig.rest()[id] : frame.lanes[id];
  return taped;
}

void OverdubWriter::copy_more(Flicks length) {
  if (narrow_) return copy_narrow(8 * length);  // faster, since a pass is waiting
  const Flicks until = std::min(copy_->writer.end() + length, setup_.deck->tape.to - tape_sample);
  if (copy_->writer.end() >= until) return;
  while (copy_->writer.end() < until) copy_original();
  copy_->writer.file()->flush_header();
}

void OverdubWriter::copy_original() { copy_frame(walker_, maps_[walker_.frame().reel], true); }

// Damaged frames are replaced with the held pose.
void OverdubWriter::copy_frame(TapeCursor& walker, const LaneMap& to_all, bool pins) {
  TapeFrame frame{walker.frame_span().start, walker.frame_span().count, 0, program_.rig.rest()};
  for (const auto [lane, id] : to_all.links()) {
    if (!pins || !pinned_[id]) frame.lanes[id] = walker.frame().lanes[lane];
  }
  ReelWriter& writer = copy_->writer;
  while (!writer.has_room(frame.start, walker.frame_span().end))
    walker.advance();  // a stub at a splice
  writer.append(
      packed_lanes(frame), walker.frame_span().end,
      [this](std::int64_t first, std::span<float> out) { setup_.sound->read(first, out); });
  walker.advance();
}

void OverdubWriter::widen(unsigned pass, PassFrame patch) {
  std::error_code failure;
  place_ = weakly_canonical(setup_.path, failure);
  auto narrow = std::make_unique<Narrow>(Narrow{
      .path = first_unused_path(place_.parent_path() / (place_.stem().string() + ".narrow.wav")),
      .to_all = copy_->to_all,
      .end = copy_->writer.end(),
      .pass = pass,
      .waiting = std::move(patch)});
  copy_->writer.file()->close();
  copy_.reset();
  if (!failure) rename_over(place_, narrow->path, failure);
  if (failure) throw write_failure(setup_.path.string(), failure);

  narrow_ = std::move(narrow);
  narrow_->reader =
      std::make_unique<TapeReader>(open_audio_files({&narrow_->path, 1}), label_, reel_);
  TapeReader& reader = *narrow_->reader;
  const Flicks first = reader.frames_around(label_.origin, label_.origin).front().start;
  narrow_->walker = std::make_unique<TapeCursor>(reader, first);
  start_copy(place_, false);
}

void OverdubWriter::copy_narrow(Flicks length) {
  ReelWriter& writer = copy_->writer;
  const Flicks last = narrow_->end - 2 * tape_sample;
  const Flicks until = std::min(writer.end() + length, last);
  TapeCursor& walker = *narrow_->walker;
  while (writer.end() < until) copy_frame(walker, narrow_->to_all, false);
  writer.file()->flush_header();
  if (writer.end() < last) return;

  copy_->reader = std::make_unique<TapeReader>(writer.file(), label_, reel_);
  const std::filesystem::path aside = narrow_->path;
  const unsigned pass = narrow_->pass;
  PassFrame waiting = std::move(narrow_->waiting);
  narrow_.reset();
  std::error_code ignored;
  remove(aside, ignored);
  patch(pass, std::move(waiting));
}

void OverdubWriter::patch(unsigned pass, PassFrame patch) {
  const std::size_t rows = rows_.size();
  for (ParamId id = 0; id < all_.size(); ++id) {
    if (patch.weights[id] > 0 && all_.spec(id).since > 1 &&
        patch.live[id] != program_.rig.rest()[id])
      rows_.insert(&all_.spec(id));
  }
  if (rows_.size() > rows) {
    complete_note_rows(rows_);
    return widen(pass, std::move(patch));
  }

  if (pass != pass_) {
    end_pass();
    log_.start_layer();
    pass_ = pass;
    pass_start_ = patch.time;
    written_ = patch.time - overdub_rounding;
    last_ = patch;
  }
  if (patch.time < written_) return;
  write_between(last_, patch);
  last_ = std::move(patch);
}

void OverdubWriter::end_pass() {
  if (narrow_) copy_narrow(whole_tape);
  if (!std::exchange(pass_, std::nullopt)) return;
  write_between(last_, {last_.time + to_flicks(blend_s), last_.live, Values(last_.weights.size())});
}

// At normal speed each pass frame coincides with one tape frame. At other speeds the tape's frames
// are interpolated between them.
void OverdubWriter::write_between(const PassFrame& from, const PassFrame& to) {
  const Flicks first = std::exchange(written_, to.time + overdub_rounding);
  const auto is_idle = [](const PassFrame& patch) {
    return std::ranges::all_of(patch.weights, [](float weight) { return weight == 0; });
  };
  if (is_idle(from) && is_idle(to)) return;
  for (TapeFrame& old : copy_->reader->frames_within(first, written_)) {
    expand_lanes(old);
    const bool meets = old.start >= to.time - overdub_rounding;
    const double share =
        meets ? 1 : to_seconds(old.start - from.time) / to_seconds(to.time - from.time);
    const auto since = static_cast<float>(to_seconds(old.start - pass_start_) / blend_s);
    const float most = pass_start_ <= label_.begin + overdub_rounding ? 1 : smoothstep(since);
    const float max_armed = std::min(most, smoothstep(setup_.deck->punch_weight(old.start)));
    TapeFrame frame = old;
    write_notes(program_.rig.params(), from, to, meets, frame.lanes);
    bool differs = false;
    for (const LaneMap::Link link : copy_->to_all.links()) {
      const ParamId id = link.to;
      if (id == param_id("clock.refresh")) continue;  // frame times cannot change
      if (all_.spec(id).is_note()) {
        differs |= frame.lanes[id] != old.lanes[id];
        continue;
      }
      const float live = between(all_.spec(id), from.live[id], to.live[id], share);
      const double weight = std::lerp(double{from.weights[id]}, double{to.weights[id]}, share);
      frame.lanes[id] = between(all_.spec(id), old.lanes[id], live,
                                std::min<double>(weight, pinned_[id] ? most : max_armed));
      differs |= frame.lanes[id] != old.lanes[id];
    }
    if (!differs) continue;
    log_.keep(old);
    rewrite(frame);
  }
}

void OverdubWriter::rewrite(const TapeFrame& frame) {
  copy_->writer.rewrite(packed_lanes(frame));
  setup_.changed(frame.start);
}

bool OverdubWriter::undo() {
  if (narrow_) copy_narrow(whole_tape);
  pass_.reset();
  return log_.undo([this](const TapeFrame& frame) { rewrite(frame); });
}

void OverdubWriter::finish() {
  end_pass();
  copy_more(setup_.deck->tape.to - copy_->writer.end());
  copy_->writer.file()->close();
}

}  // namespace animac
