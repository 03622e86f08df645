#include "tape/file/tape_reader.hpp"

#include <fmt/format.h>

#include <utility>

namespace animac {
namespace {

constexpr Flicks longest_period = flicks_per_s / 12;
constexpr Flicks search_step = flicks_per_s / 4;
constexpr Flicks ringing = tape_sample * 4 * gate_samples;  // of a resampler, each side of a step
constexpr std::size_t max_gap_warnings = 20;

bool is_a_frame_long(Flicks length, const TapeFrame& like) noexcept {
  return length >= like.period() - like.period() / 50;
}

// The sound of all reels in sequence. A track that a reel lacks is silent there.
class TapeAudioReader final : public AudioReader {
 public:
  explicit TapeAudioReader(const TapeReader& tape) : tape_(tape), channels_(tape.sound_tracks()) {}

  int rate_hz() const noexcept override { return tape_rate_hz; }
  int channels() const noexcept override { return channels_; }
  std::int64_t frames() const noexcept override { return tape_.end() / tape_sample; }

  void read(std::int64_t first, std::span<float> out) override {
    std::ranges::fill(out, 0.0F);
    const std::int64_t end = first + std::ssize(out) / channels();
    std::int64_t done = first;
    for (const TapeReader::Reel& reel : tape_.reels()) {
      const std::int64_t origin = reel.reader.origin() / tape_sample;
      const std::int64_t from = std::max(done, origin);
      const std::int64_t to = std::min(end, reel.reader.end() / tape_sample);
      if (from >= to || !reel.sound) continue;
      block_.resize((to - from) * reel.sound_tracks);
      reel.sound->read(from - origin, block_);
      for (std::int64_t i = 0; i < to - from; ++i)
        std::copy_n(&block_[i * reel.sound_tracks], reel.sound_tracks,
                    &out[(from - first + i) * channels()]);
      done = to;
    }
  }

