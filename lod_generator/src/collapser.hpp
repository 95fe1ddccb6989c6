#pragma once

#include <optional>
#include <vector>

#include "coverage.hpp"
#include "groups.hpp"
#include "quadric.hpp"
#include "surface.hpp"

namespace repnet::lod {

/// Simplifies a surface by collapsing its cheapest edges. No edge is ever locked, whatever meets
/// there, so any budget is reached. Work goes in rounds over the cheapest eighth, which is nearly
/// as good as a priority queue and takes linear time.
class Collapser {
 public:
  /// Once `watched_faces` or fewer are left, each collapse is also drawn, and pays for what it does
  /// to the outlines.
  /// @pre `surface` and `visibility` outlive this. The surface has a face.
  Collapser(const Surface& surface, const Visibility& visibility, std::size_t watched_faces);

  /// Goes on from the last call until 1 to `budget` faces are left.
  void reduce_to(std::size_t budget);

  /// From now on every face shows both sides, so two back to back count as one.
  void make_two_sided();

  /// What is left. Each face names its wedges by the lowest of those merged into them.
  [[nodiscard]] const Shape& shape() const { return shape_; }

  /// For each wedge of the surface, the wedge that stands for it in `shape()`.
  [[nodiscard]] std::vector<std::uint32_t> merged_wedges() { return wedges_.names(); }

 private:
  struct Candidate {
    float cost = 0;
    std::uint32_t kept = 0;
    std::uint32_t lost = 0;
    bool is_exact = false;  ///< Otherwise the cost is by the quadrics alone.

    bool operator<(const Candidate& other) const;
  };

  struct Plan {
    glm::vec3 place{0};
    float cost = 0;
  };

  /// A face by its other two points, as seen from one of its corners.
  struct Fan {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    std::uint32_t face = 0;
    bool is_reversed = false;
    auto operator<=>(const Fan&) const = default;
  };

  void run_round(std::size_t budget, std::size_t edges_to_try);
  void list_candidates();
  float keep_cheapest(std::size_t count);
  [[nodiscard]] Plan estimate(const Candidate& edge) const;
  [[nodiscard]] Plan plan(const Candidate& edge);
  void list_faces_round(const Candidate& edge, std::vector<Triangle>& triangles) const;
  [[nodiscard]] float outline_harm(const Candidate& edge, const glm::vec3& place);
  [[nodiscard]] float flipped_area(const Candidate& edge, const glm::vec3& place) const;
  [[nodiscard]] std::size_t faces_on(const Candidate& edge) const;
  void collapse(const Candidate& edge, const glm::vec3& place);
  void add_to_fan(std::uint32_t face, std::uint32_t point);
  void drop_repeats_in_fan();
  [[nodiscard]] bool can_stand_for(const Face& first, const Face& second, bool back_to_back) const;
  void drop(Face& face);
  void keep_largest(std::size_t count);
  void compact();

  const Surface& surface_;
  const Visibility& visibility_;
  std::size_t watched_faces_;
  Shape shape_;
  std::vector<Quadric> quadrics_;
  DisjointSets wedges_;
  std::size_t face_count_;
  Incidence incidence_;
  std::vector<Candidate> candidates_;
  std::vector<Fan> fan_;
  std::optional<Coverage> coverage_;
  std::vector<Triangle> before_;  ///< Scratch, as is the next: the faces round an edge.
  std::vector<Triangle> after_;
};

}  // namespace repnet::lod
