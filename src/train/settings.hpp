#pragma once

#include <string>
#include <vector>

namespace latentrec {

// One value for each kind of parameter.
struct Rates {
  float users;
  float items;
  float biases;
};

// The options of one training, already checked. A default is recorded when it is used, so afterwards these
// are all that it takes to train the same model again.
class Settings {
 public:
  struct Setting {
    std::string name;
    double number;
    // Empty for a number.
    std::string choice;
  };

  std::vector<Setting> all;

  bool has(const std::string& name) const { return find(name) != nullptr; }
  bool is(const char* name, const char* choice) const;

  // `fallback` is rounded to three digits, so that it reads well.
  float number(const std::string& name, double fallback);
  int integer(const char* name, double fallback);
  double exact(const char* name, double fallback) const;

  // The numbers "name.users", "name.items" and "name.biases".
  Rates rates(const char* name, double users, double items, double biases);
  bool hasRates(const char* name) const;

 private:
  const Setting* find(const std::string& name) const;
};

}  // namespace latentrec
