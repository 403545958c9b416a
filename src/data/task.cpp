#include "data/task.hpp"

namespace latentrec {

void Task::promise_type::unhandled_exception() noexcept { error = std::current_exception(); }

Task::~Task() {
  if (handle_) handle_.destroy();
}

bool Task::step() {
  if (!handle_) return true;
  promise_type& promise = handle_.promise();
  while (!handle_.done()) {
    if (promise.awaited != nullptr && !promise.awaited->step()) return false;
    promise.awaited = nullptr;
    handle_.resume();
    if (promise.awaited == nullptr) break;
  }
  if (promise.error) std::rethrow_exception(promise.error);
  return handle_.done();
}

}  // namespace latentrec
