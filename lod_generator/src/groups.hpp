#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace repnet::lod {

/// For each vertex, the faces that use it, in one array.
class Incidence {
 public:
  Incidence() = default;

  /// `corners` is the member of a face that lists its vertices.
  template <class Faces, class Member>
  Incidence(std::size_t vertex_count, const Faces& faces, Member corners) {
    rebuild(vertex_count, faces, corners);
  }

  template <class Faces, class Member>
  void rebuild(std::size_t vertex_count, const Faces& faces, Member corners) {
    starts_.assign(vertex_count + 2, 0);
    for (const auto& face : faces) {
      for (const std::uint32_t vertex : face.*corners) ++starts_[vertex + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    faces_.resize(starts_.back());
    for (std::uint32_t i = 0; i < faces.size(); ++i) {
      for (const std::uint32_t vertex : faces[i].*corners) faces_[starts_[vertex + 1]++] = i;
    }
  }

  [[nodiscard]] std::span<const std::uint32_t> operator[](std::uint32_t vertex) const {
    return {faces_.data() + starts_[vertex], faces_.data() + starts_[vertex + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> faces_;
};

/// Union-find. A set is named by its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0U);
  }

  [[nodiscard]] std::uint32_t find(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void join(std::uint32_t a, std::uint32_t b) {
    a = find(a);
    b = find(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

  /// Each member's set.
  [[nodiscard]] std::vector<std::uint32_t> names() {
    for (std::uint32_t& parent : parents_) parent = parents_[parent];  // Parents come first.
    return parents_;
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace repnet::lod
