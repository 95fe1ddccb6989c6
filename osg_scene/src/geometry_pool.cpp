#include "geometry_pool.hpp"

namespace repnet::scene {
namespace {

Digest digest_of(const osg::BufferData& data) {
  return Digest::of(
      {static_cast<const std::uint8_t*>(data.getDataPointer()), data.getTotalDataSize()});
}

}  // namespace

bool GeometryPool::ByContent::operator()(const osg::ref_ptr<osg::StateSet>& a,
                                         const osg::ref_ptr<osg::StateSet>& b) const {
  if (a->getName() != b->getName()) return a->getName() < b->getName();
  return a->compare(*b, /*compareAttributeContents=*/true) < 0;
}

osg::Array* GeometryPool::share(osg::Array* array) {
  if (array == nullptr) return nullptr;
  return arrays_.try_emplace({array->getType(), array->getBinding(), digest_of(*array)}, array)
      .first->second;
}

osg::Geometry* GeometryPool::share(osg::Geometry& geometry) {
  osg::PrimitiveSet* triangles = geometry.getPrimitiveSet(0);
  triangles = triangles_.try_emplace(digest_of(*triangles), triangles).first->second;
  osg::StateSet* state = *states_.emplace(geometry.getStateSet()).first;
  osg::Array* positions = share(geometry.getVertexArray());
  osg::Array* normals = share(geometry.getNormalArray());
  osg::Array* colours = share(geometry.getColorArray());
  const std::array uvs{share(geometry.getTexCoordArray(0)), share(geometry.getTexCoordArray(1))};

  const auto [known, is_new] = geometries_.try_emplace(
      {triangles, state, positions, normals, colours, uvs[0], uvs[1]}, &geometry);
  if (!is_new) return known->second;
  geometry.setPrimitiveSet(0, triangles);
  geometry.setStateSet(state);
  geometry.setVertexArray(positions);
  geometry.setNormalArray(normals);
  geometry.setColorArray(colours);
  for (unsigned unit = 0; unit < geometry.getNumTexCoordArrays(); ++unit)
    geometry.setTexCoordArray(unit, uvs.at(unit));
  return &geometry;
}

osg::Geode* GeometryPool::geode_of(const std::vector<osg::Geometry*>& geometries) {
  osg::ref_ptr<osg::Geode>& geode = geodes_[geometries];
  if (geode) return geode;
  geode = new osg::Geode;
  for (osg::Geometry* geometry : geometries) geode->addDrawable(geometry);
  return geode;
}

}  // namespace repnet::scene
