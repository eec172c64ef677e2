#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace iboss {

// A cell that a pass rejects. Python formats the message, because it has the column names.
struct InvalidCellError {
  std::int64_t row;
  int column;  // for a role, the covariate count + int(role)
  double value;
};

// A signal handler raised an exception, which is already set in Python.
struct Interrupted {};

inline void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

inline void require_size(const char* name, std::int64_t actual, std::int64_t expected) {
  if (actual == expected) return;
  throw std::invalid_argument(std::string(name) + " must have size " + std::to_string(expected) +
                              "; got " + std::to_string(actual));
}

}  // namespace iboss
