#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>

namespace animac {

// A vector for the audio thread: it allocates once, on construction, and drops whatever is added
// when full. Unused capacity is never touched, and so costs nothing.
template <class T>
class BoundedVector {
 public:
  explicit BoundedVector(std::size_t capacity)
      : items_(std::make_unique_for_overwrite<T[]>(capacity + 1)), capacity_(capacity) {}

  // The new item, uninitialised. When the vector is full, this is a spare that nothing reads.
  T& append() noexcept { return items_[size_ < capacity_ ? size_++ : capacity_]; }
  // Appends as many of `count` uninitialised items as fit.
  std::span<T> append(std::size_t count) noexcept {
    count = std::min(count, room());
    return {begin() + std::exchange(size_, size_ + count), count};
  }
  void push_back(const T& item) noexcept { append() = item; }
  void pop_back() noexcept { --size_; }
  void truncate(std::size_t size) noexcept { size_ = size; }
  void clear() noexcept { size_ = 0; }

  std::size_t size() const noexcept { return size_; }
  std::size_t room() const noexcept { return capacity_ - size_; }
  bool empty() const noexcept { return size_ == 0; }

  T& operator[](std::size_t i) noexcept { return items_[i]; }
  const T& operator[](std::size_t i) const noexcept { return items_[i]; }
  T& back() noexcept { return items_[size_ - 1]; }
  T* begin() noexcept { return items_.get(); }
  T* end() noexcept { return items_.get() + size_; }
  const T* begin() const noexcept { return items_.get(); }
  const T* end() const noexcept { return items_.get() + size_; }

  // The items from `first` on.
  std::span<T> from(std::size_t first) noexcept { return {begin() + first, end()}; }

 private:
  std::unique_ptr<T[]> items_;
  std::size_t capacity_;
  std::size_t size_ = 0;
};

}  // namespace animac
