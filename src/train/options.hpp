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

// A number, or a choice if that is not empty.
struct Option {
  std::string name;
  double number = 0;
  std::string choice;
};

// The options of one training, which the wrapper has checked. Each algorithm resolves them once, into a
// struct of its own.
class Options {
 public:
  explicit Options(std::vector<Option> given = {}) : given_(std::move(given)) {}

  // These tell only what the caller gave. A number for users, items and biases is given as "name.users" and
  // so on.
  bool isGiven(const std::string& name) const { return find(name) != nullptr; }
  bool areRatesGiven(const std::string& name) const;
  double givenOr(const std::string& name, double otherwise) const;
  bool is(const char* name, const char* choice) const;

  // These give what the caller gave, or else the default, which they round to three digits and record.
  // Given a `unit`, the digits are those of that, for a value whose own size says nothing of how exact it
  // must be.
  float resolve(const std::string& name, double byDefault, double unit = 0);
  int resolveInteger(const char* name, double byDefault);
  Rates resolveRates(const std::string& name, double users, double items, double biases);

  // What was given and the defaults that were used: all that it takes to train the same model again.
  std::vector<Option> resolved() const;

  // Whether each number that was given and resolved is just what its default would have been.
  bool areAllDefaults() const { return areAllDefaults_; }

 private:
  const Option* find(const std::string& name) const;

  std::vector<Option> given_;
  std::vector<Option> defaults_;
  bool areAllDefaults_ = true;
};

}  // namespace latentrec
