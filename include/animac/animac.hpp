// animac as a library: load a rig, set values, send MIDI, and take the beam's samples in blocks.
// Later versions only add to this header.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace animac {

// Each field does what the flag beside it does for `animac render`.
struct InstrumentOptions {
  int rate_hz = 192000;                 // --rate
  std::optional<std::string> channels;  // --channels
  std::optional<std::string> scope;     // --scope
  std::vector<std::string> settings;    // --set
  std::vector<std::string> maps;        // --map
  double start_s = 0;                   // --start
  std::optional<std::string> script;    // --script
  int inputs = 0;  // audio channels that each Block brings, for followers, modulators and jacks
  bool spreads_load = false;  // evens out the cost of `process`, for the price of a `latency`
};

// A figure that draws itself as a signal. Three threads may use it at once, one for each tag below,
// or one thread may do it all. A note sounds at the next sample, and all else that is sent takes
// effect in the next frame to start.
class Instrument {
 public:
  struct Midi {
    std::uint8_t status = 0, data1 = 0, data2 = 0;
  };
  // As `set`, for the value at this index of `paths`.
  struct Set {
    std::size_t index = 0;
    double number = 0;
  };
  // A note starts or ends at its sample of the block. All else takes effect in the first frame that
  // starts at or after that.
  struct Event {
    std::size_t offset = 0;
    std::variant<Midi, Set> action;
  };

  // Where the host is, at the block's first sample.
  struct Transport {
    bool playing = false;
    double bpm = 120;
    double beats = 0;
    std::optional<double> time_s;  // the song's: while it plays, keys and oscillators go by this
  };

  // Audio is planar: a pointer for each channel, or null. Inputs may share memory with outputs.
  struct Block {
    std::span<const float* const> in;
    std::span<float* const> out;
    std::size_t samples = 0;
    std::span<const Event> events;  // in order
    const Transport* transport = nullptr;
  };

  // `rig` is a file, or the name of a shipped rig. Throws std::runtime_error for a faulty file, and
  // std::invalid_argument for a faulty option. Their text is fit to show a user.
  explicit Instrument(const std::string& rig, const InstrumentOptions& options = {});

  // One that has been moved from can only be assigned to or destroyed.
  Instrument(Instrument&&) noexcept;
  Instrument& operator=(Instrument&&) noexcept;
  ~Instrument();

  // [stopped] Goes on from the next frame at another rate, and fades in. No other call may run
  // meanwhile. Throws std::invalid_argument, and changes nothing, if the rate is out of range.
  void set_rate(int rate_hz);

  // [any] Only `set_rate` changes the first, and nothing the others.
  int rate_hz() const noexcept;
  int channels() const noexcept;
  std::vector<std::string> paths() const;     // of every value, like "bone.arm.phi"
  std::vector<std::string> warnings() const;  // problems in the files that were not errors

  // [any] How many samples late the output is: 0 without `spreads_load`, or for a very small rig,
  // and always under one frame. Only `set_rate` changes it.
  std::size_t latency() const noexcept;

  // [audio] Fills `out` with interleaved samples within ±1. It never allocates, locks or waits. If
  // the size is no multiple of `channels`, the few left over are zero.
  void process(std::span<float> out) noexcept;

  // [audio] The same, as a plug-in's host asks for it. Returns false if events were dropped, since
  // they made no sense or too many were waiting.
  bool process_block(const Block& block) noexcept;

  // [midi] A message of up to three bytes; any that is neither wired to a value nor for the voice
  // is ignored. Safe on the audio thread.
  // Returns false, and drops it, if too many are waiting for the next frame.
  bool send_midi(std::uint8_t status, std::uint8_t data1 = 0, std::uint8_t data2 = 0) noexcept;

  // [control] Puts a number, or a word like "back", in place of the rig's own, with no glide. A
  // number is wrapped or limited to what the value can be. `target` is a path, and may hold * or #.
  // Throws std::invalid_argument for a target that names nothing, an unknown word or a number that
  // is not finite. Returns false, and changes nothing, if too much is waiting for the next frame.
  bool set(std::string_view target, double number);
  bool set(std::string_view target, std::string_view word);

  // [control] Undoes `set` and the knobs: the values glide back to the rig's own. Fails as `set`.
  bool release(std::string_view target);

  // [control] A value in the frame being drawn, with all that moves it. Throws
  // std::invalid_argument unless `path` names just one.
  double get(std::string_view path);

  // [control] All that it remembers as of the frame being drawn, as text that every later version
  // reads. The rig is not part of it. Throws std::runtime_error past 200,000 numbers.
  std::string save();

  // [control] Goes on from there at the next frame, at any rate. Whatever this rig lacks is passed
  // over. Throws std::runtime_error, and changes nothing, if the text is damaged.
  void restore(std::string_view saved);

  // [any] Darkens the beam for good. Go on processing until `is_dark`, then stop the stream.
  void fade_out() noexcept;
  bool is_dark() const noexcept;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// A static library cannot tell where it was installed, so `find_package` defines ANIMAC_RIGS.
namespace detail {
bool note_rigs(const char* folder) noexcept;
#ifdef ANIMAC_RIGS
inline const bool rigs_are_noted = note_rigs(ANIMAC_RIGS);
#endif
}  // namespace detail

}  // namespace animac
