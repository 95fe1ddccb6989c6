#include "flt/instances.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <span>

namespace repnet::scene::flt {
namespace {

struct Copy {
  const osg::Geometry* original = nullptr;
  osg::Vec3f offset;
};

std::span<const osg::Vec3f> vectors_in(const osg::Array* array) {
  const auto* vectors = dynamic_cast<const osg::Vec3Array*>(array);
  return vectors != nullptr ? std::span{vectors->asVector()} : std::span<const osg::Vec3f>{};
}

/// What moves `original` onto `copy`, if anything does.
std::optional<osg::Vec3f> offset_between(const osg::Geometry& original, const osg::Geometry& copy,
                                         float tolerance_m) {
  constexpr float normal_tolerance = 0.0175F;  // One degree.
  const auto from = vectors_in(original.getVertexArray());
  const auto to = vectors_in(copy.getVertexArray());
  if (from.size() != to.size()) return std::nullopt;
  osg::BoundingBoxf offsets;
  for (std::size_t i = 0; i < from.size(); ++i) {
    offsets.expandBy(to[i] - from[i]);
    if (offsets.radius() > tolerance_m) return std::nullopt;
  }
  const bool faces_alike =
      std::ranges::equal(vectors_in(original.getNormalArray()), vectors_in(copy.getNormalArray()),
                         [](const osg::Vec3f& a, const osg::Vec3f& b) {
                           return (a - b).length() <= normal_tolerance;
                         });
  return faces_alike ? std::optional{offsets.center()} : std::nullopt;
}

class CopyFinder {
 public:
  explicit CopyFinder(float tolerance_m) : tolerance_m_{tolerance_m} {}

  /// The geometry is its own original unless it is a copy of one that was asked about before.
  const Copy& copy_for(const osg::Geometry& geometry) {
    constexpr unsigned least_vertices = 16;     // Fewer take less room than a reference to them.
    constexpr std::size_t most_originals = 64;  // Of one kind, which bounds the search.
    const auto [known, is_new] = copies_.try_emplace(&geometry, Copy{&geometry});
    Copy& copy = known->second;
    if (!is_new || geometry.getVertexArray()->getNumElements() < least_vertices) return copy;

    std::vector<const osg::Geometry*>& alike =
        originals_[{geometry.getStateSet(), geometry.getPrimitiveSet(0), geometry.getColorArray(),
                    geometry.getTexCoordArray(0)}];
    for (const osg::Geometry* original : alike) {
      if (const auto offset = offset_between(*original, geometry, tolerance_m_))
        return copy = {original, *offset};
    }
    if (alike.size() < most_originals) alike.push_back(&geometry);
    return copy;
  }

 private:
  float tolerance_m_;
  std::map<const osg::Geometry*, Copy> copies_;
  /// By all that a copy has exactly in common with them.
  std::map<std::array<const osg::Object*, 4>, std::vector<const osg::Geometry*>> originals_;
};

}  // namespace

Instances::Instances(const std::vector<const osg::Geometry*>& uses, float tolerance_m) {
  constexpr std::size_t most_definitions = std::numeric_limits<std::int16_t>::max();
  CopyFinder finder{tolerance_m};
  std::map<const osg::Geometry*, std::size_t> counts;
  std::map<const osg::Geometry*, std::int16_t> numbers;
  for (const osg::Geometry* geometry : uses) {
    const osg::Geometry* original = finder.copy_for(*geometry).original;
    if (++counts[original] != 2 || definitions_.size() == most_definitions) continue;
    numbers[original] = static_cast<std::int16_t>(definitions_.size());
    definitions_.push_back(original);
  }
  for (const osg::Geometry* geometry : uses) {
    const Copy& copy = finder.copy_for(*geometry);
    if (const auto number = numbers.find(copy.original); number != numbers.end())
      references_[geometry] = {number->second, copy.offset};
  }
}

const Instances::Reference* Instances::find(const osg::Geometry& geometry) const {
  const auto found = references_.find(&geometry);
  return found == references_.end() ? nullptr : &found->second;
}

}  // namespace repnet::scene::flt
