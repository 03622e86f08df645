#pragma once

#include <set>

#include "app/edit/rig_document.hpp"
#include "app/edit/show_document.hpp"
#include "app/live/live_app.hpp"

namespace animac {

// The set list that a view edits. It is the show that plays, and its edits play before they are
// saved. While a rig plays alone it stays as it was, so that the rig can be added to it. All but
// the getters need a host, and throw Error. For one thread at a time.
class LiveSet {
 public:
  // `app` must outlive this.
  explicit LiveSet(LiveApp& app) : app_(app) {}

  // Call the first before each GUI frame, and the second after it.
  void follow(const ProgramStatus& playing);
  void commit();

  ShowDocument& document() noexcept { return document_; }
  const ShowDocument& document() const noexcept { return document_; }
  // Where new files go: the show's folder, or else the current one.
  std::filesystem::path folder() const;

  // These count in the document's list.
  std::optional<std::size_t> playing() const;
  std::optional<std::size_t> selected() const;  // none only if the set is empty
  void select(std::size_t piece);

  // Adds rigs after the selected piece, and selects the last. A set that was not playing starts
  // there.
  void add(std::span<const std::string> rigs);
  // The same for the rig that plays alone.
  void add_playing();
  // By the piece's own transition, if the set is playing.
  void go_to(std::size_t piece);
  // The same, but it waits for no bar or fader.
  void play(std::size_t piece);

  // A view edits one rig at a time, which is `open`. When it goes on to another, a piece's rig with
  // unsaved changes is kept here, so that they still play and can be saved.
  void keep_rig(std::unique_ptr<RigDocument> rig);
  std::unique_ptr<RigDocument> take_rig(const std::filesystem::path& file);  // or null
  // Plays the open rig's draft, and those of the kept ones.
  void play_drafts(const std::optional<RigDraft>& open, bool still);
  std::set<std::size_t> unsaved_pieces(const RigDocument& open) const;  // whose rigs have changes

  // These save the pieces' rigs too. A shipped one gets a copy beside the set.
  void save(RigDocument* open = nullptr);  // to its own file
  void save_as(const std::filesystem::path& path, RigDocument* open = nullptr);
  // Unsaved work on the old set is kept for when it is opened again.
  void start_new();

  // For playing the set as it is now, from that piece.
  ProgramRequest request(std::size_t piece) const;

 private:
  void open(const ProgramStatus& playing);
  void offer(ProgramRequest request);
  void play_rig_alone();
  void save_rig(RigDocument& rig, std::span<const std::size_t> pieces);
  std::optional<std::size_t> place_of(ShowDocument::PieceId id) const;
  ProgramManager& programs() const { return app_.host()->programs(); }

  LiveApp& app_;
  ShowDocument document_;
  std::vector<std::unique_ptr<RigDocument>> kept_rigs_;
  ShowDocument::PieceId selected_ = 0;
  std::size_t selected_place_ = 0;  // for when that piece is removed

  // As the engine has them.
  std::optional<std::size_t> entry_;  // none while the set is not playing
  std::string played_text_;
  std::vector<ShowDocument::PieceId> played_ids_;
  std::string refused_text_;  // so that it is not offered again and again
};

}  // namespace animac
