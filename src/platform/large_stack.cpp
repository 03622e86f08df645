#include "platform/large_stack.hpp"

#include <future>

#include "platform/event_loop.hpp"

namespace animac {

void run_with_large_stack(const std::function<void()>& work) {
  using Task = std::packaged_task<void()>;
  Task task(work);
  const uv_thread_options_t options{UV_THREAD_HAS_STACK_SIZE, std::size_t{8} << 20U};
  uv_thread_t thread{};
  check_uv(uv_thread_create_ex(
      &thread, &options, [](void* given) { (*static_cast<Task*>(given))(); }, &task));
  uv_thread_join(&thread);
  task.get_future().get();
}

}  // namespace animac
