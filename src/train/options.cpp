#include "train/options.hpp"

#include <cmath>

namespace latentrec {
namespace {

double toThreeDigits(double value, double unit) {
  const double digits = unit != 0 ? 2 - std::floor(std::log10(std::abs(unit))) : 0;
  const double power = std::pow(10.0, std::abs(digits));
  return digits > 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

}  // namespace

const Option* Options::find(const std::string& name) const {
  for (const Option& option : given_) {
    if (option.name == name) return &option;
  }
  return nullptr;
}

bool Options::areRatesGiven(const std::string& name) const {
  return isGiven(name + ".users") || isGiven(name + ".items") || isGiven(name + ".biases");
}

double Options::givenOr(const std::string& name, double otherwise) const {
  return isGiven(name) ? find(name)->number : otherwise;
}

bool Options::is(const char* name, const char* choice) const {
  return isGiven(name) && find(name)->choice == choice;
}

float Options::resolve(const std::string& name, double byDefault, double unit) {
  const double rounded = toThreeDigits(byDefault, unit != 0 ? unit : byDefault);
  const double value = givenOr(name, rounded);
  if (!isGiven(name)) defaults_.push_back({name, rounded});
  areAllDefaults_ = areAllDefaults_ && value == rounded;
  return static_cast<float>(value);
}

int Options::resolveInteger(const char* name, double byDefault) {
  return static_cast<int>(resolve(name, std::round(byDefault)));
}

Rates Options::resolveRates(const std::string& name, double users, double items, double biases) {
  return {resolve(name + ".users", users), resolve(name + ".items", items),
          resolve(name + ".biases", biases)};
}

std::vector<Option> Options::resolved() const {
  std::vector<Option> all = given_;
  all.insert(all.end(), defaults_.begin(), defaults_.end());
  return all;
}

}  // namespace latentrec
