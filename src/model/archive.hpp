#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "data/row_store.hpp"
#include "linalg/dense_matrix.hpp"

namespace latentrec {

// One named array of a saved model, in little-endian bytes.
struct Array {
  std::string name;
  // "int8", "uint8", "uint16", "int32", "float32" or "float64".
  std::string type;
  // Values per row of a matrix; 1 for anything else.
  int columns = 1;
  std::vector<uint8_t> bytes;

  bool operator==(const Array&) const = default;
};

struct SaveOptions {
  // Without this, nothing that belongs to one user is kept.
  bool withUsers = true;
  // For each value of the large matrices: 32, 8 or 4.
  int bits = 32;
};

// Moves each part of a model to or from its arrays, so that a list of parts is written once for both. Saving
// changes nothing that it is given. Loading throws for a part of the wrong shape or with a value that is not
// finite. docs/file-format.md describes the encodings.
class Archive {
 public:
  // For saving, and for loading.
  explicit Archive(SaveOptions options) : options_(options) {}
  explicit Archive(std::vector<Array> arrays) : arrays_(std::move(arrays)), isLoading_(true) {}

#ifdef LATENTREC_SERVE
  // As a constant, this lets the compiler drop the code that saves.
  static constexpr bool isLoading() { return true; }
#else
  bool isLoading() const { return isLoading_; }
#endif
  bool withUsers() const { return options_.withUsers; }

  // What was saved, or what has not been loaded.
  std::vector<Array> takeArrays() { return std::move(arrays_); }

  // While one of these lives, `name` and a dot stand in front of every name.
  class Group {
   public:
    Group(Archive& archive, const std::string& name);
    Group(const Group&) = delete;
    Group& operator=(const Group&) = delete;
    ~Group() { archive_.prefix_.resize(length_); }

   private:
    Archive& archive_;
    size_t length_;
  };

  // Whether there is any array to load in that group.
  bool hasGroup(const char* name) const;

  // In loading, throws an error that names `part` unless `holds`.
  void require(bool holds, const char* part) const;

  // A number, a flag, or an enum that has a `last`.
  template <class Value>
  void number(const char* name, Value& value) {
    constexpr bool kIsChoice = std::is_enum_v<Value> || std::is_same_v<Value, bool>;
    double most = kIsChoice ? 1 : std::is_integral_v<Value> ? 1e9 : 1e38;
    if constexpr (std::is_enum_v<Value>) most = static_cast<double>(Value::last);
    const double result = numberIn(name, static_cast<double>(value), kIsChoice ? 0 : -most, most);
    if (isLoading()) value = static_cast<Value>(result);
  }

  static constexpr int kAnySize = -1;

  // `size` is how many values there must be. Integers must be from zero to `most`.
  void floats(const char* name, Vector& values, int size = kAnySize);
  void integers(const char* name, std::vector<int>& values, int size = kAnySize, int most = 1 << 30);

  // Values that are not negative, whose logarithms may be quantized.
  void magnitudes(const char* name, Vector& values, int size);

  // The matrix must have that many rows, and either that width or none. A large one may be quantized.
  void matrix(const char* name, DenseMatrix& matrix, int rows, int width);
  void largeMatrix(const char* name, DenseMatrix& matrix, int rows, int width);

  // Ratings and times may be absent, and weights must be above zero.
  void sparse(const char* name, CsrMatrix& matrix, int rows, int columns, bool mayRepeat = false);

  // Saves `rowAt` for each row, or returns what was saved.
  std::shared_ptr<CsrMatrix> rows(const char* name, int rows, int columns, bool mayRepeat,
                                  Callback<Row(int)> rowAt);
  void store(const char* name, RowStore& store, int rows, int columns);

  // The entries alone, whose indices `sparse` then checks.
  void entries(Entries& entries);

 private:
  double numberIn(const char* name, double value, double least, double most);
  void anyMatrix(const char* name, DenseMatrix& matrix, int rows, int width, int bits);

  template <class Element>
  int list(const std::string& name, std::vector<Element>& values, int columns = 1);
  void put(const std::string& name, const char* type, int columns, const void* data, size_t count,
           size_t size, size_t zeros);
  Array take(const std::string& name, const char* type, size_t size);
  Array* find(const std::string& name);
  bool hasType(const std::string& name, const char* type);

  std::vector<Array> arrays_;
  [[maybe_unused]] bool isLoading_ = false;
  SaveOptions options_;
  std::string prefix_;
};

}  // namespace latentrec
