#pragma once

#include "app/calibrate/page.hpp"
#include "app/calibrate/patterns.hpp"
#include "core/scope/profile.hpp"

namespace animac {

// The test patterns in their order, and what each key does to the profile.
class CalibrationSteps {
 public:
  // Z comes first, because until it is right any other pattern may be invisible.
  enum class Step { z, droop, z_droop, z_delay, way_up, centre, rest, size, done };

  CalibrationSteps(const ScopeProfile& start, bool has_z);

  // Returns false for a step back from the first.
  bool press(CalibrationKey press);

  Step step() const noexcept { return step_; }
  CalibrationPage page() const;
  TestPattern pattern() const noexcept;

  // Whether Z is connected and has not failed its test.
  bool blanks() const noexcept { return has_z_ && !z_failed_; }

  // As adjusted so far, with the gain limited so that the device never clips.
  ScopeProfile profile() const noexcept;

  // The same, but with a useless Z held at 0 V, where it will stand once it is not routed. On
  // the page for the resting track, the picture is as large as that.
  ScopeProfile playing_profile() const noexcept;

 private:
  enum class ZAnswer { ring, cross, both };

  bool applies(Step step) const noexcept;
  bool go(int direction) noexcept;
  void answer(ZAnswer seen);
  void adjust(CalibrationKey press) noexcept;
  void resize_track(float wider, float taller) noexcept;
  void scale_z(float change) noexcept;

  CalibrationPage instructions() const;

  ScopeProfile wanted_;
  ScopeProfile::Intensity first_z_;
  bool has_z_;
  bool z_failed_ = false;
  Step step_ = Step::z;
  std::size_t answer_ = 0;
  std::string message_;  // the result of the last answer
  bool fine_ = false;
};

}  // namespace animac
