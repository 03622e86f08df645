#include "core/engine/fiber.hpp"

#include <boost/assert.hpp>  // which the stack's header for Windows forgets
#include <boost/context/detail/fcontext.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cfenv>
#include <cstring>
#include <utility>

#if defined(__has_feature)
#define ANIMAC_HAS_FEATURE(name) __has_feature(name)
#else
#define ANIMAC_HAS_FEATURE(name) 0
#endif
#if ANIMAC_HAS_FEATURE(address_sanitizer) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define ANIMAC_IF_ASAN(...) __VA_ARGS__
#else
#define ANIMAC_IF_ASAN(...)
#endif
#if ANIMAC_HAS_FEATURE(thread_sanitizer) || defined(__SANITIZE_THREAD__)
#include <sanitizer/tsan_interface.h>
#define ANIMAC_IF_TSAN(...) __VA_ARGS__
#else
#define ANIMAC_IF_TSAN(...)
#endif

namespace animac {

// Boost's own class ends a fiber by throwing through it, which noexcept code does not allow.
namespace fcontext = boost::context::detail;

struct Fiber::Context {
  static constexpr std::size_t stack_bytes = std::size_t{512} * 1024;  // as macOS gives a thread

  // The fiber, or whoever resumed it. All but `place` is for the sanitizers.
  struct Side {
    fcontext::fcontext_t place = nullptr;
    const void* bottom = nullptr;
    std::size_t size = 0;
    void* fake_stack = nullptr;
    void* tsan = nullptr;
  };

  // Returns once the other side has switched back.
  void switch_to(Side& other, [[maybe_unused]] Side& self) noexcept {
    ANIMAC_IF_ASAN(__sanitizer_start_switch_fiber(&self.fake_stack, other.bottom, other.size));
    ANIMAC_IF_TSAN(self.tsan = __tsan_get_current_fiber());
    fcontext::fcontext_t place = other.place;
    ANIMAC_IF_TSAN(__tsan_switch_to_fiber(other.tsan, 0));
    place = fcontext::jump_fcontext(place, this).fctx;
    ANIMAC_IF_ASAN(__sanitizer_finish_switch_fiber(self.fake_stack, &other.bottom, &other.size));
    other.place = place;
  }

  static void enter(fcontext::transfer_t from) noexcept {
    Context& self = *static_cast<Context*>(from.data);
    ANIMAC_IF_ASAN(__sanitizer_finish_switch_fiber(nullptr, &self.host.bottom, &self.host.size));
    self.host.place = from.fctx;
    std::fesetenv(&self.modes);
    self.body();
  }

  std::function<void()> body;
  boost::context::protected_fixedsize_stack allocator{stack_bytes};
  boost::context::stack_context stack = allocator.allocate();
  Side fiber, host;
  std::fenv_t modes{};
};

Fiber::Fiber(std::function<void()> body) : context_(std::make_unique<Context>()) {
  Context& self = *context_;
  self.body = std::move(body);
  char* const bottom = static_cast<char*>(self.stack.sp) - Context::stack_bytes;
  std::memset(bottom, 0, Context::stack_bytes);  // so that the audio thread has no page faults
  self.fiber = {fcontext::make_fcontext(self.stack.sp, Context::stack_bytes, Context::enter),
                bottom, Context::stack_bytes};
  ANIMAC_IF_TSAN(self.fiber.tsan = __tsan_create_fiber(0));
}

Fiber::~Fiber() {
  ANIMAC_IF_TSAN(__tsan_destroy_fiber(context_->fiber.tsan));
  ANIMAC_IF_ASAN(__asan_unpoison_memory_region(
      static_cast<char*>(context_->stack.sp) - Context::stack_bytes, Context::stack_bytes));
  context_->allocator.deallocate(context_->stack);
}

void Fiber::resume() noexcept {
  std::fegetenv(&context_->modes);
  context_->switch_to(context_->fiber, context_->host);
}

void Fiber::suspend() noexcept {
  context_->switch_to(context_->host, context_->fiber);
  std::fesetenv(&context_->modes);
}

}  // namespace animac
