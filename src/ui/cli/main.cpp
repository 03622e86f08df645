#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "app/files/model_process.hpp"
#include "app/files/shipped_files.hpp"
#include "core/base/diagnostic.hpp"
#include "media/output_guard.hpp"
#include "platform/launch.hpp"
#include "ui/cli/desktop_launch.hpp"
#include "ui/cli/parser.hpp"
#include "ui/cli/progress.hpp"

namespace animac {
namespace {

int run(CommandLine words) {
  if (!words.empty()) set_executable_name(words[0]);
  if (words.size() == 3 && words[1] == model_process_flag) return model_process_main(words[2]);
  enable_model_process();
  const InputLog inputs;
  const std::unique_ptr<Command> commands[] = {
      play_command(),    render_command(),    pose_command(),  params_command(), check_command(),
      devices_command(), calibrate_command(), view_command(),  tape_command(),   import_command(),
      script_command(),  fit_command(),       train_command(),
  };
  Command* command =
      parse_command_line(static_cast<int>(words.size()), words.data(), commands, ANIMAC_VERSION);
  return command == nullptr ? 0 : command->run();
}

int fail(int status, const char* message) noexcept {
  std::fprintf(stderr, "%s\n", message);
  return status;
}

}  // namespace
}  // namespace animac

int main(int argc, char** argv) {
  using namespace animac;
#ifdef SIGXFSZ
  std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on file size is an error like a full disk
#endif
#ifdef SIGCHLD
  std::signal(SIGCHLD, SIG_DFL);  // were it left ignored, no child's status could be read
#endif
  try {
    set_up_process(argc, argv);
    if (const std::optional<int> status = launch(argc, argv, "play")) return *status;
    const CommandLine words(argv, static_cast<std::size_t>(argc));
    return is_desktop_launch(words) ? play_from_desktop(words, run) : run(words);
  } catch (const Interrupted& interruption) {
    // Dying of the signal tells a calling shell to stop as well.
    std::signal(interruption.signal, SIG_DFL);
    std::raise(interruption.signal);
    return 1;
  } catch (const UsageError& error) {
    return fail(2, error.what());
  } catch (const std::bad_alloc&) {
    return fail(1, "there is not enough memory, close other programs and try again");
  } catch (const std::exception& error) {
    return fail(1, error.what());
  }
}
