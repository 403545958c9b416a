#pragma once

#include <algorithm>
#include <coroutine>
#include <cstddef>
#include <exception>
#include <utility>

#include "runtime/callback.hpp"

namespace latentrec {

// A long computation, written as a coroutine and run a bounded piece at a time by whoever owns it.
// Inside one, `co_await Pause{}` ends the piece and `co_await otherTask` runs that task to its end.
// Destroying a task abandons it and frees its locals.
class [[nodiscard]] Task {
 public:
  struct promise_type {
    Task* awaited = nullptr;
    std::exception_ptr error;

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() noexcept;
  };
  using Handle = std::coroutine_handle<promise_type>;

  Task() = default;
  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task();

  // Runs to the next pause and returns whether the task is done. Once it has thrown, it always throws.
  bool step();

  void finish() {
    while (!step()) {
    }
  }

  bool await_ready() const noexcept { return false; }
  void await_suspend(Handle parent) noexcept { parent.promise().awaited = this; }
  void await_resume() const noexcept {}

 private:
  explicit Task(Handle handle) : handle_(handle) {}
  Handle handle_;
};

using Pause = std::suspend_always;

// How many entries a plain scalar loop covers between pauses.
constexpr size_t kEntriesPerPause = size_t{1} << 16;

// Calls `visit(begin, end)` on consecutive ranges of `step` that cover [0, count), in order, with pauses
// between.
Task inRanges(size_t count, size_t step, Callback<void(size_t begin, size_t end)> visit);

inline Task inRanges(size_t count, Callback<void(size_t, size_t)> visit) {
  return inRanges(count, kEntriesPerPause, visit);
}

}  // namespace latentrec
