#pragma once

#include <mutex>

#include "app/video/live_videos.hpp"
#include "hosts/plugin/core/knob_learner.hpp"
#include "hosts/plugin/core/player.hpp"
#include "hosts/plugin/core/project_files.hpp"

namespace animac {

// One instance of the plug-in, whatever its format. [control] functions are for any thread but the
// audio one, which never waits for them. If one throws, all plays on as it was.
class PluginCore {
 public:
  // Plays the dancer, on the scope that was last set up.
  explicit PluginCore(double rate_hz);

  HostValues& values() noexcept { return values_; }

  // [audio]
  void process(const HostBlock& block) noexcept ANIMAC_NONBLOCKING;
  // [any] The host has paused its calls, so no key is held and the next block starts a pass.
  void resume() noexcept { resumes_ = true; }

  // [any] In the host's samples. Only [control] functions change it.
  std::size_t latency() const noexcept { return latency_; }

  // [control]
  void set_rate(double rate_hz);
  std::string save();
  // Text that cannot be read is kept, and is what `save` gives until the user changes something.
  void restore(std::string_view text);

  // [control] A name is a shipped one or a path. Artwork in place of a rig is imported.
  void open_rig(const std::string& name);
  void edit_rig(std::string text);
  // Looks for the artwork from a folder that this file is in.
  void find_artwork(const std::filesystem::path& file);
  void set_controller(const std::string& name);
  void set_scope(const std::string& name);
  void set_z(bool is_wired);
  std::filesystem::path export_rig();
  std::vector<std::string> shipped_names(const char* subfolder);

  // [control] For the window.
  struct View {
    std::shared_ptr<const Project> project;
    std::shared_ptr<Player> player;  // only for its tap and its setup
    std::shared_ptr<ProgramInstance> instance;
    unsigned rigs_opened;
    std::string trouble;
    bool lacks_artwork;
    std::string learning;
  };
  View view();
  void send(const Action& action, std::uint32_t generation);
  // With "" it stops. False if the target names no parameter.
  bool learn(const std::string& target);
  void unlearn(const Control& control);
  MessageQueue& messages() noexcept { return messages_; }

 private:
  // All need a new player, but for an edit that needs much the same latency or comes in mid-play.
  enum class Change { project, rig, output, edit };

  void play(Project project, Change change, const ProcessorState& state = {});
  void hand_over(std::shared_ptr<Player> player);
  ProcessorState controls();
  Project current();
  void set_listening(bool listens);

  HostValues values_;
  std::atomic<bool> resumes_{false};
  std::atomic<std::size_t> latency_{0};
  std::atomic<Player*> offered_{nullptr};
  Player* playing_ = nullptr;  // the audio thread's

  std::mutex mutex_;  // for all below
  double rate_hz_;
  ProjectFiles files_;
  MessageQueue messages_;
  LiveVideos videos_{messages_};
  std::shared_ptr<const Project> project_;
  std::shared_ptr<Player> player_;
  std::shared_ptr<Player> last_player_;  // which may still be playing
  std::shared_ptr<const Program> program_;
  unsigned rigs_opened_ = 0;
  bool latency_waits_ = false;  // an edit needs another, once the player is idle
  std::string artwork_error_;
  std::string unreadable_text_, unreadable_error_;
  KnobLearner learner_;
  std::vector<ParamValue> scene_;  // on its way from the audio thread
};

// Whether it is of the knobs that the project has learned, as they now are.
bool is_learned(const Project& project, const Control& control);

}  // namespace animac
