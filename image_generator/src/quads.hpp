#pragma once

#include <osg/Geometry>

namespace repnet::ig {

/// Coloured and textured quads of four corners each, to be drawn for one frame.
[[nodiscard]] inline osg::ref_ptr<osg::Geometry> make_quads(osg::Array* corners, osg::Array* uvs,
                                                            osg::Array* colours) {
  osg::ref_ptr<osg::Geometry> quads = new osg::Geometry;
  quads->setUseDisplayList(false);
  quads->setVertexArray(corners);
  quads->setTexCoordArray(0, uvs);
  quads->setColorArray(colours);
  quads->addPrimitiveSet(
      new osg::DrawArrays{GL_QUADS, 0, static_cast<GLsizei>(corners->getNumElements())});
  return quads;
}

}  // namespace repnet::ig
