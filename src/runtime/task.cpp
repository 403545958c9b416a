#include "runtime/task.hpp"

#include <new>
#include <stdexcept>

namespace latentrec {
namespace {

// std::rethrow_exception throws a wrapper around the original, which a host outside C++ does not know how to
// free.
[[noreturn]] void throwCopyOf(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::bad_alloc&) {
    throw std::bad_alloc();
  } catch (const std::length_error&) {
    throw std::bad_alloc();
  } catch (const std::range_error& original) {
    throw std::range_error(original);
  } catch (const std::logic_error& original) {
    throw std::logic_error(original);
  }
}

}  // namespace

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
  if (promise.error) throwCopyOf(promise.error);
  return handle_.done();
}

Task inRanges(size_t count, size_t step, Callback<void(size_t, size_t)> visit) {
  for (size_t begin = 0; begin < count; begin += step) {
    if (begin > 0) co_await Pause{};
    visit(begin, std::min(begin + step, count));
  }
}

}  // namespace latentrec
