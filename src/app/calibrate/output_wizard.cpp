#include "app/calibrate/output_wizard.hpp"

#include <fmt/core.h>

#include "devices/device_names.hpp"

namespace animac {
namespace {

constexpr std::array cabled{Signal::x, Signal::y, Signal::z};
constexpr int virtual_outputs = 16;

std::optional<std::size_t> index_of(std::span<const SoundCard> cards, const std::string& name) {
  try {
    return static_cast<std::size_t>(&find_card(cards, name) - cards.data());
  } catch (const Error&) {
    return std::nullopt;
  }
}

int socket_of(const Routing& routing, Signal signal) {
  const auto found = std::ranges::find(routing.outputs, signal);
  return found == routing.outputs.end() ? 0 : static_cast<int>(found - routing.outputs.begin()) + 1;
}

// With X, Y and Z moved to these sockets. Any other signal stays unless it is in the way.
Routing rerouted(Routing routing, const std::array<int, 3>& sockets) {
  std::vector<Signal>& outputs = routing.outputs;
  for (const Signal signal : cabled) std::ranges::replace(outputs, signal, Signal::silence);
  outputs.resize(std::max<std::size_t>(outputs.size(), std::ranges::max(sockets)), Signal::silence);
  for (std::size_t i = 0; i < cabled.size(); ++i) {
    if (sockets[i] > 0) outputs[static_cast<std::size_t>(sockets[i] - 1)] = cabled[i];
  }
  return trimmed(routing);
}

}  // namespace

CalibrationCabling::CalibrationCabling(std::vector<SoundCard> cards, Rates rates, PlayRequest given,
                                       SavedSetup saved)
    : cards_(std::move(cards)),
      rates_of_(std::move(rates)),
      given_(std::move(given)),
      saved_(std::move(saved)) {
  if (given_.device) {
    card_ = static_cast<std::size_t>(&find_card(cards_, *given_.device) - cards_.data());
  } else if (saved_.device) {
    card_ = index_of(cards_, *saved_.device).value_or(0);
  }
  if (!asks(step_)) go_on();
}

bool CalibrationCabling::asks(Step step) const noexcept {
  if (step == Step::card) return !given_.device && !cards_.empty();
  if (step == Step::outputs) return !given_.signal.channels;
  if (step == Step::rate) return rates_hz_.size() > 1;
  return true;
}

void CalibrationCabling::press(Press press) {
  notice_.clear();
  if (press == Press::back) return go_back();
  if (press == Press::accept) {
    const Step asked = step_;
    try {
      go_on();
    } catch (const Error& error) {
      step_ = asked;
      notice_ = error.what();
    }
  } else if (step_ == Step::card) {
    card_ = moved(card_, cards_.size() + 1, press);
  } else if (step_ == Step::rate) {
    rate_ = moved(rate_, rates_hz_.size(), press);
  } else if (step_ == Step::outputs) {
    socket_ = moved(socket_, sockets_.size(), press);
    const int change = (press == Press::right || press == Press::more ? 1 : 0) -
                       (press == Press::left || press == Press::less ? 1 : 0);
    const int lowest = cabled[socket_] == Signal::z ? 0 : 1;
    sockets_[socket_] = std::clamp(sockets_[socket_] + change, lowest, output_count());
  }
}

void CalibrationCabling::go_on() {
  while (step_ != Step::done) {
    if (step_ == Step::card) take_card();
    if (step_ == Step::outputs) take_outputs();
    if (step_ == Step::rate) output_.rate_hz = outlet_.rate_hz = rates_hz_[rate_];
    step_ = static_cast<Step>(static_cast<int>(step_) + 1);
    if (asks(step_)) return;
  }
}

void CalibrationCabling::go_back() noexcept {
  for (int i = static_cast<int>(step_) - 1; i >= 0; --i) {
    if (!asks(static_cast<Step>(i))) continue;
    step_ = static_cast<Step>(i);
    return;
  }
}

int CalibrationCabling::output_count() const noexcept {
  if (outlet_.card) return std::min(outlet_.card->outputs, max_channels);
  return std::max(virtual_outputs, output_.routing.channels());
}

void CalibrationCabling::take_card() {
  outlet_.card = card_ < cards_.size() ? std::optional(cards_[card_]) : std::nullopt;
  if (outlet_.card) outlet_.card->check_usable();
  if (output_count() < 2) {
    throw Error(fmt::format("\"{}\" has only one output", outlet_.name()),
                "choose a card with two or more");
  }
  const bool is_saved = saved_.device ? index_of(cards_, *saved_.device) == card_ : !outlet_.card;
  const PlayPlan plan = plan_play({.signal = given_.signal, .buffer_frames = given_.buffer_frames},
                                  is_saved ? saved_ : SavedSetup{});
  outlet_.rate_hz = plan.rate_hz.value_or(0);
  outlet_.buffer_frames = plan.buffer_frames;
  output_.profile = plan.profile;
  output_.routing = plan.routing.value_or(Routing{});
  if (asks(Step::outputs) && output_.routing.channels() > output_count()) {
    output_.routing = default_routing(output_count());
  }
  for (std::size_t i = 0; i < cabled.size(); ++i)
    sockets_[i] = socket_of(output_.routing, cabled[i]);
}

void CalibrationCabling::take_outputs() {
  const auto [x, y, z] = sockets_;
  if (x == 0 || y == 0) throw UsageError("the patterns need both x and y", "give each an output");
  if (x == y || x == z || y == z) {
    throw UsageError("two signals share an output", "give each its own");
  }
  if (asks(Step::outputs)) output_.routing = rerouted(output_.routing, sockets_);
  const int channels = output_.routing.channels();
  if (channels > output_count()) {
    throw Error(fmt::format("\"{}\" has {} outputs and the routing needs {}", outlet_.name(),
                            output_count(), channels),
                "choose others with --channels, or another card");
  }

  const std::optional<int> wanted_hz = given_.signal.rate_hz;
  rates_hz_ = outlet_.card ? rates_of_(*outlet_.card, channels)
              : wanted_hz  ? std::vector{*wanted_hz}
                           : std::vector{44100, 48000, 96000, 192000};
  if (wanted_hz) std::erase_if(rates_hz_, [&](int rate_hz) { return rate_hz != *wanted_hz; });
  if (rates_hz_.empty()) {
    throw Error(
        fmt::format("\"{}\" does not run at {} Hz", outlet_.name(),
                    wanted_hz ? std::to_string(*wanted_hz) : "any rate from 44100 to 192000"),
        wanted_hz ? "leave out --rate to see its rates"
                  : "check its settings, and that no other program has it");
  }
  std::ranges::reverse(rates_hz_);
  const auto usual = std::ranges::find(rates_hz_, outlet_.rate_hz);
  rate_ = usual == rates_hz_.end() ? 0 : static_cast<std::size_t>(usual - rates_hz_.begin());
}

std::optional<std::string> CalibrationCabling::lasting_name() const {
  if (!outlet_.card) return std::nullopt;
  const SoundCard& card = *outlet_.card;
  for (const std::string& name : {stable_name(card.name), stable_name(card.full_name())}) {
    if (index_of(cards_, name) == card_) return name;
  }
  return card.full_name();  // it has a twin
}

CalibrationPage CalibrationCabling::page() const {
  CalibrationPage page{.keys = {{"up down", "choose"}}, .notice = notice_};
  if (step_ == Step::card) {
    page.title = "Sound card";
    page.paragraphs = {"Which card is cabled to the scope?"};
    for (const SoundCard& card : cards_) {
      page.choices.push_back(
          card.full_name() + ", " +
          (card.fault.empty() ? fmt::format("{} outputs", card.outputs) : card.fault));
    }
    page.choices.emplace_back("None: practise on the virtual scope");
    page.chosen = card_;
  } else if (step_ == Step::outputs) {
    page.title = "Outputs of " + outlet_.name();
    page.paragraphs = {
        "Which output goes to each of the scope's inputs? Z sets the brightness. It "
        "is often at the back, and many scopes have none."};
    for (std::size_t i = 0; i < sockets_.size(); ++i) {
      page.choices.push_back(fmt::format(
          "{}: {}", "XYZ"[i], sockets_[i] > 0 ? fmt::format("output {}", sockets_[i]) : "none"));
    }
    page.chosen = socket_;
    page.keys.push_back({"left right", "change its output"});
  } else if (step_ == Step::rate) {
    page.title = "Sample rate";
    page.paragraphs = {"The higher the rate, the finer the picture."};
    for (const int rate_hz : rates_hz_) page.choices.push_back(fmt::format("{} Hz", rate_hz));
    page.chosen = rate_;
  } else {
    page.title = "Before the signal starts";
    page.keys.clear();
    page.paragraphs = {fmt::format("Test patterns will play on {}: {} at {} Hz.", outlet_.name(),
                                   to_string(output_.routing), outlet_.rate_hz)};
    if (!outlet_.card) return page;
    page.paragraphs.insert(page.paragraphs.end(),
                           {"1. Unplug any loudspeakers and headphones from this card.",
                            "2. Set the scope to XY, both inputs to DC, and its intensity low.",
                            "3. Check that its inputs take the card's full scale, which may be 10 "
                            "V either way. If they "
                            "do not, quit, and give --scope a profile that has its volts."});
  }
  return page;
}

}  // namespace animac
