#include "app/live/jack/sound_server.hpp"

#include <fmt/format.h>

#include <cstring>
#include <iostream>
#include <stdexcept>

namespace animac::test {
namespace {

const std::string unpacked = ANIMAC_SOURCE_DIR "/build-servers/usr";
const std::string unpacked_libraries = unpacked + "/lib/" LIBRARY_ARCHITECTURE;

// The folder in `parent` whose name has a version after `prefix`.
std::string versioned(const std::string& parent, const std::string& prefix) {
  for (const auto& entry : std::filesystem::directory_iterator(parent)) {
    if (entry.path().filename().string().starts_with(prefix)) return entry.path().string();
  }
  throw std::runtime_error(parent + " has no " + prefix);
}

std::string pulse_modules() { return versioned(unpacked + "/lib", "pulse-") + "/modules"; }

constexpr const char* pipewire_conf = R"(
context.properties = { core.daemon = true core.name = pipewire-0 support.dbus = false }
context.spa-libs = {
  audio.convert.* = audioconvert/libspa-audioconvert
  support.* = support/libspa-support
  api.alsa.* = alsa/libspa-alsa
}
context.modules = [
  { name = libpipewire-module-protocol-native }
  { name = libpipewire-module-metadata }
  { name = libpipewire-module-client-node }
  { name = libpipewire-module-access }
  { name = libpipewire-module-adapter }
  { name = libpipewire-module-link-factory }
  { name = libpipewire-module-session-manager }
  { name = libpipewire-module-protocol-pulse args = { server.address = [ "unix:native" ] } }
]
)";

// WirePlumber's usual policy, less all that looks for hardware or needs D-Bus.
constexpr const char* wireplumber_main = R"(
load_module("metadata")
device_defaults.enable()
stream_defaults.enable()
load_script("suspend-node.lua")
)";

}  // namespace

std::string alsa_card(const std::string& name, int channels, const std::string& file) {
  return fmt::format(
      "pcm_type.test_card.lib \"{}\"\npcm.{} {{ type test_card channels {} file \"{}\" }}\n",
      ALSA_CARD, name, channels, file);
}

bool SoundServer::can_run() {
  const bool found = std::filesystem::exists(unpacked);
  if (!found) std::cout << "SKIPPED: scripts/setup test has not unpacked the sound servers\n";
  return found;
}

SoundServer::SoundServer(const std::string& kind) : is_pipewire_(kind == "PipeWire") {
  folder_.write("cards.conf", alsa_card("stereo", 2, folder_ / "stereo") +
                                  alsa_card("surround", 6, folder_ / "surround") +
                                  alsa_card("speakers", 2, folder_ / "speakers"));
  std::string plugins;
  for (const std::string type : {"pulse", "pipewire"}) {
    if (type == "pipewire" && !is_pipewire_) continue;
    plugins += fmt::format(
        "pcm_type.{0}.lib \"{1}/alsa-lib/libasound_module_pcm_{0}.so\"\npcm.{0}.type {0}\n", type,
        unpacked_libraries);
  }
  folder_.write("clients.conf",
                plugins + "pcm.default.type " + (is_pipewire_ ? "pipewire\n" : "pulse\n"));

  if (is_pipewire_) {
    start_pipewire();
  } else {
    folder_.write("daemon.conf", "avoid-resampling = yes\n");
    start_daemon({"pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--realtime=no",
                  "--dl-search-path=" + pulse_modules(), "-L", "module-native-protocol-unix", "-L",
                  "module-stream-restore"});
  }
  if (!eventually([&] { return start({"pactl", "info"})->wait().status == 0; }))
    throw std::runtime_error(kind + " did not start; it said: " + daemons_.front()->err());
}

void SoundServer::start_pipewire() {
  start_daemon({"pipewire", "-c", folder_.write("pipewire.conf", pipewire_conf)});
  copy(unpacked + "/share/wireplumber", folder_.path() / "policy",
       std::filesystem::copy_options::recursive);
  eventually([&] { return exists(folder_.path() / "pulse/native"); });
  if (exists(folder_.path() / "policy/main.lua.d")) {  // WirePlumber 0.4, which has no profiles
    folder_.write("policy/main.lua.d/90-enable-all.lua", wireplumber_main);
    folder_.write("policy/bluetooth.lua.d/90-enable-all.lua", "");
    start_daemon({"wireplumber"});
  } else {
    start_daemon({"wireplumber", "--profile", "policy"});
  }
}

void SoundServer::start_daemon(std::vector<std::string> words) {
  std::vector<std::string> variables = environment();
  variables.push_back("ALSA_CONFIG_PATH=" + folder_ / "cards.conf");
  words.front() = unpacked + "/bin/" + words.front();
  daemons_.push_back(std::make_unique<Process>(std::move(words), variables));
}

