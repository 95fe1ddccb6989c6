#pragma once

#include <map>
#include <osg/Geode>
#include <osg/Geometry>
#include <set>
#include <vector>

#include "repnet/digest.hpp"

namespace repnet::scene {

/// Keeps one copy of whatever states, levels and liveries have in common, so that equal things are
/// the same object and a file holds each once.
class GeometryPool {
 public:
  /// The pool's geometry that equals this one. Failing that it becomes the pool's, with the pool's
  /// arrays and state wherever they equal its own. @pre It is from a ShapeBuilder.
  [[nodiscard]] osg::Geometry* share(osg::Geometry& geometry);

  /// @pre They are the pool's.
  [[nodiscard]] osg::Geode* geode_of(const std::vector<osg::Geometry*>& geometries);

 private:
  struct ByContent {
    bool operator()(const osg::ref_ptr<osg::StateSet>& a,
                    const osg::ref_ptr<osg::StateSet>& b) const;
  };

  osg::Array* share(osg::Array* array);

  std::map<std::tuple<osg::Array::Type, osg::Array::Binding, Digest>, osg::ref_ptr<osg::Array>>
      arrays_;
  std::map<Digest, osg::ref_ptr<osg::PrimitiveSet>> triangles_;
  std::set<osg::ref_ptr<osg::StateSet>, ByContent> states_;
  std::map<std::vector<const osg::Object*>, osg::ref_ptr<osg::Geometry>> geometries_;
  std::map<std::vector<osg::Geometry*>, osg::ref_ptr<osg::Geode>> geodes_;
};

}  // namespace repnet::scene
