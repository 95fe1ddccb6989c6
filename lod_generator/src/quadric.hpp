#pragma once

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace repnet::lod {

/// A weighted sum of squared distances to planes (Garland and Heckbert, "Surface Simplification
/// Using Quadric Error Metrics", 1997), held as p'Ap + 2b'p + c.
class Quadric {
 public:
  /// @pre `normal` is a unit vector, or zero.
  void add_plane(const glm::dvec3& normal, const glm::dvec3& through, double weight) {
    const double offset = -glm::dot(normal, through);
    const glm::dvec3 weighted = normal * weight;
    diagonal_ += weighted * normal;
    across_ += weighted * glm::dvec3{normal.y, normal.z, normal.x};
    linear_ += weighted * offset;
    constant_ += weight * offset * offset;
  }

  Quadric& operator+=(const Quadric& other) {
    diagonal_ += other.diagonal_;
    across_ += other.across_;
    linear_ += other.linear_;
    constant_ += other.constant_;
    return *this;
  }

  [[nodiscard]] double weight() const { return diagonal_.x + diagonal_.y + diagonal_.z; }

  [[nodiscard]] double error_at(const glm::dvec3& point) const {
    return std::max(0.0, glm::dot(point, times(point) + 2.0 * linear_) + constant_);
  }

  /// The point of least error, drawn towards `anchor` by `pull` of the whole weight so that flat
  /// and straight places have one answer too.
  [[nodiscard]] glm::dvec3 minimum_near(const glm::dvec3& anchor, double pull) const {
    const glm::dvec3 diagonal = diagonal_ + pull * weight();
    const glm::dvec3 x{diagonal.x, across_.x, across_.z};
    const glm::dvec3 y{across_.x, diagonal.y, across_.y};
    const glm::dvec3 z{across_.z, across_.y, diagonal.z};
    const glm::dvec3 minor = glm::cross(y, z);
    const double determinant = glm::dot(x, minor);
    if (determinant <= 0) return anchor;
    const glm::dvec3 slope = times(anchor) + linear_;
    return anchor - (minor * slope.x + glm::cross(z, x) * slope.y + glm::cross(x, y) * slope.z) *
                        (1 / determinant);
  }

 private:
  [[nodiscard]] glm::dvec3 times(const glm::dvec3& p) const {
    return {diagonal_.x * p.x + across_.x * p.y + across_.z * p.z,
            across_.x * p.x + diagonal_.y * p.y + across_.y * p.z,
            across_.z * p.x + across_.y * p.y + diagonal_.z * p.z};
  }

  glm::dvec3 diagonal_{0};  ///< Of A: xx, yy, zz.
  glm::dvec3 across_{0};    ///< Of A: xy, yz, zx.
  glm::dvec3 linear_{0};
  double constant_ = 0;
};

}  // namespace repnet::lod
