#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace animac {

struct LiveBodies;
struct TrackerSetup;

// Listens for VMC: one port for each live body. Any thread but the audio one may use it.
class Trackers {
 public:
  Trackers();
  ~Trackers();

  // For the engine's ports.
  LiveBodies& bodies() noexcept { return *bodies_; }

  // As given to --vmc. A later one for the same port wins. Throws Error and UsageError.
  void configure(std::span<const std::string> wanted);
  // For those that `play` can do without. Returns why any were left closed.
  std::vector<std::string> open_if_free(std::span<const std::string> wanted);
  std::vector<std::string> flags() const;

  // Each takes effect at once. If `set` throws Error, nothing changes.
  void set(std::size_t slot, const TrackerSetup& setup);
  void close(std::size_t slot);
  TrackerSetup setup(std::size_t slot) const;  // which a closed slot remembers

  struct Status {
    std::size_t slot;
    std::string address;
    std::int64_t good, malformed;  // packets
    bool is_tracking;
  };
  std::vector<Status> status() const;  // of those that are open

 private:
  struct Slot;

  const std::unique_ptr<LiveBodies> bodies_;
  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Slot>> slots_;
};

}  // namespace animac
