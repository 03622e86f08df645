// animac as a library: load a rig, set values, send MIDI, and take the beam's samples in blocks.
// Later versions only add to this header.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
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
};

// A figure that draws itself as a signal. Three threads may use it at once, one for each tag below,
// or one thread may do it all. What is sent takes effect in the next frame to start.
class Instrument {
 public:
  // `rig` is a file, or the name of a shipped rig. Throws std::runtime_error for a faulty file, and
  // std::invalid_argument for a faulty option. Their text is fit to show a user.
  explicit Instrument(const std::string& rig, const InstrumentOptions& options = {});

  // One that has been moved from can only be assigned to or destroyed.
  Instrument(Instrument&&) noexcept;
  Instrument& operator=(Instrument&&) noexcept;
  ~Instrument();

  // [any] These never change.
  int rate_hz() const noexcept;
  int channels() const noexcept;
  std::vector<std::string> paths() const;     // of every value, like "bone.arm.phi"
  std::vector<std::string> warnings() const;  // what was odd in the files, but no fault

  // [audio] Fills `out` with interleaved samples within ±1. It never allocates, locks or waits. If
  // the size is no multiple of `channels`, the few left over are zero.
  void process(std::span<float> out) noexcept;

  // [midi] A message of up to three bytes; any that is not wired to a value is ignored. Safe on the
  // audio thread. Returns false, and drops it, if too many are waiting for the next frame.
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
