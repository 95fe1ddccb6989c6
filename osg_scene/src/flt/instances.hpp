#pragma once

#include <map>
#include <osg/Geometry>
#include <vector>

namespace repnet::scene::flt {

/// Finds the geometry that a file can hold once and refer to: what several states or levels draw,
/// and what is a moved copy of other geometry, as one road wheel is of the next.
class Instances {
 public:
  struct Reference {
    std::int16_t number = 0;  ///< The position in definitions().
    osg::Vec3f offset;
  };

  /// `uses` has each geometry as often as it is drawn. Packing rounds each copy in its own way, so
  /// their vertices need agree only to within `tolerance_m`.
  /// @pre They are of one GeometryPool.
  Instances(const std::vector<const osg::Geometry*>& uses, float tolerance_m);

  [[nodiscard]] const std::vector<const osg::Geometry*>& definitions() const noexcept {
    return definitions_;
  }

  /// Null for geometry that is to be written in its place.
  [[nodiscard]] const Reference* find(const osg::Geometry& geometry) const;

 private:
  std::vector<const osg::Geometry*> definitions_;
  std::map<const osg::Geometry*, Reference> references_;
};

}  // namespace repnet::scene::flt
