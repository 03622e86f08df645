#pragma once

#include <functional>
#include <memory>

#include "engine/act.hpp"
#include "formats/reel_writer.hpp"
#include "formats/tape_reader.hpp"
#include "show/tape/undo_log.hpp"
#include "tape/deck.hpp"

namespace animac {

// An overdub's new tape. It is a copy of the old one, made ahead of the playing, in which each pass
// then changes frames where they lie. So it is whole wherever a pass begins and ends, and one pass
// can be heard under the next. Everything throws Error.
class Dub {
 public:
  struct Setup {
    std::filesystem::path path;
    bool overwrite = false;
    const DeckSetup* deck = nullptr;      // outlives it
    std::shared_ptr<Tracks> sound;        // at the tape's rate
    std::function<void(Flicks)> changed;  // hears of each frame that is
  };

  // One frame of a pass, in the lanes of the dub's own rig.
  struct Patch {
    Flicks time = 0;
    Values live, weights;
  };

  // The original and the act outlive it.
  Dub(Setup setup, TapeReader& original, const Act& act);

  const RecordingFile& file() const noexcept { return *writer_.file(); }

  // Whether it has been copied well past this time, as patching and playing need.
  bool reaches(Flicks time) const noexcept;
  void copy_more(Flicks length);
  TapeReader& reader() noexcept { return *reader_; }  // its reel comes after the original's

  std::optional<unsigned> pass() const noexcept { return pass_; }  // that is under way
  void patch(unsigned pass, Patch patch);
  // Blends back into what was there.
  void end_pass();

  std::size_t layers() const noexcept { return log_.layers(); }
  bool undo();  // there is a layer

  void finish();

 private:
  void copy_frame();
  void write_between(const Patch& from, const Patch& to);
  void rewrite(const TapeFrame& frame);

  const Setup setup_;
  const Act& act_;
  const TapeLabel label_;
  std::vector<bool> pinned_;   // of each lane
  std::vector<LaneMap> maps_;  // from each of the original's reels
  TapeWalker walker_;
  ReelWriter writer_;
  std::unique_ptr<TapeReader> reader_;
  UndoLog log_;

  std::optional<unsigned> pass_;
  Flicks pass_start_ = 0;
  Flicks written_ = 0;  // the pass has had every frame that starts before this
  Patch last_;
};

}  // namespace animac