std::vector<std::string> SoundServer::environment() const {
  const std::string& libraries = unpacked_libraries;
  const std::string here = folder_.path().string();
  return {no_server.front(),
          // ALSA unloads PipeWire's plug-in, which never frees its globals.
          is_pipewire_ ? "LSAN_OPTIONS=detect_leaks=0" : "LSAN_OPTIONS=", "XDG_RUNTIME_DIR=" + here,
          "XDG_STATE_HOME=" + here, "PIPEWIRE_RUNTIME_DIR=" + here, "PIPEWIRE_REMOTE=pipewire-0",
          "PULSE_RUNTIME_PATH=" + here + "/pulse", "PULSE_SERVER=unix:" + here + "/pulse/native",
          "PULSE_CONFIG=" + here + "/daemon.conf", "PULSE_COOKIE=" + here + "/cookie",
          "DBUS_SESSION_BUS_ADDRESS=unix:path=" + here + "/no-bus",
          "ALSA_CONFIG_PATH=" + here + "/clients.conf",
          fmt::format("LD_LIBRARY_PATH={0}:{0}/pulseaudio:{1}", libraries, pulse_modules()),
          "PIPEWIRE_MODULE_DIR=" + libraries + "/pipewire-0.3",
          "SPA_PLUGIN_DIR=" + libraries + "/spa-0.2",
          "PIPEWIRE_CONFIG_DIR=" + unpacked + "/share/pipewire",
          "WIREPLUMBER_MODULE_DIR=" + versioned(libraries, "wireplumber-"),
          "WIREPLUMBER_DATA_DIR=" + unpacked + "/share/wireplumber",
          "WIREPLUMBER_CONFIG_DIR=" + here + "/policy"};
}

void SoundServer::connect_port(const std::string& card, bool with_inputs) {
  const bool is_surround = card == "surround";
  const int device = is_surround ? 1 : card == "stereo" ? 0 : 2;
  const std::string hardware =
      fmt::format("alsa.card=7 alsa.device={} alsa.card_name=Box alsa.name=USB", device);
  for (const std::string kind : {"sink", "source"}) {
    if (kind == "source" && !with_inputs) break;
    const std::string name = kind == "sink" ? card : card + "_in";
    if (is_pipewire_) {
      run({"pw-cli", "create-node", "adapter",
           fmt::format("{{ factory.name=api.alsa.pcm.{} api.alsa.path={} node.name={} "
                       "node.description=\"The {} card\" media.class=Audio/{} object.linger=true "
                       "audio.channels={} audio.position=[{}] {} }}",
                       kind, card, name, card, kind == "sink" ? "Sink" : "Source",
                       is_surround ? 6 : 2, is_surround ? "FL FR RL RR FC LFE" : "FL FR",
                       hardware)});
    } else {
      modules_[name] =
          run({"pactl", "load-module", "module-alsa-" + kind, "device=" + card,
               (kind + "_name=").append(name), "rate=48000", "format=float32ne",
               is_surround ? "channels=6" : "channels=2", "fragments=4", "fragment_size=8192",
               fmt::format("{}_properties='device.description=\"The {} card\" {}'", kind, card,
                           hardware)});
    }
    if (!eventually([&] {
          return start({"pactl", "set-default-" + kind, name})->wait().status == 0 &&
                 run({"pactl", "get-default-" + kind}) == name + "\n";
        })) {
      throw std::runtime_error(name +
                               " did not appear; the server said: " + daemons_.front()->err());
    }
  }
}

void SoundServer::unplug(const std::string& card) {
  if (is_pipewire_) {
    run({"pw-cli", "destroy", card});
  } else {
    run({"pactl", "unload-module", std::to_string(std::stoi(modules_.at(card)))});
  }
}

std::vector<float> SoundServer::played(const std::string& card, int rate_hz) const {
  const std::string path = folder_ / fmt::format("{}.{}", card, rate_hz);
  if (!std::filesystem::exists(path)) return {};
  const std::string bytes = read_file(path);
  std::vector<float> samples(bytes.size() / sizeof(float));
  if (!samples.empty()) std::memcpy(samples.data(), bytes.data(), samples.size() * sizeof(float));
  return samples;
}

std::unique_ptr<Client> SoundServer::start(std::vector<std::string> words) const {
  words.front() = unpacked + "/bin/" + words.front();
  return std::make_unique<Client>(std::move(words), environment());
}

std::string SoundServer::run(const std::vector<std::string>& words) const {
  const ProcessResult outcome = start(words)->wait();
  if (outcome.status != 0)
    throw std::runtime_error(words.front() + " said: " + outcome.err + daemons_.front()->err());
  return outcome.out;
}

std::unique_ptr<Client> SoundServer::play(std::vector<std::string> arguments,
                                          const std::string& variable) const {
  arguments.insert(arguments.begin(), {animac_path(), "play", "--headless"});
  std::vector<std::string> variables = environment();
  if (!variable.empty()) variables.push_back(variable);
  return std::make_unique<Client>(std::move(arguments), variables);
}

}  // namespace animac::test
