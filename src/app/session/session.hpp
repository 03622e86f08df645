#pragma once

#include "app/session/export_job.hpp"
#include "app/session/job_queue.hpp"
#include "app/session/live_set.hpp"
#include "app/session/prepared_file.hpp"

namespace animac {

// What a view does beside playing: it opens and imports files, edits the set, and exports. The
// slow parts run on other threads, and report through the host's messages. For one thread at a
// time, while there is a host.
class Session {
 public:
  // `app` must outlive this.
  explicit Session(LiveApp& app) : set(app), app_(app) {}

  LiveSet set;
  JobQueue jobs;
  std::unique_ptr<ExportJob> exporting;  // the last one, until its outcome has been seen

  // For the view to set. They are called from `service`.
  std::function<void()> on_set_changed = [] {};
  std::function<void(const std::string&)> on_font = [](const std::string& /*file*/) {};

  // In the set, a figure becomes a piece, and a song, tape or MIDI file goes to the selected one.
  // Several figures always go in the set. Otherwise a song goes to what is playing.
  enum class Target { play, set };
  void open(std::vector<std::string> paths, Target target);
  void open_title(const std::string& words, const std::string& font, Target target);
  // Makes it the selected piece's figure, song, tape or MIDI file, according to its kind.
  void open_for_piece(const std::string& path);

  // Copies the files that are outside a saved set's folder into it, for the set to use.
  void gather_files();

  // Call after each GUI frame. Throws Error for a job or an edit that has failed.
  void service();

  // The take that was last recorded or played, if any.
  const std::filesystem::path& last_take() const noexcept { return last_take_; }

 private:
  void use(const std::vector<PreparedFile>& files, Target target, std::vector<std::string> errors);
  void play(const PreparedFile& file);
  void play_song(const PreparedFile& song);
  void give_to_piece(const PreparedFile& file);
  void report(const std::vector<PreparedFile>& files, std::vector<std::string> errors);

  LiveApp& app_;
  std::filesystem::path last_take_;
};

}  // namespace animac
