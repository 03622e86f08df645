#include <atomic>

#include "ui/cli/schedule_exit.hpp"
#include "ui/cli/play_log.hpp"
#include "ui/cli/play_flags.hpp"
#include "ui/cli/shared_options.hpp"
#include "platform/desktop.hpp"
#include "platform/restart.hpp"
#include "platform/stop_signals.hpp"
#include "app/playback/saved_setup.hpp"
#include "app/view/virtual_scope.hpp"
#include "ui/terminal/play_view.hpp"

#ifdef ANIMAC_HAS_PANEL
#include "ui/panel/panel.hpp"
#endif

namespace animac {
namespace {

class Play final : public Command {
 public:
  Description describe() override {
    return {.name = "play",
            .summary = "Perform live, on a scope, in a window or in the terminal",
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
      say(stdout, probe_card(plan_play(flags_.request, load_saved_setup())));
      return 0;
    }
    Evening::Wish wish;
    const std::vector<std::string> news =
        flags_.resumes ? resume(wish) : std::vector<std::string>();
    check_flags();
    wish.play = flags_.request;
    wish.is_virtual = flags_.is_virtual;
    projector_ = flags_.projector.value_or(0);

    Evening evening(std::move(wish), print_warnings, leave_soon, insurance());
    for (const std::string& line : news) evening.performance()->bulletin().report(line);
    const bool had_midi = !evening.performance()->midi().names().empty();
    show(evening);
    if (evening.performance() == nullptr) return 0;  // it was stopped while calibrating

    Performance& performance = *evening.performance();
    performance.playback().wait();
    say_summary(performance, had_midi || performance.midi().received() > 0);
    if (!evening.absence().empty() && !performance.playback().was_stopped())
      throw Error("the time ran out before the sound card came back", "check its cable and server");
    performance.playback().finish();
    return 0;
  }

  // Takes up the saved show's folder and flags. Gives what the performer has yet to be told.
  std::vector<std::string> resume(Evening::Wish& wish) {
    const std::optional<std::string> note = take_restart_note();
    const std::string file =
        note ? "the show's state" : absolute(find_saved_show(flags_.request.tape.act.rig)).string();
    const SavedShow show = note ? read_saved_show(TomlFile(*note, file)) : load_saved_show(file);
    std::error_code failure;
    if (!note) current_path(show.folder, failure);
    if (failure)
      throw Error({show.folder.string()}, "the show's folder cannot be entered",
                  "put it back, or start the show afresh without --resume");
    flags_ = resumed_flags(show, file, flags_);
    wish.ignores_saved = show.ignores_saved_setup;
    wish.start = note ? Evening::Start::without_card : Evening::Start::resumed;
    return show.news;
  }

  void check_flags() {
    PlayRequest& request = flags_.request;
    if (flags_.is_virtual && request.device)
      throw UsageError("--virtual opens no sound card", "leave out either it or --device");
    if (flags_.imitate) imitation_ = parse_imitation(*flags_.imitate);
    ActRequest& act = request.tape.act;
    if (act.rig.empty() && act.tape.empty() && !act.script) act.rig = "dancer";
    act.script_end_s = request.signal.end_s();
    check_figure(request.tape);
    if (int{flags_.headless} + int{flags_.in_terminal} + int{asks_for_panel()} > 1)
      throw UsageError("there can be only one kind of view",
                       "give one of --panel, --terminal and --headless");
    look_ = look_of(flags_.picture);
  }

  bool asks_for_panel() const { return flags_.in_panel || flags_.projector; }

  Evening::Insurance insurance() {
    const auto saved = [this](const Evening::Wish& wish) {
      PlayFlags flags = flags_;
      flags.in_panel = asks_for_panel();
      flags.projector = projector_ > 0 ? std::optional(projector_.load()) : std::nullopt;
      return saved_show(std::move(flags), wish);
    };
    return {.keep =
                [this, saved](const Evening::Wish& wish) {
                  if (!has_saved_.exchange(true)) set_saved_show_aside();
                  save_show(saved(wish));
                },
            .restart =
                [=](const Evening::Wish& wish, const std::string& fault,
                    std::vector<std::string> news) {
                  SavedShow show = saved(wish);
                  show.folder.clear();  // the process stays where it is
                  show.news = std::move(news);
                  leave_terminal(fault + '\n');
                  if (!stop_requested()) restart({"play", "--resume"}, to_toml(show));
                }};
  }

  // Returns once the evening is over.
  void show(Evening& evening) {
    const bool wants_panel = asks_for_panel() || (!flags_.headless && !flags_.in_terminal &&
                                                  has_desktop() && !is_remote());
    const bool had_panel = wants_panel && show_panel(evening);
    if (evening.performance() == nullptr) return;

    const bool needs_view = !flags_.headless && !evening.is_over();
    const auto terminal = needs_view ? Terminal::open() : nullptr;
    if (needs_view && !terminal)
      say(stderr, "there is no terminal to draw on, so playing on without a picture");
    if (!terminal && !had_panel) say_started(*evening.performance());
    const auto card_is_back = [&] { return evening.card_is_back(); };
    for (; !evening.is_over(); evening.come_back()) {
      Performance& performance = *evening.performance();
      if (terminal) {
        PlayView(*terminal, performance, virtual_scope(performance.setup(), imitation_))
            .run(evening.absence(), card_is_back);
      } else {
        narrate(performance, card_is_back);
      }
    }
  }

  // False if there could be none.
  bool show_panel([[maybe_unused]] Evening& evening) {
#ifdef ANIMAC_HAS_PANEL
    try {
      Panel panel(evening,
                  {imitation_, look_,
                   flags_.projector ? std::optional(*flags_.projector - 1) : std::nullopt,
                   [this](std::optional<int> display) { projector_ = display.value_or(-1) + 1; }});
      say_started(*evening.performance());
      panel.board().echo = [](const Bulletin::Item& item) { say(item); };
      panel.run();
    } catch (const std::exception& error) {
      say(stderr, error.what());
      return false;
    }
    if (Performance* performance = evening.performance();
        performance != nullptr && !evening.is_over() && !evening.outlives_its_view()) {
      performance->playback().request_stop();
      performance->playback().wait();
    }
    return true;
#else
    if (asks_for_panel())
      say(stderr, "this animac has no panel, build it with SDL2 and Dear ImGui");
    return false;
#endif
  }

  PlayFlags flags_;
  std::optional<Imitation> imitation_;
  Look look_;
  std::atomic<bool> has_saved_{false};
  std::atomic<int> projector_{0};  // as the window has it now; 0 is none
};

}  // namespace

std::unique_ptr<Command> play_command() { return std::make_unique<Play>(); }

}  // namespace animac
