#include "app/harness/fit_harness.hpp"

#include <fmt/format.h>

#include <atomic>
#include <deque>
#include <thread>
#include <utility>

#include "app/files/load_program.hpp"
#include "app/harness/harness_fitter.hpp"
#include "app/playback/controller_maps.hpp"
#include "core/base/message_format.hpp"
#include "core/base/queue.hpp"
#include "core/control/midi_decoder.hpp"
#include "devices/midi/hub.hpp"
#include "media/output_file.hpp"
#include "platform/message_queue.hpp"
#include "platform/stop_signals.hpp"

namespace animac {
namespace {

std::vector<FitMove> moves_for(const FitRequest& request, const ParamTable& params) {
  std::vector<FitMove> moves =
      request.joints.empty() ? default_fit_moves(params) : std::vector<FitMove>();
  for (const std::string& joint : request.joints) moves.push_back(parse_fit_move(joint, params));
  if (moves.empty())
    throw UsageError("this rig has none of the dancer's joints", "name its own with --joint");
  return moves;
}

}  // namespace

void fit_harness(const FitRequest& request, const std::function<void(const std::string&)>& say) {
  using namespace std::chrono_literals;
  const Program program = load_program({request.rig}).program;
  std::vector<FitMove> moves = moves_for(request, program.rig.params());
  OutputFile file(request.output, unless_overwriting(Replace::nothing, request.overwrite));

  std::deque<Queue<MidiMessage>> queues;
  for (int slot = 0; slot < MidiHub::slots; ++slot) queues.emplace_back(4096);
  MessageQueue messages;
  std::atomic<bool> has_gone{false};
  catch_stop_signals();
  const MidiHub hub(
      {.wanted = [&](const MidiPort& port) { return is_port_wanted(port, request.midi); },
       .on_disconnect =
           [&](const std::string& name) {
             messages.warn(name + " has gone; plug it in again to go on");
             has_gone = true;
           },
       .receive = [&](int slot, MidiMessage message,
                      double /*ahead_s*/) { return queues[slot].push(message); },
       .serial = request.serial,
       .on_error = [&](const std::string& trouble) { messages.warn(trouble); }});

  HarnessFitter fit(std::move(moves), say);
  MidiDecoder decoder;
  bool is_heard = false;
  for (const auto start = std::chrono::steady_clock::now(); !fit.is_done() && !stop_requested();
       std::this_thread::sleep_for(20ms)) {
    const double time_s =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    const bool is_lost =
        has_gone.exchange(false);  // read first, since its last values may be queued
    for (Queue<MidiMessage>& queue : queues) {
      for (MidiMessage message; queue.pop({&message, 1}) == 1;) {
        for (const ControlInput& input : decoder.decode(message, time_s)) {
          if (input.source == Source::cc_pair)
            fit.receive({input.channel, input.number}, input.position, time_s);
        }
      }
    }
    if (is_lost) fit.on_link_lost();
    if (time_s > 5 && !std::exchange(is_heard, true) && hub.received() == 0)
      messages.warn("no sensor has been heard yet; check --serial or --midi, and the wiring");
    while (const auto item = messages.take()) say(item->text);
    fit.service(time_s);
  }
  if (fit.found() == 0)
    throw Error("no joint was found, so nothing is written",
                "calibrate the harness, and try again");
  file.write(fit.map_text(program));
  file.commit();
  say(fmt::format("Wrote {} to {}. Give that to play with --map.", counted(fit.found(), "joint"),
                  request.output));
}

}  // namespace animac
