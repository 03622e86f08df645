#pragma once

#include <memory>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace animac::test {

// An environment with no JACK server, so that a test never connects to the user's.
inline const std::vector<std::string> no_server{"JACK_DEFAULT_SERVER=animac-test-none"};

// Says "SKIPPED:" if the program is not on the PATH.
bool can_run(const std::string& name);

// A process that is asked to end before it is killed: a JACK client that dies without closing
// stalls its server.
class Client : public Process {
 public:
  using Process::Process;
  ~Client();

  // Whether it writes this to standard output in time.
  bool says(const std::string& text) const;
  // The same for standard error, at least `times` times in total.
  bool warns(const std::string& text, int times = 1) const;
};

// A private JACK server with no hardware behind it. It waits for its clients, so no sample is lost
// however busy the machine is.
class JackServer {
 public:
  static constexpr int buffer_frames = 1024;
  static constexpr const char* device = "system [JACK]";

  explicit JackServer(int rate_hz = 48000, int outputs = 8, int inputs = 2);
  ~JackServer();

  // The environment that points a client at it.
  std::vector<std::string> environment() const;

  // `animac play`, with these arguments.
  std::unique_ptr<Client> play(std::vector<std::string> arguments) const;

  void signal(int number) const { server_->signal(number); }
  // Kills it, and later starts another of the same name.
  void crash();
  void restart(int rate_hz, int period_frames = buffer_frames);

 private:
  void start();

  std::string name_;
  int rate_hz_;
  int period_frames_ = buffer_frames;
  int outputs_;
  int inputs_;
  int lock_;
  std::unique_ptr<Process> server_;
};

// What came out of animac, channel by channel.
struct Recording {
  std::vector<std::vector<float>> channels;
  std::size_t knob_sample = 0;  // when the knob was turned
};

// Runs jack_probe: a recorder on animac's outputs, and a controller with one knob.
class Probe {
 public:
  Probe(const JackServer& server, int outputs, const std::string& midi_port = "");

  // Returns once so many more samples have been recorded.
  void record(std::size_t samples) const;
  // The last sample so far, or NaN.
  float latest(std::size_t channel) const;
  // CC 17 on channel 1, from its middle to 96.
  void turn_knob() const;
  Recording finish();

 private:
  std::size_t recorded() const;

  TempDir folder_;
  std::size_t width_;
  Client client_;
};

}  // namespace animac::test
