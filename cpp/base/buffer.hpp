#pragma once

#include <cstddef>
#include <memory>
#include <new>

namespace iboss {

constexpr std::size_t cache_line_bytes = 64;

template <class Integer>
constexpr Integer round_up(Integer value, int multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

// Aligned, uninitialized workspace. A copy is empty, so copying its owner for another thread
// allocates nothing.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(const Buffer&) {}
  Buffer(Buffer&&) = default;
  Buffer& operator=(Buffer&&) = default;

  // Growing discards the contents.
  T* reserve(std::size_t size) {
    if (!data_ || size > size_) {
      data_.reset(
          static_cast<T*>(::operator new(size * sizeof(T), std::align_val_t{cache_line_bytes})));
      size_ = size;
    }
    return data_.get();
  }
  T* data() const { return data_.get(); }

 private:
  struct AlignedDeleter {
    void operator()(T* data) const { ::operator delete(data, std::align_val_t{cache_line_bytes}); }
  };
  std::unique_ptr<T, AlignedDeleter> data_;
  std::size_t size_ = 0;
};

}  // namespace iboss
