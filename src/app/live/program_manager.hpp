#pragma once

#include <deque>
#include <mutex>

#include "app/edit/keyframe_request.hpp"
#include "app/live/file_watcher.hpp"
#include "app/live/program_status.hpp"
#include "app/live/shared_processor.hpp"
#include "app/playback/controller_maps.hpp"
#include "app/render/show_player.hpp"
#include "app/video/live_videos.hpp"
#include "platform/message_queue.hpp"
#include "tape/file/program_request.hpp"

namespace animac {

// Keeps the processor playing the right program: the chosen one of the set list, loaded from its
// current files and bound to the connected controllers. If a file has an error, its last good
// version plays. Any thread but the audio one may use it.
class ProgramManager {
 public:
  // The processor was made with `first`. It and `messages` must outlive this. `blender` is as for
  // `LiveVideos`.
  ProgramManager(ProgramRequest request, LoadedProgram first, SharedProcessor& processor,
                 MessageQueue& messages, const std::optional<std::string>& blender = {});

  // [stopped] Starts the processor again on what `request` has loaded, with the controllers' maps,
  // so that the state finds their knobs and banks.
  void restart(ProgramRequest request, LoadedProgram loaded, const SharedProcessor::Start& start,
               std::optional<int> playback_rate_hz = {},
               std::vector<TapeMachine::ReelRigs> reels = {});

  // Follows the show from piece to piece, and loads the next. Call it every few milliseconds.
  void update();
  // [disk] Reads ahead in the pieces' files. It never waits for a load.
  void prefetch() { show_.prefetch(); }

  bool knows(std::string_view port) const { return !controller_maps_.map_for(port).empty(); }
  void connect_port(int slot, const std::string& name);
  std::string port_name(int slot) const;

  // Call it a few times in each tenth of a second.
  void reload_if_saved();
  void reload();
  void handle_command(const ControlCommand& command);  // `rig`, `next_rig` or `previous_rig`

  void close_videos();  // as the show ends

  // The current request, and a way to replace it. If `replace` throws Error, nothing changes.
  ProgramRequest request() const;
  void replace(ProgramRequest request);

  // Writes a scene that was stored in that generation to its rig's scenes file.
  void save_stored_scene(std::uint32_t generation, int number,
                         const std::vector<ParamValue>& settings);

  // Writes a key frame into the rig's file. Throws Error.
  void save_keyframe(const KeyframeRequest& press);

  ProgramStatus status() const;

 private:
  struct Generation {
    std::uint32_t number;
    ParamTable params;
    std::filesystem::path scenes_file;
  };

  ShowPlayer::Host show_host();
  bool load_again();
  bool find_playing_piece(ProgramRequest& request, LoadedProgram& loaded,
                          const std::function<LoadedProgram()>& load) const;
  void watch();
  void play(LoadedProgram loaded, bool is_same_piece);
  void follow(const ShowPlayer::Change& change);
  void follow_show();
  void adopt(LoadedProgram loaded);
  void publish(std::string error);
  Program playable(const LoadedProgram& loaded);
  void remember(std::uint32_t generation, const LoadedProgram& loaded);

  SharedProcessor& processor_;
  MessageQueue& messages_;
  const ControllerMaps controller_maps_;

  mutable std::mutex mutex_;
  ProgramRequest request_;
  LoadedProgram loaded_;
  PortNames ports_;
  FileWatcher watcher_;
  std::vector<std::filesystem::path> faulty_files_;  // of a load that failed
  LiveVideos videos_;
  std::deque<Generation> generations_;  // the last few, whose notifications may be pending
  ShowPlayer show_{show_host()};
  unsigned show_changes_ = 0;
  bool is_stale_ = false;

  mutable std::mutex status_mutex_;  // separate, so that a view does not wait for a load
  ProgramStatus status_{};
};

}  // namespace animac
