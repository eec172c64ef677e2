// Serializes scan states for transfer between processes that run the same build. It is not a
// storage format. A serializable type lists its members in `serialize(Archive&)`.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "base/errors.hpp"

namespace iboss {

class Archive {
 public:
  Archive() = default;
  explicit Archive(std::string bytes) : bytes_(std::move(bytes)), is_reading_(true) {}

  template <class... Members>
  void operator()(Members&... members) {
    (transfer_value(members), ...);
  }
  const std::string& bytes() const { return bytes_; }

 private:
  template <class T>
  void transfer_value(T& value) {
    if constexpr (requires { value.serialize(*this); }) {
      value.serialize(*this);
    } else if constexpr (requires { typename T::Scalar; }) {  // an Eigen matrix
      auto row_count = value.rows(), column_count = value.cols();
      (*this)(row_count, column_count);
      value.resize(row_count, column_count);
      copy_bytes(value.data(), value.size() * sizeof(typename T::Scalar));
    } else {
      static_assert(std::is_trivially_copyable_v<T>);
      copy_bytes(&value, sizeof value);
    }
  }

  template <class T>
  void transfer_value(std::vector<T>& values) {
    auto size = values.size();
    transfer_value(size);
    values.resize(size);
    if constexpr (std::is_trivially_copyable_v<T> && !requires { values[0].serialize(*this); }) {
      copy_bytes(values.data(), size * sizeof(T));
    } else {
      for (T& value : values) transfer_value(value);
    }
  }

  template <class T>
  void transfer_value(std::optional<T>& value) {
    bool is_present = value.has_value();
    transfer_value(is_present);
    if (is_present) transfer_value(is_reading_ ? value.emplace() : *value);
  }

  void copy_bytes(void* data, std::size_t size) {
    if (size == 0) return;
    if (is_reading_) {
      require(size <= bytes_.size() - position_, "the pickled scan is truncated");
      std::memcpy(data, bytes_.data() + position_, size);
      position_ += size;
    } else {
      bytes_.append(static_cast<const char*>(data), size);
    }
  }

  std::string bytes_;
  std::size_t position_ = 0;
  bool is_reading_ = false;
};

}  // namespace iboss
