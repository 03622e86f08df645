#pragma once

#include <functional>
#include <memory>

#include "core/deck/deck.hpp"
#include "core/engine/program.hpp"
#include "tape/file/reel_writer.hpp"
#include "tape/file/tape_reader.hpp"
#include "tape/stream/undo_log.hpp"

namespace animac {

// An overdub's new tape. It is a copy of the old one, made ahead of the playing, in which each pass
// then changes frames where they lie. So it is whole wherever a pass begins and ends, and one pass
// can be heard under the next. A pass that moves a value with no lane has it copied once more,
// into a wider layout. Everything throws Error.
class OverdubWriter {
 public:
  struct Setup {
    std::filesystem::path path;
    bool overwrite = false;
    const DeckSetup* deck = nullptr;      // outlives it
    std::shared_ptr<AudioReader> sound;   // at the tape's rate
    std::function<void(Flicks)> changed;  // hears of each frame that is
  };

  // One frame of a pass, in all the values of the dub's own rig that a tape can hold.
  struct PassFrame {
    Flicks time = 0;
    Values live, weights;
  };

  // The original and the act outlive it.
  OverdubWriter(Setup setup, TapeReader& original, const Program& program);
  ~OverdubWriter();
  OverdubWriter(const OverdubWriter&) = delete;
  OverdubWriter& operator=(const OverdubWriter&) = delete;

  const RecordingFile& file() const noexcept { return *copy_->writer.file(); }

  // Whether it has been copied well past this time, as patching and playing need.
  bool reaches(Flicks time) const noexcept;
  void copy_more(Flicks length);
  // Null if it has not got so far. Its reel comes after the original's.
  TapeReader* reader_reaching(Flicks time) noexcept;
  // From the lanes that that reader gave to those of a patch, with NaN where there are none.
  void expand_lanes(TapeFrame& frame) const;

  std::optional<unsigned> pass() const noexcept { return pass_; }  // that is under way
  void patch(unsigned pass, PassFrame patch);
  // Blends back into what was there.
  void end_pass();

  std::size_t layers() const noexcept { return log_.layers(); }
  bool undo();  // there is a layer

  void finish();

 private:
  // One file of it.
  struct Copy {
    Copy(const std::filesystem::path& path, const TapeLabel& label, const ReelWriter::Format& shape,
         bool overwrite, const LaneList& all);

    ReelWriter writer;
    LaneMap to_all, from_all;
    std::unique_ptr<TapeReader> reader;
  };

  // The file before, moved aside until all that it has is in the wider one.
  struct Narrow {
    std::filesystem::path path;
    LaneMap to_all;
    std::unique_ptr<TapeReader> reader;
    std::unique_ptr<TapeCursor> walker;
    Flicks end = 0;
    unsigned pass = 0;
    PassFrame waiting;
  };

  void start_copy(const std::filesystem::path& path, bool overwrite);
  void copy_frame(TapeCursor& walker, const LaneMap& to_all, bool pins);
  void copy_original();
  void widen(unsigned pass, PassFrame patch);
  void copy_narrow(Flicks length);
  void write_between(const PassFrame& from, const PassFrame& to);
  void rewrite(const TapeFrame& frame);
  TapeFrame packed_lanes(const TapeFrame& frame) const;

  const Setup setup_;
  const Program& program_;
  const TapeLabel label_;
  const LaneList all_;
  const std::size_t reel_;
  std::vector<bool> pinned_;   // of each value
  std::vector<LaneMap> maps_;  // from each of the original's reels
  TapeCursor walker_;
  RowSet rows_;
  double fastest_hz_ = 0;
  std::filesystem::path place_;  // of its file, with links followed
  std::unique_ptr<Copy> copy_;
  std::unique_ptr<Narrow> narrow_;
  UndoLog log_;

  std::optional<unsigned> pass_;
  Flicks pass_start_ = 0;
  Flicks written_ = 0;  // the pass has had every frame that starts before this
  PassFrame last_;
};

}  // namespace animac
