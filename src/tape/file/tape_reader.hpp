#pragma once

#include <deque>
#include <map>

#include "tape/file/reel_files.hpp"
#include "tape/file/reel_reader.hpp"

namespace animac {

// Reads a whole take, across all its reels, in constant memory.
class TapeReader {
 public:
  struct Reel {
    ReelFiles source;
    ReelReader reader;
    LaneList lanes;  // with no label, unnamed until `assign_bone_names`
    int sound_tracks = 0;
    std::shared_ptr<AudioReader> sound;  // at the tape's own rate
  };

  // Throws Error if it is not a tape, or has no complete frame.
  explicit TapeReader(std::vector<ReelFiles> reels);
  // Reads a reel that is still being written and has at least one frame. Its end grows with the
  // file.
  TapeReader(std::shared_ptr<AudioReader> tracks, const TapeLabel& label, std::size_t number);

  // Gives a tape that has lost its label this rig's bone names. Throws Error if they do not match.
  void assign_bone_names(const Rig& rig);

  const std::deque<Reel>& reels() const noexcept { return reels_; }
  std::string name() const { return reels_.front().source.files.front().string(); }
  Flicks begin() const noexcept { return begin_; }
  Flicks end() const noexcept { return reels_.back().reader.end(); }
  Flicks stamp() const noexcept;  // the time code of time 0
  int sound_tracks() const noexcept;

  // The undamaged frames that start in [from, to).
  std::vector<TapeFrame> frames_within(Flicks from, Flicks to);
  // The same, plus the last frame before them and the next after, if it is near. Never empty.
  std::vector<TapeFrame> frames_around(Flicks from, Flicks to);

  // The sound, at the tape's rate, from time 0. Null if there is none. This reader must outlive it.
  std::shared_ptr<AudioReader> sound();

  // Warnings about damage found since the last call.
  std::vector<Diagnostic> take_warnings();

 private:
  void add(ReelFiles source, std::shared_ptr<AudioReader> tracks, std::size_t number);
  void find_first();
  bool has_signal_after(const TapeFrame& last);
  void check_end();
  void scan(Flicks from, Flicks to, std::vector<TapeFrame>& frames);
  TapeFrame last_before(Flicks time);
  void warn(std::string file, std::string what, std::string remedy);
  void report_gap(const TapeFrame& frame, Flicks next);

  std::deque<Reel> reels_;
  Flicks begin_ = 0;
  TapeFrame first_;
  TapeFrame held_;  // cached: no good frame starts after it until
  Flicks held_until_ = 0;
  std::map<Flicks, Flicks> gaps_;  // the first few, as from and to
  std::vector<Diagnostic> warnings_;
};

// Steps through a tape frame by frame, as playback would: the last pose is held over missing
// frames.
class TapeCursor {
 public:
  // Starts at the frame that contains this time. The reader must outlive the cursor.
  TapeCursor(TapeReader& reader, Flicks time);

  const FrameSpan& frame_span() const noexcept { return tile_; }
  const TapeFrame& frame() const noexcept { return frames_[index_]; }  // the one shown
  void advance() { seek(tile_.end); }                                  // even past the end

 private:
  void seek(Flicks time);

  TapeReader& reader_;
  std::vector<TapeFrame> frames_;
  Flicks until_;
  std::size_t index_ = 0;
  FrameSpan tile_;
};

}  // namespace animac
