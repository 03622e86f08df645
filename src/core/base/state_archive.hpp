#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <type_traits>

namespace animac {

// Names one list of numbers in a saved state.
struct StateKey {
  enum class Owner : std::uint8_t { none, parameter, control };

  const char* group;  // a literal
  Owner owner;
  std::uint8_t scene;  // 0 unless it belongs to one
  std::uint32_t index;
};

// Visits an object's state, to save it or to restore it. A class lists its fields once, in a
// function named `archive`, so that the two directions cannot drift apart.
//
// The order of a list's fields is a stored format: only ever add to its end.
class StateArchive {
 public:
  virtual ~StateArchive() = default;

  // False while saving, when whatever is still as it was constructed may be passed over.
  bool visits_all() const noexcept { return mode_ != Mode::save; }
  bool measures() const noexcept { return mode_ == Mode::measure; }
  bool restores() const noexcept { return mode_ == Mode::restore; }

  // Each starts a list. False if there is none to restore, and then its fields are not visited.
  bool open(const char* group, int scene = 0) {
    return open_list({group, StateKey::Owner::none, static_cast<std::uint8_t>(scene), 0});
  }
  bool open_parameter(const char* group, std::uint32_t id, int scene = 0) {
    return open_list({group, StateKey::Owner::parameter, static_cast<std::uint8_t>(scene), id});
  }
  bool open_control(const char* group, std::size_t index) {
    return open_list({group, StateKey::Owner::control, 0, static_cast<std::uint32_t>(index)});
  }

  // Floating-point numbers, flags and three-dimensional vectors.
  template <class... Fields>
  void operator()(Fields&... fields) {
    (field(fields), ...);
  }

  // An integer or an enumerator. Stored state may be damaged, so it is held within these limits.
  template <class T>
  void bounded(T& field, std::type_identity_t<T> low, std::type_identity_t<T> high) {
    const auto real = [](T value) { return static_cast<double>(static_cast<std::int64_t>(value)); };
    if (const auto restored = number(real(field)))
      field =
          static_cast<T>(static_cast<std::int64_t>(std::clamp(*restored, real(low), real(high))));
  }

  // Whether the fields that follow were saved for this many items.
  bool has_count(std::size_t count) {
    const auto wanted = static_cast<double>(count);
    return number(wanted).value_or(wanted) == wanted;
  }

  // The value, whose fields then follow, or null if there is none.
  template <class T>
  T* optional(std::optional<T>& field) {
    bool present = field.has_value();
    this->field(present);
    if (present != field.has_value()) field = present ? std::optional(T{}) : std::nullopt;
    return field ? &*field : nullptr;
  }

 protected:
  enum class Mode { save, measure, restore };

  explicit StateArchive(Mode mode) noexcept : mode_(mode) {}

 private:
  virtual bool open_list(const StateKey& key) = 0;
  // Takes the field's value, and gives what is to replace it, if anything.
  virtual std::optional<double> number(double value) = 0;

  template <class T>
  void field(T& value) {
    if constexpr (requires { value.z; }) {
      (*this)(value.x, value.y, value.z);
    } else if (const auto restored = number(value)) {
      static_assert(std::is_floating_point_v<T> || std::is_same_v<T, bool>, "use `bounded`");
      value = static_cast<T>(*restored);
    }
  }

  Mode mode_;
};

}  // namespace animac
