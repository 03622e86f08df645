#pragma once

#include <deque>
#include <map>

#include "tape/file/reel_files.hpp"
#include "tape/file/reel_reader.hpp"

namespace animac {

// A whole take, through all of its reels, in constant memory.
class TapeReader {
 public:
  struct Reel {
    ReelFiles source;
    ReelReader reader;
    LaneList lanes;  // only numbered if it has lost its label, until `name_bones`
    int sound_tracks = 0;
    std::shared_ptr<AudioReader> sound;  // at the tape's own rate
  };

  // Throws Error if it is no tape, or has not one whole frame.
  explicit TapeReader(std::vector<ReelFiles> reels);
  // A reel that is still being written, and has a frame. It ends wherever it has got to.
  TapeReader(std::shared_ptr<AudioReader> tracks, const TapeLabel& label, std::size_t number);

  // Gives a tape that has lost its label this rig's names. Throws Error if it is for others.
  void assign_bone_names(const Rig& rig);

  const std::deque<Reel>& reels() const noexcept { return reels_; }
  std::string name() const { return reels_.front().source.files.front().string(); }
  Flicks begin() const noexcept { return begin_; }
  Flicks end() const noexcept { return reels_.back().reader.end(); }
  Flicks stamp() const noexcept;  // the time code of time 0
  int sound_tracks() const noexcept;

  // The good frames that start from one time up to the other.
  std::vector<TapeFrame> frames_within(Flicks from, Flicks to);
  // Those, with the last before them and the next, if that is near. Never empty.
  std::vector<TapeFrame> frames_around(Flicks from, Flicks to);

  // At the tape's rate, from time 0. Null if it has none. The reader outlives it.
  std::shared_ptr<AudioReader> sound();

  // The damage that has come to light since the last call.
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
  TapeFrame held_;  // and no good frame starts after it until
  Flicks held_until_ = 0;
  std::map<Flicks, Flicks> gaps_;  // the first so many, each from and to
  std::vector<Diagnostic> warnings_;
};

// Goes through a tape frame by frame as it is played: where frames are missing, a pose is held.
class TapeCursor {
 public:
  // Starts at the frame that holds this time. The reader outlives the walker.
  TapeCursor(TapeReader& reader, Flicks time);

  const FrameSpan& frame_span() const noexcept { return tile_; }
  const TapeFrame& frame() const noexcept { return frames_[index_]; }  // whose pose it is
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
