#include "collapser.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "importance.hpp"

namespace repnet::lod {
namespace {

/// Edges are taken cheapest first within runs of this many neighbours, which fit in the cache.
constexpr std::size_t run_length = 4096;

/// Of which about half are passed over because a neighbour has just moved.
constexpr std::size_t faces_a_candidate = 5;
constexpr double pull_to_middle = 1e-3;
/// Among edges that cost nothing the short ones go first, which keeps triangles well shaped.
constexpr double cost_of_length = 1e-6;
/// For the square of the area that a collapse turns over. A flip is put off, never forbidden.
constexpr float cost_of_flip = 0.1F;
/// Against the square root of a quadric's cost, for each unit of area that the outlines lose.
constexpr float cost_of_harm = 10;
/// Round a hub, a sample stands for the faces, or the work would be quadratic.
constexpr std::size_t most_faces_checked = 48;

bool is_dropped(const Face& face) {
  return face.primitive == no_index;
}

}  // namespace

bool Collapser::Candidate::operator<(const Candidate& other) const {
  if (cost != other.cost) return cost < other.cost;
  return std::tie(kept, lost) < std::tie(other.kept, other.lost);
}

Collapser::Collapser(const Surface& surface, const Visibility& visibility,
                     std::size_t watched_faces)
    : surface_{surface},
      visibility_{visibility},
      watched_faces_{watched_faces},
      shape_{surface},
      quadrics_{point_quadrics(surface, visibility)},
      wedges_{surface.wedge_vertices.size()},
      face_count_{surface.faces.size()} {
  compact();
}

void Collapser::reduce_to(std::size_t budget) {
  budget = std::max<std::size_t>(budget, 1);
  std::size_t breadth = 1;
  while (face_count_ > budget) {
    // A collapse takes about two faces. Rounds shorten near the budget, where order matters most.
    const std::size_t before = face_count_;
    if (!coverage_ && before <= watched_faces_) coverage_.emplace(shape_, visibility_);
    const std::size_t wanted =
        std::max<std::size_t>(std::min(before / faces_a_candidate, (before - budget) / 2), 1);
    const bool tries_all = wanted * breadth >= 3 * before;
    run_round(budget, wanted * breadth);
    if (face_count_ == before && tries_all) keep_largest(budget);
    // Of the edges that meet at a hub only one can go in a round, so look further.
    breadth = (before - face_count_) * 8 < wanted ? breadth * 2 : 1;
    compact();
  }
  coverage_.reset();
}

void Collapser::make_two_sided() {
  for (Face& face : shape_.faces) face.two_sided = true;
  for (std::uint32_t point = 0; point < shape_.points.size(); ++point) {
    for (const std::uint32_t face : incidence_[point]) add_to_fan(face, point);
    drop_repeats_in_fan();
  }
  compact();
}

void Collapser::run_round(std::size_t budget, std::size_t edges_to_try) {
  list_candidates();
  const float limit = keep_cheapest(std::min(edges_to_try, candidates_.size()));

  const std::size_t fewest = std::max<std::size_t>(budget - budget / 50 - 1, 1);

  std::vector<bool> has_moved(shape_.points.size());
  for (const Candidate& edge : candidates_) {
    if (face_count_ <= budget) break;
    if (has_moved[edge.kept] || has_moved[edge.lost]) continue;
    if (face_count_ < fewest + faces_on(edge)) continue;
    const Plan planned = plan(edge);
    if (planned.cost > limit) continue;
    collapse(edge, planned.place);
    has_moved[edge.kept] = has_moved[edge.lost] = true;
  }
}

void Collapser::list_candidates() {
  candidates_.clear();
  std::vector<std::uint32_t> listed_from(shape_.points.size(), no_index);
  for (std::uint32_t from = 0; from < shape_.points.size(); ++from) {
    for (const std::uint32_t face : incidence_[from]) {
      for (const std::uint32_t to : shape_.faces[face].points) {
        if (to <= from || listed_from[to] == from) continue;
        listed_from[to] = from;
        Candidate& edge = candidates_.emplace_back(Candidate{.kept = from, .lost = to});
        edge.cost = estimate(edge).cost;
      }
    }
  }
}

/// Leaves the `count` cheapest candidates in the order to try them, and returns the highest cost.
float Collapser::keep_cheapest(std::size_t count) {
  std::vector<Candidate> ranked;
  const auto ranked_at = [&](std::size_t rank) {
    ranked = candidates_;
    std::nth_element(ranked.begin(), ranked.begin() + static_cast<std::ptrdiff_t>(rank),
                     ranked.end());
    return ranked[rank];
  };
  // Exact costs are dear, so they are found for a shortlist that grows until it holds enough.
  Candidate bar;
  const auto is_over_bar = [&](const Candidate& edge) { return bar < edge; };
  for (std::size_t shortlist = count + count / 4;; shortlist *= 2) {
    bar = ranked_at(std::min(shortlist, candidates_.size() - 1));
    std::size_t confirmed = 0;
    for (Candidate& edge : candidates_) {
      if (is_over_bar(edge)) continue;
      if (!edge.is_exact) edge = {plan(edge).cost, edge.kept, edge.lost, true};
      if (!is_over_bar(edge)) ++confirmed;
    }
    if (confirmed >= count) break;
  }
  std::erase_if(candidates_, is_over_bar);
  bar = ranked_at(count - 1);
  std::erase_if(candidates_, is_over_bar);

  for (std::span<Candidate> rest{candidates_}; !rest.empty();) {
    const std::span<Candidate> run = rest.first(std::min(run_length, rest.size()));
    std::sort(run.begin(), run.end());
    rest = rest.subspan(run.size());
  }
  return bar.cost;
}

Collapser::Plan Collapser::estimate(const Candidate& edge) const {
  Quadric quadric = quadrics_[edge.kept];
  quadric += quadrics_[edge.lost];
  const glm::vec3& a = shape_.points[edge.kept];
  const glm::vec3& b = shape_.points[edge.lost];
  const glm::dvec3 place = quadric.minimum_near(0.5F * (a + b), pull_to_middle);
  const double weight = quadric.weight();
  const double error = quadric.error_at(place) + cost_of_length * weight * length_squared(a - b);
  // Pixels go wrong in proportion to a shift, not to its square, so wide small shifts cost more
  // than the quadric says.
  return {place, static_cast<float>(error * std::sqrt(std::sqrt(weight)))};
}

Collapser::Plan Collapser::plan(const Candidate& edge) {
  Plan planned = estimate(edge);
  if (const float flipped = flipped_area(edge, planned.place); flipped > 0) {
    planned.cost = 2 * planned.cost + cost_of_flip * flipped * flipped;
  }
  const std::size_t faces = incidence_[edge.kept].size() + incidence_[edge.lost].size();
  if (coverage_ && faces <= 2 * most_faces_checked) {
    // A collapse that mends the outline is brought forward, but is never free.
    const float root = std::sqrt(planned.cost);
    const float sum = std::max(root + cost_of_harm * outline_harm(edge, planned.place), root / 2);
    planned.cost = sum * sum;
  }
  return planned;
}

void Collapser::list_faces_round(const Candidate& edge, std::vector<Triangle>& triangles) const {
  triangles.clear();
  for (const std::uint32_t index : incidence_[edge.kept]) {
    const Face& face = shape_.faces[index];
    if (!is_dropped(face)) triangles.push_back(shape_.triangle(face));
  }
  for (const std::uint32_t index : incidence_[edge.lost]) {
    const Face& face = shape_.faces[index];
    if (!is_dropped(face) && !std::ranges::binary_search(incidence_[edge.kept], index))
      triangles.push_back(shape_.triangle(face));
  }
}

float Collapser::outline_harm(const Candidate& edge, const glm::vec3& place) {
  list_faces_round(edge, before_);
  after_.clear();
  for (const auto& [moved, other] : {std::pair{edge.kept, edge.lost}, {edge.lost, edge.kept}}) {
    for (const std::uint32_t index : incidence_[moved]) {
      const Face& face = shape_.faces[index];
      if (is_dropped(face) || corner_at(face, other) < 3) continue;
      after_.emplace_back(shape_.triangle(face))[corner_at(face, moved)] = place;
    }
  }
  return coverage_->harm_of(before_, after_);
}

float Collapser::flipped_area(const Candidate& edge, const glm::vec3& place) const {
  float flipped = 0;
  for (const auto& [moved, other] : {std::pair{edge.kept, edge.lost}, {edge.lost, edge.kept}}) {
    const auto faces = incidence_[moved];
    const std::size_t stride = 1 + faces.size() / most_faces_checked;
    for (std::size_t i = 0; i < faces.size(); i += stride) {
      const Face& face = shape_.faces[faces[i]];
      if (is_dropped(face) || corner_at(face, other) < 3) continue;
      Triangle triangle = shape_.triangle(face);
      const glm::vec3 before = area_normal(triangle);
      triangle[corner_at(face, moved)] = place;
      const glm::vec3 after = area_normal(triangle);
      if (glm::dot(before, after) < 0) flipped += glm::length(after);
    }
  }
  return flipped;
}

std::size_t Collapser::faces_on(const Candidate& edge) const {
  const auto [end, other] =
      std::minmax(edge.kept, edge.lost, [&](std::uint32_t a, std::uint32_t b) {
        return incidence_[a].size() < incidence_[b].size();
      });
  return std::ranges::count_if(incidence_[end], [&, other = other](std::uint32_t index) {
    const Face& face = shape_.faces[index];
    return !is_dropped(face) && corner_at(face, other) < 3;
  });
}

void Collapser::collapse(const Candidate& edge, const glm::vec3& place) {
  if (coverage_) list_faces_round(edge, before_);
  shape_.points[edge.kept] = place;
  quadrics_[edge.kept] += quadrics_[edge.lost];
  for (const std::uint32_t index : incidence_[edge.lost]) {
    Face& face = shape_.faces[index];
    if (is_dropped(face)) continue;
    const std::size_t lost = corner_at(face, edge.lost);
    if (const std::size_t kept = corner_at(face, edge.kept); kept < 3) {
      wedges_.join(face.wedges[kept], face.wedges[lost]);
      drop(face);
    } else {
      face.points[lost] = edge.kept;
      add_to_fan(index, edge.kept);
    }
  }
  for (const std::uint32_t index : incidence_[edge.kept]) add_to_fan(index, edge.kept);
  drop_repeats_in_fan();
  if (!coverage_) return;
  list_faces_round(edge, after_);
  coverage_->replace(before_, after_);
}

void Collapser::add_to_fan(std::uint32_t face, std::uint32_t point) {
  const Face& added = shape_.faces[face];
  if (is_dropped(added)) return;
  const std::size_t corner = corner_at(added, point);
  const std::uint32_t next = added.points[(corner + 1) % 3];
  const std::uint32_t previous = added.points[(corner + 2) % 3];
  fan_.push_back({std::min(next, previous), std::max(next, previous), face, next > previous});
}

void Collapser::drop_repeats_in_fan() {
  std::ranges::sort(fan_);
  for (std::size_t i = 0; i < fan_.size(); ++i) {
    for (std::size_t j = i + 1;
         j < fan_.size() && fan_[j].low == fan_[i].low && fan_[j].high == fan_[i].high; ++j) {
      Face& first = shape_.faces[fan_[i].face];
      Face& second = shape_.faces[fan_[j].face];
      if (is_dropped(first) || is_dropped(second)) continue;
      const bool back_to_back = fan_[i].is_reversed != fan_[j].is_reversed;
      if (!can_stand_for(first, second, back_to_back)) continue;
      first.two_sided = first.two_sided || second.two_sided || back_to_back;
      drop(second);
    }
  }
  fan_.clear();
}

/// Whether one face is enough where two share their points.
bool Collapser::can_stand_for(const Face& first, const Face& second, bool back_to_back) const {
  // A decal or a pane needs the face beneath it.
  if (surface_.material(first).alpha != surface_.material(second).alpha) return false;
  if (!back_to_back || first.two_sided || second.two_sided) return true;
  // The top of a wing is not painted like its underside, but a pole is the same all round.
  return std::ranges::find_first_of(first.wedges, second.wedges) != first.wedges.end();
}

void Collapser::drop(Face& face) {
  face.primitive = no_index;
  --face_count_;
}

/// The last resort, when so many faces share each edge that too few would be left.
void Collapser::keep_largest(std::size_t count) {
  std::ranges::stable_sort(shape_.faces, std::greater{},
                           [&](const Face& face) { return area(shape_.triangle(face)); });
  shape_.faces.resize(count);
  face_count_ = count;
}

/// Forgets dropped faces and unused points, so that a round costs only as much as what is left.
void Collapser::compact() {
  std::erase_if(shape_.faces, is_dropped);
  std::vector<std::uint32_t> numbers(shape_.points.size(), no_index);
  for (const Face& face : shape_.faces) {
    for (const std::uint32_t point : face.points) numbers[point] = 0;
  }
  std::uint32_t count = 0;
  for (std::uint32_t point = 0; point < numbers.size(); ++point) {
    if (numbers[point] == no_index) continue;
    shape_.points[count] = shape_.points[point];
    quadrics_[count] = quadrics_[point];
    numbers[point] = count++;
  }
  shape_.points.resize(count);
  quadrics_.resize(count);
  for (Face& face : shape_.faces) {
    face.points = gather(numbers, face.points);
    for (std::uint32_t& wedge : face.wedges) wedge = wedges_.find(wedge);
  }
  incidence_.rebuild(count, shape_.faces, &Face::points);
}

}  // namespace repnet::lod
