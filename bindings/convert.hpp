#pragma once

// Binds plain C++ functions. A struct that has `kFields` crosses as a JavaScript object and a vector as an
// array, and the same table of fields generates their TypeScript types.
//
// Embind's own value objects and strings are not used as arguments, because it allocates those on the
// caller's side and does not free them when a call throws.

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace latentrec::bindings {

using emscripten::val;

template <class Pointer>
struct Field {
  const char* name;
  Pointer member;
};

// Specialized as a tuple of Field for each struct that crosses.
template <class Struct>
constexpr std::nullptr_t kFields = nullptr;

template <class Value>
concept HasFields = !std::is_null_pointer_v<std::remove_const_t<decltype(kFields<Value>)>>;
template <class Value>
concept IsVector = std::is_same_v<Value, std::vector<typename Value::value_type>>;
template <class Value>
concept IsNumbers = IsVector<Value> && std::is_arithmetic_v<typename Value::value_type>;
template <class Value>
concept IsOptional = std::is_same_v<Value, std::optional<typename Value::value_type>>;

template <class Struct, class Visit>
constexpr void eachField(Visit visit) {
  std::apply([&](auto... field) { (visit(field.name, field.member), ...); }, kFields<Struct>);
}

// Of an argument's fields, these may be left out, and are then empty.
template <class Value>
constexpr bool kMayBeAbsent = IsVector<Value> || IsOptional<Value> || HasFields<Value>;

template <class Value>
constexpr std::string typeScriptOf(bool isArgument) {
  if constexpr (HasFields<Value>) {
    std::string text = "{";
    eachField<Value>([&]<class Member, class Owner>(const char* name, Member Owner::*) {
      text = text + " " + name + (isArgument && kMayBeAbsent<Member> ? "?: " : ": ") +
             typeScriptOf<Member>(isArgument) + ";";
    });
    return text + " }";
  } else if constexpr (IsNumbers<Value>) {
    using Number = typename Value::value_type;
    if (isArgument) return "ArrayLike<number>";
    return (std::is_integral_v<Number> ? (sizeof(Number) == 1 ? "Uint8Array" : "Int32Array")
                                       : (sizeof(Number) == 4 ? "Float32Array" : "Float64Array"));
  } else if constexpr (IsVector<Value> || IsOptional<Value>) {
    return typeScriptOf<typename Value::value_type>(isArgument) + (IsVector<Value> ? "[]" : "");
  } else {
    return std::is_same_v<Value, bool> ? "boolean" : std::is_arithmetic_v<Value> ? "number" : "string";
  }
}

[[gnu::noinline]] inline val fieldOf(const val& object, const char* name) {
  return object[val::u8string(name)];
}

[[gnu::noinline]] inline void setField(val& object, const char* name, const val& value) {
  object.set(val::u8string(name), value);
}

// Vectors are appended to.
template <class Value>
[[gnu::noinline]] void read(const val& from, Value& to) {
  if (kMayBeAbsent<Value> && from.isUndefined()) return;
  if constexpr (HasFields<Value>) {
    eachField<Value>([&](const char* name, auto member) { read(fieldOf(from, name), to.*member); });
  } else if constexpr (IsNumbers<Value>) {
    const auto count = from["length"].as<size_t>();
    to.resize(to.size() + count);
    val(emscripten::typed_memory_view(count, to.data() + to.size() - count)).call<void>("set", from);
  } else if constexpr (IsVector<Value>) {
    for (size_t at = 0, count = from["length"].as<size_t>(); at < count; ++at)
      read(from[at], to.emplace_back());
  } else if constexpr (IsOptional<Value>) {
    read(from, to.emplace());
  } else {
    to = from.as<Value>();
  }
}

// Numbers are copied, because a view goes stale when memory grows. Each element of a list is freed once
// written.
template <class Value>
[[gnu::noinline]] val write(Value& value) {
  if constexpr (HasFields<Value>) {
    val object = val::object();
    eachField<Value>([&](const char* name, auto member) { setField(object, name, write(value.*member)); });
    return object;
  } else if constexpr (IsNumbers<Value>) {
    return val(emscripten::typed_memory_view(value.size(), value.data())).call<val>("slice");
  } else if constexpr (IsVector<Value>) {
    val list = val::array();
    for (auto& element : value) {
      auto taken = std::move(element);
      list.call<void>("push", write(taken));
    }
    return list;
  } else {
    return val(value);
  }
}

// A JavaScript value that stands for a `Value`.
template <class Value, bool kIsArgument>
struct Js : val {
  explicit Js(const val& value) : val(value) {}
};

template <class Value>
using Argument = Js<Value, true>;

template <class Value, bool kIsArgument>
void registerType(const Js<Value, kIsArgument>* /*type*/) {
  static constexpr auto kName = [] {
    std::array<char, typeScriptOf<Value>(kIsArgument).size() + 1> name{};
    std::ranges::copy(typeScriptOf<Value>(kIsArgument), name.begin());
    return name;
  }();
  static bool isRegistered = false;
  if (!std::exchange(isRegistered, true)) emscripten::register_type<Js<Value, kIsArgument>>(kName.data());
}
inline void registerType(const void* /*type*/) {}

template <class Value>
constexpr bool kIsConverted = HasFields<std::decay_t<Value>> || IsVector<std::decay_t<Value>>;

// What Embind sees in the place of `Value`.
template <class Value, bool kIsArgument>
using Crossing = std::conditional_t<kIsConverted<Value>, Js<std::decay_t<Value>, kIsArgument>, Value>;

template <class Parameter>
decltype(auto) fromJs(const std::decay_t<Crossing<Parameter, true>>& given) {
  if constexpr (kIsConverted<Parameter>) {
    std::decay_t<Parameter> value{};
    read(given, value);
    return value;
  } else {
    return const_cast<std::decay_t<Parameter>&>(given);
  }
}

template <auto kFunction, class Result, class... Parameters>
void bindAs(const char* signature, Result (* /*function*/)(Parameters...)) {
  registerType(static_cast<Crossing<Result, false>*>(nullptr));
  (registerType(static_cast<std::decay_t<Crossing<Parameters, true>>*>(nullptr)), ...);
  const auto call = +[](Crossing<Parameters, true>... arguments) -> Crossing<Result, false> {
    if constexpr (kIsConverted<Result>) {
      Result result = kFunction(fromJs<Parameters>(arguments)...);
      return Crossing<Result, false>(write(result));
    } else {
      return kFunction(fromJs<Parameters>(arguments)...);
    }
  };
  if constexpr (requires { typename Result::element_type; }) {
    emscripten::function(signature, call, emscripten::nonnull<emscripten::ret_val>());
  } else {
    emscripten::function(signature, call);
  }
}

// `signature` is the function's name, with its parameters' names in brackets.
template <auto kFunction>
void bind(const char* signature) {
  bindAs<kFunction>(signature, kFunction);
}

}  // namespace latentrec::bindings