 private:
  const TapeReader& tape_;
  int channels_;
  std::vector<float> block_;
};

}  // namespace

TapeReader::TapeReader(std::vector<ReelFiles> reels) {
  for (ReelFiles& files : reels) {
    try {
      std::shared_ptr<AudioReader> tracks = open_audio_files(files.files);
      add(std::move(files), std::move(tracks), reels_.size());
    } catch (const Error& error) {
      if (reels_.empty()) throw;
      warn("", error.what(), "or play up to it");
      break;
    }
  }
  find_first();
  check_end();
}

TapeReader::TapeReader(std::shared_ptr<AudioReader> tracks, const TapeLabel& label,
                       std::size_t number) {
  add({{label.name}, label}, std::move(tracks), number);
  find_first();
}

void TapeReader::add(ReelFiles source, std::shared_ptr<AudioReader> tracks, std::size_t number) {
  const std::filesystem::path path = source.files.front();
  ReelReader reader(tracks, source.label ? source.label->origin : 0, number, {path.string()});
  std::optional<LaneList> lanes = reader.layout().lanes();
  if (source.label)
    lanes = reader.layout().lanes_named(rig_of(*source.label, path).rig.params().member_names());
  if (!lanes || (source.label && hash_of_names(lanes->bones()) != reader.word().names))
    throw Error({path.string()}, "the rig in this tape is for other bones than its tracks",
                "save it again without its chunks, and name the rig");

  if (source.label && source.label->has_leaving && !source.leaving) {
    warn(path.string(),
         "this begins in a fade, which is a cut without " + leaving_path(path).filename().string(),
         "put that back beside it");
  }

  const int control_tracks = reader.layout().tracks();
  const int sound_tracks =
      std::min(reader.word().sound_tracks, tracks->channels() - control_tracks);
  std::shared_ptr<AudioReader> sound;
  if (sound_tracks > 0)
    sound =
        resampled(select_channels(std::move(tracks), control_tracks, sound_tracks), tape_rate_hz);
  reels_.push_back(
      {std::move(source), std::move(reader), std::move(*lanes), sound_tracks, std::move(sound)});
}

void TapeReader::find_first() {
  const Reel& reel = reels_.front();
  begin_ = reel.source.label ? reel.source.label->begin : 0;
  std::vector<TapeFrame> frames;
  for (Flicks from = reel.reader.origin() - tape_sample; frames.empty(); from += longest_period) {
    if (from >= end()) {
      const bool brief = end() - reel.reader.origin() < longest_period;
      throw Error({name()},
                  brief ? "this tape is cut off in mid-frame, and has no whole one"
                        : "every frame of this tape is damaged",
                  brief ? "use a longer piece of it"
                        : "save it with all of its tracks in order, and with no effects");
    }
    scan(from, from + longest_period, frames);
  }
  held_ = first_ = frames.front();
  held_until_ = first_.start;
  const Flicks blank_until = first_.start - ringing;
  if (reels_.front().reader.has_signal(blank_until - longest_period, blank_until)) {
    warn(name(),
         fmt::format(
             "this tape starts in mid-frame, or damaged, and its first whole frame is at {:.3f} s",
             to_seconds(first_.start)),
         "which is held until then");
  }
}

// Silence after the last good frame is only padding.
bool TapeReader::has_signal_after(const TapeFrame& last) {
  const Flicks next = last.start + last.period();
  ReelReader& reel = reels_.back().reader;
  const Flicks settled = last.start + reel.layout().samples() * tape_sample + ringing;
  return reel.has_signal(std::max(next - ringing, settled), next + longest_period);
}

// Warns if the last frame is cut off. Other damage is reported when playback reaches it.
void TapeReader::check_end() {
  const std::vector<TapeFrame> frames = frames_within(end() - 3 * longest_period, end());
  if (frames.empty()) return;
  const TapeFrame& last = frames.back();
  const Flicks over = end() - last.start - last.period();
  if (over >= -last.period() / 50 && (is_a_frame_long(over, last) || !has_signal_after(last)))
    return;
  warn(reels_.back().source.files.front().string(),
       fmt::format("this tape is cut off in mid-frame at {:.3f} s", to_seconds(end())),
       "so its last whole frame is held");
}

void TapeReader::assign_bone_names(const Rig& rig) {
  Reel& reel = reels_.front();
  if (reel.source.label) return;
  const ClockWord& word = reel.reader.word();
  const std::vector<std::string>& bones = rig.bone_names();
  const char* remedy = "name the rig that it was recorded with, as it has lost its own";
  if (std::ssize(bones) != word.bones) {
    throw Error({name()},
                fmt::format("this tape is for other bones: it has {}, and the rig has {}",
                            word.bones, bones.size()),
                remedy);
  }
  if (hash_of_names(bones) != word.names)
    throw Error({name()}, "this tape is for other bones, or for the same ones in another order",
                remedy);
  std::optional<LaneList> lanes = reel.reader.layout().lanes_named(rig.params().member_names());
  if (!lanes)
    throw Error({name()}, "this tape is for other warps, tones, modulators or blends", remedy);
  reel.lanes = std::move(*lanes);
}

Flicks TapeReader::stamp() const noexcept {
  const std::optional<TapeLabel>& label = reels_.front().source.label;
  return label ? label->stamp - label->origin : 0;
}

int TapeReader::sound_tracks() const noexcept {
  return std::ranges::max_element(reels_, {}, &Reel::sound_tracks)->sound_tracks;
}

std::shared_ptr<AudioReader> TapeReader::sound() {
  return sound_tracks() > 0 ? std::make_shared<TapeAudioReader>(*this) : nullptr;
}

void TapeReader::scan(Flicks from, Flicks to, std::vector<TapeFrame>& frames) {
  for (std::size_t i = 0; i < reels_.size(); ++i) {
    const std::optional<TapeLabel> none;
    const std::optional<TapeLabel>& next =
        i + 1 < reels_.size() ? reels_[i + 1].source.label : none;
    const Flicks until = next ? std::min(to, next->begin) : to;
    if (from < until) reels_[i].reader.scan(from, until, frames);
  }
}

// Caches the last gap, so that playing through a long one costs no more than normal playback.
TapeFrame TapeReader::last_before(Flicks time) {
  std::vector<TapeFrame> frames;
  Flicks step = longest_period / 2;
  for (Flicks to = std::min(time, end()); to > first_.start; step = search_step) {
    if (to > held_.start + longest_period && to <= held_until_) {
      held_until_ = std::max(held_until_, std::min(time, end()));
      return held_;
    }
    scan(to - step, to, frames);
    if (!frames.empty()) break;
    to -= step;
  }
  held_until_ = std::min(time, end());
  return held_ = frames.empty() ? first_ : frames.back();
}

std::vector<TapeFrame> TapeReader::frames_within(Flicks from, Flicks to) {
  std::vector<TapeFrame> frames;
  scan(from, to, frames);
  return frames;
}

std::vector<TapeFrame> TapeReader::frames_around(Flicks from, Flicks to) {
  std::vector<TapeFrame> frames;
  if (from > first_.start) frames.push_back(last_before(from));
  scan(std::max(from, first_.start), std::max(to, first_.start) + 2 * longest_period, frames);
  if (frames.empty()) frames.push_back(first_);
  const auto after = std::ranges::lower_bound(frames, to, {}, &TapeFrame::start);
  if (after != frames.end()) frames.erase(after + 1, frames.end());
  for (std::size_t i = 1; i < frames.size(); ++i) report_gap(frames[i - 1], frames[i].start);
  const TapeFrame& last = frames.back();
  if (to >= end() && is_a_frame_long(end() - last.start - last.period(), last) &&
      has_signal_after(last))
    report_gap(last, end());
  return frames;
}

void TapeReader::report_gap(const TapeFrame& frame, Flicks next) {
  const Flicks from = frame.start + frame.period();
  if (next - from < frame.period() / 8 || gaps_.size() > max_gap_warnings) return;
  if (!gaps_.emplace(from, next).second) return;
  if (gaps_.size() > max_gap_warnings)
    return warn(name(), "more frames are damaged", "`animac tape info` counts them");
  warn(name(),
       fmt::format("the frames from {:.3f} to {:.3f} s are damaged or missing", to_seconds(from),
                   to_seconds(next)),
       "so the last good pose is held");
}

void TapeReader::warn(std::string file, std::string what, std::string remedy) {
  SourceLocation place{std::move(file)};
  warnings_.push_back({std::move(place), std::move(what), std::move(remedy)});
}

std::vector<Diagnostic> TapeReader::take_warnings() { return std::exchange(warnings_, {}); }

TapeCursor::TapeCursor(TapeReader& reader, Flicks time) : reader_(reader), until_(time) {
  seek(time);
}

void TapeCursor::seek(Flicks time) {
  if (time >= until_) {
    until_ = time + flicks_per_s / 2;
    frames_ = reader_.frames_around(time, until_);
  }
  index_ = frame_index(frames_, time);
  tile_ = frame_span_at(time, frames_, index_);
}

}  // namespace animac
