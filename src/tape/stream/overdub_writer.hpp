#pragma once

#include <functional>
#include <memory>

#include "core/deck/deck.hpp"
#include "core/engine/program.hpp"
#include "tape/file/reel_writer.hpp"
#include "tape/file/tape_reader.hpp"
#include "tape/stream/undo_log.hpp"

namespace animac {

// Writes an overdub's new tape. The old tape is copied ahead of the play position, and each pass
// then rewrites frames in place. So the file is complete wherever a pass begins and ends, and one
// pass plays back under the next. If a pass moves a parameter that has no lane, the file is copied
// again into a wider layout. Everything throws Error.
class OverdubWriter {
 public:
  struct Setup {
    std::filesystem::path path;
    bool overwrite = false;
    const DeckSetup* deck = nullptr;      // must outlive this
    std::shared_ptr<AudioReader> sound;   // at the tape's rate
    std::function<void(Flicks)> changed;  // called for each rewritten frame
  };

  // One frame of a pass, with every parameter of the overdub's rig that a tape can hold.
  struct PassFrame {
    Flicks time = 0;
    Values live, weights;
  };

  // `original` and `program` must outlive this.
  OverdubWriter(Setup setup, TapeReader& original, const Program& program);
  ~OverdubWriter();
  OverdubWriter(const OverdubWriter&) = delete;
  OverdubWriter& operator=(const OverdubWriter&) = delete;

  const RecordingFile& file() const noexcept { return *copy_->writer.file(); }

  // Whether the copy extends far enough past this time for patching and playing.
  bool reaches(Flicks time) const noexcept;
  void copy_more(Flicks length);
  // Null if the copy has not got that far. Its reel is numbered after the original's.
  TapeReader* reader_reaching(Flicks time) noexcept;
  // Expands a frame from that reader to all the rig's lanes, with NaN where the file has none.
  void expand_lanes(TapeFrame& frame) const;

  std::optional<unsigned> pass() const noexcept { return pass_; }  // the one in progress
  void patch(unsigned pass, PassFrame patch);
  // Blends back into the existing frames.
  void end_pass();

  std::size_t layers() const noexcept { return log_.layers(); }
  bool undo();  // requires at least one layer

  void finish();

 private:
  // One output file.
  struct Copy {
    Copy(const std::filesystem::path& path, const TapeLabel& label, const ReelWriter::Format& shape,
         bool overwrite, const LaneList& all);

    ReelWriter writer;
    LaneMap to_all, from_all;
    std::unique_ptr<TapeReader> reader;
  };

  // The previous, narrower file, renamed until it has been copied into the wider one.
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
  std::vector<bool> pinned_;   // for each parameter
  std::vector<LaneMap> maps_;  // from each of the original's reels
  TapeCursor walker_;
  RowSet rows_;
  double fastest_hz_ = 0;
  std::filesystem::path place_;  // the file's path, with links resolved
  std::unique_ptr<Copy> copy_;
  std::unique_ptr<Narrow> narrow_;
  UndoLog log_;

  std::optional<unsigned> pass_;
  Flicks pass_start_ = 0;
  Flicks written_ = 0;  // the pass has written every frame that starts before this
  PassFrame last_;
};

}  // namespace animac
