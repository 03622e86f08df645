#include <atomic>

#include "app/playback/saved_setup.hpp"
#include "app/view/virtual_scope.hpp"
#include "platform/desktop.hpp"
#include "platform/restart.hpp"
#include "platform/stop_signals.hpp"
#include "ui/cli/play_flags.hpp"
#include "ui/cli/play_log.hpp"
#include "ui/cli/schedule_exit.hpp"
#include "ui/cli/shared_options.hpp"
#include "ui/terminal/play_view.hpp"

#ifdef ANIMAC_HAS_PANEL
#include "ui/panel/panel.hpp"
#endif

#include "devices/sound/driver_thread.hpp"

namespace animac {
namespace {

class Play final : public Command {
 public:
  Description describe() override {
    return {.name = "play",
            .summary = "Perform live, on a scope, in a window or in the terminal",
            .details = "It opens a sound card only if --device or a saved set-up names one.",
            .options = flags_.options(),
            .examples = {
                "animac play", "animac play dancer --device ES-9 --channels x=9,y=10,z=11",
                "animac play walker --osc 9000 --learn camera.yaw", "animac play tonight.toml",
                "animac play --tape one.wav --record two.wav --arm arm_l", "animac play --resume"}};
  }

  int run() override {
    try {
      return play();
    } catch (const Interrupted&) {
      return 0;  // on the way to --start, before anything had played
    }
  }

 private:
  int play() {
    if (flags_.probes) {
      print_line(stdout, probe_device(plan_play(flags_.request, load_saved_setup())));
      return driver_is_lost() ? 1 : 0;  // a client that could not close stalls its server
    }
    LiveConfig config;
    const std::vector<std::string> pending_messages =
        flags_.resumes ? resume(config) : std::vector<std::string>();
    check_flags();
    config.play = flags_.request;
    config.is_virtual = flags_.is_virtual;
    projector_ = flags_.projector.value_or(0);

    LiveApp app(std::move(config), print_warnings, schedule_exit, recovery());
    for (const std::string& line : pending_messages) app.host()->messages().report(line);
    const bool had_midi = !app.host()->midi().names().empty();
    show(app);
    if (app.host() == nullptr) return 0;  // it was stopped while calibrating

    LiveHost& host = *app.host();
    host.playback().wait();
    print_summary(host, had_midi || host.midi().received() > 0);
    if (!app.outage_message().empty() && !host.playback().was_stopped())
      throw Error("the time ran out before the sound card came back", "check its cable and server");
    host.playback().finish();
    return 0;
  }

  // Restores the saved show's folder and flags. Returns the messages not yet shown to the
  // performer.
  std::vector<std::string> resume(LiveConfig& config) {
    const std::optional<std::string> note = take_restart_state();
    const std::string file =
        note ? "the show's state"
             : absolute(find_saved_show(flags_.request.tape.program.rig)).string();
    const SavedShow show = note ? read_saved_show(TomlFile(*note, file)) : load_saved_show(file);
    std::error_code failure;
    if (!note) current_path(show.folder, failure);
    if (failure)
      throw Error({show.folder.string()}, "the show's folder cannot be entered",
                  "put it back, or start the show afresh without --resume");
    flags_ = resumed_flags(show, file, flags_);
    config.ignores_saved = show.ignores_saved_setup;
    config.start = note ? LiveConfig::Start::without_device : LiveConfig::Start::resumed;
    return show.pending_messages;
  }

  void check_flags() {
    PlayRequest& request = flags_.request;
    if (flags_.is_virtual && request.device)
      throw UsageError("--virtual opens no sound card", "leave out either it or --device");
    if (flags_.imitate) scope_faults_ = parse_scope_faults(*flags_.imitate);
    ProgramRequest& program = request.tape.program;
    if (program.rig.empty() && program.tape.empty() && !program.script)
      program.rig = request.blender ? "blender" : "dancer";
    program.script_end_s = request.signal.end_s();
    check_source(request.tape);
    if (int{flags_.headless} + int{flags_.in_terminal} + int{asks_for_panel()} > 1)
      throw UsageError("there can be only one kind of view",
                       "give one of --panel, --terminal and --headless");
    look_ = look_of(flags_.picture);
  }

  bool asks_for_panel() const { return flags_.in_panel || flags_.projector; }

  RecoveryHooks recovery() {
    const auto saved = [this](const LiveConfig& config) {
      PlayFlags flags = flags_;
      flags.in_panel = asks_for_panel();
      flags.projector = projector_ > 0 ? std::optional(projector_.load()) : std::nullopt;
      return saved_show(std::move(flags), config);
    };
    return {.save =
                [this, saved](const LiveConfig& config) {
                  if (!has_saved_.exchange(true)) set_saved_show_aside();
                  save_show(saved(config));
                },
            .restart =
                [=](const LiveConfig& config, const std::string& error,
                    std::vector<std::string> pending_messages) {
                  SavedShow show = saved(config);
                  show.folder.clear();  // the working directory is inherited
                  show.pending_messages = std::move(pending_messages);
                  const std::string text = to_toml(show);
                  abandon_terminal(error + '\n');
                  if (!stop_requested()) restart({"play", "--resume"}, text);
                }};
  }

  // Returns once playing has ended.
  void show(LiveApp& app) {
    const bool wants_panel = asks_for_panel() || (!flags_.headless && !flags_.in_terminal &&
                                                  has_desktop() && !is_remote());
    const bool had_panel = wants_panel && show_panel(app);
    if (app.host() == nullptr) return;

    const bool needs_view = !flags_.headless && !app.is_over();
    const auto terminal = needs_view ? Terminal::open() : nullptr;
    if (needs_view && !terminal && had_panel && !app.plan().seconds) {
      app.host()->playback().request_stop();  // or there would be no way left to stop it
    } else if (needs_view && !terminal) {
      print_line(stderr, "there is no terminal to draw on, so playing on without a picture");
    }
    if (!terminal && !had_panel) print_started(*app.host());
    const auto device_is_back = [&] { return app.device_is_back(); };
    for (; !app.is_over(); app.reconnect()) {
      LiveHost& host = *app.host();
      if (terminal) {
        PlayView(*terminal, host, virtual_scope(host.setup(), scope_faults_))
            .run(app.outage_message(), device_is_back);
      } else {
        log_progress(host, device_is_back);
      }
    }
  }

  // Returns false if no window could be opened.
  bool show_panel([[maybe_unused]] LiveApp& app) {
#ifdef ANIMAC_HAS_PANEL
    try {
      Panel panel(app,
                  {scope_faults_, look_,
                   flags_.projector ? std::optional(*flags_.projector - 1) : std::nullopt,
                   [this](std::optional<int> display) { projector_ = display.value_or(-1) + 1; }});
      print_started(*app.host());
      panel.model().echo = [](const MessageQueue::Item& item) { print_line(item); };
      panel.run();
    } catch (const std::exception& error) {
      print_line(stderr, error.what());
      return false;
    }
    if (LiveHost* host = app.host();
        host != nullptr && !app.is_over() && !app.runs_without_view()) {
      host->playback().request_stop();
      host->playback().wait();
    }
    return true;
#else
    if (asks_for_panel())
      print_line(stderr, "this animac has no panel, build it with SDL2 and Dear ImGui");
    return false;
#endif
  }

  PlayFlags flags_;
  std::optional<ScopeFaults> scope_faults_;
  ScreenLook look_;
  std::atomic<bool> has_saved_{false};
  std::atomic<int> projector_{0};  // the projector's current display; 0 is none
};

}  // namespace

std::unique_ptr<Command> play_command() { return std::make_unique<Play>(); }

}  // namespace animac
