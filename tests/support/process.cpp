#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <map>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <utility>

extern char** environ;

namespace animac::test {
namespace {

std::vector<std::string> inherited_with(const std::vector<std::string>& changes) {
  std::map<std::string, std::string> by_name;
  const auto set = [&](const std::string& entry) {
    by_name[entry.substr(0, entry.find('='))] = entry;
  };
  for (char** entry = environ; *entry != nullptr; ++entry) set(*entry);
  for (const std::string& entry : changes) set(entry);
  std::vector<std::string> entries;
  entries.reserve(by_name.size());
  for (const auto& [name, entry] : by_name) entries.push_back(entry);
  return entries;
}

std::vector<char*> pointers(std::vector<std::string>& strings) {
  std::vector<char*> list(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i) list[i] = strings[i].data();
  return list;
}

}  // namespace

Process::Process(std::vector<std::string> args, const std::vector<std::string>& environment) {
  std::vector<std::string> changes{"HOME=" + folder_.path().string(),
                                   "XDG_CONFIG_HOME=" + folder_ / "config",
                                   "DBUS_SYSTEM_BUS_ADDRESS=unix:path=" + folder_ / "no-bus",
                                   "PULSE_SERVER=unix:" + folder_ / "no-server",
                                   "DISPLAY=",
                                   "WAYLAND_DISPLAY="};
#ifdef __APPLE__
  // A Mac always has a display, and these keep windows off it.
  changes.insert(changes.end(), {"SSH_CONNECTION=test", "SDL_VIDEODRIVER=offscreen"});
#endif
  changes.insert(changes.end(), environment.begin(), environment.end());
  std::vector<std::string> entries = inherited_with(changes);

  const std::string out_path = folder_.write("out", "");
  const std::string err_path = folder_.write("err", "");
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, out_path.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, 2, err_path.c_str(), O_WRONLY, 0);

  // Whatever runs the tests may ignore some signals, and a child would inherit that.
  sigset_t signals;
  sigfillset(&signals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  const int failure = posix_spawnp(&id_, args.at(0).c_str(), &files, &attributes,
                                   pointers(args).data(), pointers(entries).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), args[0]);
}

Process::~Process() {
  if (id_ == 0) return;
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

std::string Process::out() const { return read_file(folder_ / "out"); }
std::string Process::err() const { return read_file(folder_ / "err"); }

ProcessResult Process::wait(double timeout_s) {
  if (id_ == 0) throw std::logic_error("the process has ended already");
  int status = 0;
  if (!eventually([&] { return waitpid(id_, &status, WNOHANG) == id_; }, timeout_s)) {
    throw std::runtime_error("the process did not end; it said: " + err());
  }
  id_ = 0;
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), out(), err()};
}

std::string animac_path() { return ANIMAC_PROGRAM; }

ProcessResult run_animac(std::vector<std::string> arguments,
                         const std::vector<std::string>& environment) {
  arguments.insert(arguments.begin(), animac_path());
  return Process(std::move(arguments), environment).wait();
}

bool eventually(const std::function<bool()>& happened, double timeout_s) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(timeout_s);
  while (!happened()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace animac::test
