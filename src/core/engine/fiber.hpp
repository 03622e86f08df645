#pragma once

#include <functional>
#include <memory>

namespace animac {

// A function with a stack of its own, which can stop at any depth and go on later, on any thread.
class Fiber {
 public:
  // RealtimeSanitizer counts a thread's nonblocking calls, and knows nothing of other stacks. Under
  // it a fiber must not be suspended beneath one.
  static constexpr bool suspends_anywhere =
#if defined(__has_feature)
#if __has_feature(realtime_sanitizer)
      false &&
#endif
#endif
      true;

  // `body` never returns. Its stack is freed without being unwound, so it must own nothing.
  explicit Fiber(std::function<void()> body);
  ~Fiber();

  // Runs it until it calls `suspend`, with this thread's floating-point modes.
  void resume() noexcept;
  void suspend() noexcept;

 private:
  struct Context;
  std::unique_ptr<Context> context_;
};

}  // namespace animac
