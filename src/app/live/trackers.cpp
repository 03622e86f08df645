#include "app/live/trackers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "app/live/input/vmc_decoder.hpp"
#include "core/base/diagnostic.hpp"
#include "core/motion/live/live_body.hpp"
#include "devices/osc/input.hpp"
#include "load/formats/tracker_setup.hpp"

namespace animac {

struct Trackers::Slot {
  using Clock = std::chrono::steady_clock;

  // [osc] After a silence in which the body has eased away, this may be another tracker.
  bool receive(const OscMessage& message) {
    const std::scoped_lock lock(mutex);
    const Clock::time_point now = Clock::now();
    if (now - std::exchange(heard_at, now) > std::chrono::seconds(2)) decoder.forget();
    return decoder.receive(message);
  }

  // [osc] Once a packet, so that the bones of a bundle move together.
  void end_packet(bool is_good) {
    const std::scoped_lock lock(mutex);
    body->send(decoder.pose());
    ++(is_good ? good : malformed);
  }

  LiveBody* body = nullptr;
  TrackerSetup setup;
  std::mutex mutex;  // as the port changes, there are two listeners for a moment
  VmcDecoder decoder;
  Clock::time_point heard_at;
  std::atomic<std::int64_t> good{0}, malformed{0};
  std::unique_ptr<OscInput> input;
};

Trackers::Trackers() : bodies_(std::make_unique<LiveBodies>()) {
  for (LiveBody& body : *bodies_) {
    const std::size_t place = slots_.size();
    Slot& slot = *slots_.emplace_back(std::make_unique<Slot>());
    slot.body = &body;
    // The next port up is where trackers themselves listen.
    slot.setup = {std::to_string(usual_vmc_port + 2 * place), {.figure = place}};
  }
}

Trackers::~Trackers() = default;

void Trackers::configure(std::span<const std::string> wanted) {
  if (std::ranges::equal(wanted, flags())) return;
  std::vector<TrackerSetup> setups;
  for (const std::string& flag : wanted) {
    const std::string where = parse_tracker(flag, 0).where;
    const auto same = where == "0" ? setups.end()  // any port that is free
                                   : std::ranges::find(setups, where, &TrackerSetup::where);
    const auto place = static_cast<std::size_t>(same - setups.begin());
    setups.resize(std::max(setups.size(), place + 1));
    setups[place] = parse_tracker(flag, place);
  }
  if (setups.size() > max_live_bodies)
    throw UsageError("there are too many --vmc", fmt::format("give at most {}", max_live_bodies));
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) close(slot);
  for (std::size_t slot = 0; slot < setups.size(); ++slot) set(slot, setups[slot]);
}

std::vector<std::string> Trackers::open_if_free(std::span<const std::string> wanted) {
  std::vector<std::string> faults;
  for (std::size_t slot = 0; slot < wanted.size(); ++slot) {
    try {
      set(slot, parse_tracker(wanted[slot], slot));
    } catch (const Error& error) {
      faults.push_back(fmt::format("{}; playing without tracker {}", error.what(), slot + 1));
    }
  }
  return faults;
}

std::vector<std::string> Trackers::flags() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> all;
  for (const auto& slot : slots_) {
    if (slot->input) all.push_back(tracker_flag(slot->setup, all.size()));
  }
  return all;
}

void Trackers::set(std::size_t slot, const TrackerSetup& setup) {
  const std::scoped_lock lock(mutex_);
  Slot& chosen = *slots_.at(slot);
  if (!chosen.input || setup.where != chosen.setup.where) {
    chosen.input = std::make_unique<OscInput>(setup.where, std::bind_front(&Slot::receive, &chosen),
                                              std::bind_front(&Slot::end_packet, &chosen));
  }
  chosen.setup = setup;
  chosen.body->configure(setup.body);
}

void Trackers::close(std::size_t slot) {
  const std::scoped_lock lock(mutex_);
  Slot& chosen = *slots_.at(slot);
  chosen.input.reset();
  chosen.good = chosen.malformed = 0;
}

TrackerSetup Trackers::setup(std::size_t slot) const {
  const std::scoped_lock lock(mutex_);
  return slots_.at(slot)->setup;
}

std::vector<Trackers::Status> Trackers::status() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Status> all;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const Slot& slot = *slots_[i];
    if (slot.input)
      all.push_back(
          {i, slot.input->address(), slot.good, slot.malformed, slot.body->is_tracking()});
  }
  return all;
}

}  // namespace animac
