#pragma once

#include "core/base/bounded_vector.hpp"
#include "core/base/state_archive.hpp"
#include "core/engine/program.hpp"
#include "core/engine/state.hpp"

namespace animac {

// State as the audio thread saves it: by index, into memory that was allocated beforehand.
class StateRecord final : public StateArchive {
 public:
  struct Size {
    std::size_t lists = 0;
    std::size_t numbers = 0;
  };

  explicit StateRecord(Size size)
      : StateArchive(Mode::save), lists_(size.lists), numbers_(size.numbers) {}

  void clear() noexcept;

  // [control] Adds its lists under their names in `program`. Throws Error if they did not all fit.
  void name_into(ProcessorState::Lists& named, const Program& program) const;

 private:
  struct List {
    StateKey key;
    std::size_t first;
  };

  bool open_list(const StateKey& key) noexcept override;
  std::optional<double> number(double value) noexcept override;

  BoundedVector<List> lists_;
  BoundedVector<double> numbers_;
  bool overflowed_ = false;
};

// Finds the room that a record may come to need.
class StateSizer final : public StateArchive {
 public:
  StateSizer() noexcept : StateArchive(Mode::measure) {}

  StateRecord::Size size() const noexcept;

 private:
  bool open_list(const StateKey& key) noexcept override;
  std::optional<double> number(double value) noexcept override;

  StateRecord::Size size_;
};

// Restores named lists, off the audio thread. A number that is missing or absurd changes nothing.
class StateReader final : public StateArchive {
 public:
  // Both outlive it.
  StateReader(const ProcessorState::Lists& lists, const Program& program) noexcept
      : StateArchive(Mode::restore), lists_(lists), program_(program) {}

 private:
  bool open_list(const StateKey& key) override;
  std::optional<double> number(double value) noexcept override;

  const ProcessorState::Lists& lists_;
  const Program& program_;
  std::span<const double> left_;
};

}  // namespace animac
