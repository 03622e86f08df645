#include "app/live/jack/jack_server.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cmath>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iostream>
#include <stdexcept>

namespace animac::test {
namespace {

// JACK's client sockets are named without their server, so two tests that each start an animac
// could take each other's. This lock therefore serialises them across the machine.
int lock_jack() {
  const auto path = std::filesystem::temp_directory_path() / "animac-test-jack.lock";
  const int file = open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
  if (file >= 0) flock(file, LOCK_EX);
  return file;
}

// Returns whether the process exited cleanly.
bool end(Process& process) noexcept {
  process.signal(SIGCONT);
  process.signal(SIGTERM);
  try {
    return process.wait(20).status == 0;
  } catch (const std::exception&) {
    return false;
  }
}

std::vector<std::string> probe_words(const std::string& file, int outputs,
                                     const std::string& port) {
  std::vector<std::string> words{JACK_PROBE, file, std::to_string(outputs)};
  if (!port.empty()) words.push_back(port);
  return words;
}

}  // namespace

bool can_run(const std::string& name) {
  const bool found = Process({"sh", "-c", "command -v " + name}).wait().status == 0;
  if (!found) std::cout << "SKIPPED: " << name << " is not installed\n";
  return found;
}

Client::~Client() { end(*this); }

bool Client::says(const std::string& text) const {
  return eventually([&] { return out().find(text) != std::string::npos; });
}

bool Client::warns(const std::string& text, int times) const {
  return eventually([&] {
    const std::string said = err();
    int found = 0;
    for (auto at = said.find(text); at != std::string::npos; at = said.find(text, at + 1)) ++found;
    return found >= times;
  });
}

JackServer::JackServer(int rate_hz, int outputs, int inputs)
    : name_("animac-test-" + std::to_string(getpid())),
      rate_hz_(rate_hz),
      outputs_(outputs),
      inputs_(inputs),
      lock_(lock_jack()) {
  start();
}

// A machine has room for eight servers, and a dead one keeps its slot until a server of the same
// name starts.
JackServer::~JackServer() {
  try {
    if (!end(*server_)) {
      start();
      end(*server_);
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  close(lock_);
}

void JackServer::start() {
  server_ = std::make_unique<Process>(
      std::vector<std::string>{"jackd", "-n", name_, "-r", "-S", "-d", "dummy", "-r",
                               std::to_string(rate_hz_), "-p", std::to_string(period_frames_), "-C",
                               std::to_string(inputs_), "-P", std::to_string(outputs_)},
      environment());
  if (!eventually([&] { return Process({"jack_lsp"}, environment()).wait().status == 0; })) {
    throw std::runtime_error("jackd did not start; it said: " + server_->err());
  }
}

void JackServer::crash() {
  server_->signal(SIGKILL);
  server_->wait();
}

void JackServer::restart(int rate_hz, int period_frames) {
  rate_hz_ = rate_hz;
  period_frames_ = period_frames;
  start();
}

std::vector<std::string> JackServer::environment() const {
  return {"JACK_DEFAULT_SERVER=" + name_, "JACK_NO_AUDIO_RESERVATION=1", "JACK_NO_START_SERVER=1"};
}

std::unique_ptr<Client> JackServer::play(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {animac_path(), "play", "--headless"});
  return std::make_unique<Client>(std::move(arguments), environment());
}

Probe::Probe(const JackServer& server, int outputs, const std::string& midi_port)
    : width_(static_cast<std::size_t>(outputs) + 1),
      client_(probe_words(folder_ / "raw", outputs, midi_port), server.environment()) {
  if (!client_.says("ready")) throw std::runtime_error("no probe; it said: " + client_.err());
}

std::size_t Probe::recorded() const {
  return std::filesystem::file_size(folder_ / "raw") / sizeof(float) / width_;
}

void Probe::record(std::size_t samples) const {
  const std::size_t goal = recorded() + samples;
  if (!eventually([&] { return recorded() >= goal; })) {
    throw std::runtime_error("nothing reached the probe; it said: " + client_.err());
  }
}

float Probe::latest(std::size_t channel) const {
  const std::size_t samples = recorded();
  std::array<char, sizeof(float)> bytes{};
  std::ifstream file(folder_ / "raw", std::ios::binary);
  file.seekg(static_cast<std::streamoff>(((samples - 1) * width_ + channel) * sizeof(float)));
  return samples > 0 && file.read(bytes.data(), bytes.size()) ? std::bit_cast<float>(bytes) : NAN;
}

void Probe::turn_knob() const { client_.signal(SIGUSR1); }

Recording Probe::finish() {
  if (!end(client_)) throw std::runtime_error("the probe failed; it said: " + client_.err());
  const std::string bytes = read_file(folder_ / "raw");
  Recording recording{.channels = std::vector<std::vector<float>>(width_ - 1)};
  for (std::size_t i = 0; i < bytes.size() / sizeof(float); ++i) {
    float sample = 0;
    std::memcpy(&sample, &bytes[i * sizeof(float)], sizeof(float));
    if (i % width_ < recording.channels.size()) {
      recording.channels[i % width_].push_back(sample);
    } else if (sample != 0) {
      recording.knob_sample = i / width_;
    }
  }
  return recording;
}

}  // namespace animac::test
