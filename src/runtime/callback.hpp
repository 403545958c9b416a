#pragma once

#include <type_traits>

namespace latentrec {

template <class Signature>
class Callback;

// A reference to something callable, like C++26's std::function_ref. It does not own the callable, so a task
// that is given a temporary lambda must be awaited in the same expression.
template <class Result, class... Arguments>
class Callback<Result(Arguments...)> {
 public:
  Callback() = default;

  template <class Callable>
  requires(!std::is_same_v<Callable, Callback>)
      // NOLINTNEXTLINE(google-explicit-constructor): it stands in for the callable.
      Callback(const Callable& callable)
      : callable_(&callable), call_([](const void* target, Arguments... arguments) -> Result {
          return (*static_cast<const Callable*>(target))(arguments...);
        }) {}

  explicit operator bool() const { return call_ != nullptr; }
  Result operator()(Arguments... arguments) const { return call_(callable_, arguments...); }

 private:
  const void* callable_ = nullptr;
  Result (*call_)(const void*, Arguments...) = nullptr;
};

}  // namespace latentrec
