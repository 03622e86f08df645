#pragma once

#include <mutex>

#include "app/render/show_times.hpp"
#include "core/engine/processor.hpp"
#include "tape/stream/piece_files.hpp"

namespace animac {

// Takes a processor through the pieces of a show, or the reels of a recorded one, for `play` and
// `render` alike. It keeps the next piece loaded and cued, so that the audio thread can start it on
// the exact frame. For one thread at a time, unless marked.
class ShowPlayer {
 public:
  // Which program to load.
  struct Place {
    std::size_t entry = 0;
    std::string name;              // wins, if the set list has it
    std::optional<double> tape_s;  // it is the rig of the reel that begins then,
    std::string leaving_file;      // or the piece that leaves there
    double taped_begin_s = 0;      // when that piece began

    ProgramRequest applied_to(ProgramRequest request) const;
  };

  // A program has become the current one.
  struct Change {
    const LoadedProgram& loaded;
    const Place& place;
    std::uint32_t generation;
    bool is_edit;
    bool is_stale;  // files have changed since it was loaded
  };

  // What it refers to must outlive the player. The first two functions may throw Error.
  struct Host {
    Processor& processor;
    std::mutex& mutex;  // for the processor's [control] calls
    MessageQueue& messages;
    bool is_live;  // so what cannot be loaded gives a warning, and the show goes on without it
    std::function<LoadedProgram(const Place&)> load;
    std::function<Program(const LoadedProgram&)> playable;
    std::function<void(const Change&)> on_change;
  };

  struct Setup {
    PieceFiles::Setup files;     // whose start is that of the first piece
    const Deck* deck = nullptr;  // the show's tape, which replaces the pieces' own files
    std::vector<TapeMachine::ReelRigs> reels;
    const MidiSequence* midi_file = nullptr;  // the show's
    double resumed_s = -1;                    // up to which that has been obeyed already
  };

  // What the piece that is ready is waiting for.
  enum class Wait { end, bar, fader };

  explicit ShowPlayer(Host host) : host_(std::move(host)) {}

  // [stopped] Returns the piece that the processor is to start with.
  std::shared_ptr<Piece> start(LoadedProgram first, Setup setup);

  // Call it often; off line, before every frame.
  void update();
  // [disk]
  void prefetch();

  // Plays another version of the current piece, whose files go on unless it names others. False if
  // the next piece began first.
  bool edit(LoadedProgram loaded);
  // Goes to another piece now, by its transition.
  void change(LoadedProgram loaded);
  // `rig`, `next_rig` or `previous_rig`.
  void handle_command(const ControlCommand& command);
  // What is loaded besides the current piece must be loaded again.
  void mark_stale();

  std::optional<double> length_s() const;  // of the current piece, up to the next one's fade
  bool has_song() const { return current_.files && current_.files->piece().has_song(); }
  const LoadedProgram* cued() const;  // or null
  Wait wait() const;
  std::vector<const LoadedProgram*> in_use() const;
  unsigned changes() const noexcept { return changes_; }  // counts those to the last five

 private:
  struct Slot {
    std::shared_ptr<const LoadedProgram> loaded;  // null if it is empty
    Place place;
    std::shared_ptr<PieceFiles> files;
    std::shared_ptr<ProgramInstance> instance;
    bool is_stale = false;

    explicit operator bool() const noexcept { return loaded != nullptr; }
  };

  // Show times, as of the frame that was last drawn.
  struct PieceClock {
    double now_s, origin_s;
  };

  std::shared_ptr<PieceFiles> open_files(const LoadedProgram& loaded, double start_s = 0);
  std::shared_ptr<Piece> piece_of(const Slot& slot) const;
  Slot make_slot(LoadedProgram loaded, Place place, std::shared_ptr<PieceFiles> files);
  Slot load(const Place& place);
  Slot slot_for(std::size_t entry);

  void offer(Slot slot);
  bool hand_over(const std::shared_ptr<ProgramInstance>& edit,
                 const std::shared_ptr<ProgramInstance>& next, const Cue& cue);
  void post(Slot slot, const Cue& cue, bool is_asked);
  void cancel();
  bool take_up_cue();
  void arrive(Slot slot, bool goes_back);
  bool is_leaving(const Slot& slot);

  bool go_to(std::size_t entry);
  Cue cue_for(const Slot& slot, bool is_asked) const;
  void plan();
  bool cue_file_change(bool goes_on);
  void read_midi_file_ahead();
  void follow_midi_file();
  PieceClock clock();
  void follow_tape();
  void cue_reel(std::size_t reel, bool is_due);

  const Host host_;
  Setup setup_;
  Slot current_, previous_, cued_;  // the second until it has left
  Cue cue_;
  bool is_asked_ = false;  // the performer has asked for the cued piece
  bool is_planned_ = false;
  bool came_by_fader_ = false;
  unsigned changes_ = 0;

  // The next change of piece that a MIDI file asks for, in show time.
  std::optional<TimedChange> file_change_;
  std::optional<double> obeyed_s_;  // up to here, or else to the piece's start
  double origin_s_ = 0;
  bool is_file_read_ = false;
  bool is_cued_by_file_ = false;

  std::optional<std::size_t> reel_;  // that the current program is for
  std::string leaving_name_;         // on that reel

  std::mutex files_mutex_;
  std::vector<std::weak_ptr<PieceFiles>> files_;
};

}  // namespace animac
