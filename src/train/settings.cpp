#include "train/settings.hpp"

#include <cmath>

namespace latentrec {

const Settings::Setting* Settings::find(const std::string& name) const {
  for (const Setting& setting : all) {
    if (setting.name == name) return &setting;
  }
  return nullptr;
}

bool Settings::is(const char* name, const char* choice) const {
  return has(name) && find(name)->choice == choice;
}

double Settings::exact(const char* name, double fallback) const {
  return has(name) ? find(name)->number : fallback;
}

float Settings::number(const std::string& name, double fallback) {
  if (!has(name)) {
    const double digits = fallback != 0 ? 2 - std::floor(std::log10(std::abs(fallback))) : 0;
    const double power = std::pow(10.0, std::abs(digits));
    all.push_back(
        {name, digits > 0 ? std::round(fallback * power) / power : std::round(fallback / power) * power, {}});
  }
  return static_cast<float>(find(name)->number);
}

int Settings::integer(const char* name, double fallback) {
  return static_cast<int>(number(name, std::round(fallback)));
}

Rates Settings::rates(const char* name, double users, double items, double biases) {
  const std::string prefix = name;
  return {number(prefix + ".users", users), number(prefix + ".items", items),
          number(prefix + ".biases", biases)};
}

bool Settings::hasRates(const char* name) const {
  const std::string prefix = name;
  return has(prefix + ".users") || has(prefix + ".items") || has(prefix + ".biases");
}

}  // namespace latentrec
