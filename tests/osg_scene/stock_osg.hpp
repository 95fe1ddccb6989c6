#pragma once

#include <algorithm>
#include <osg/ComputeBoundsVisitor>
#include <osg/Texture2D>
#include <osgDB/ReadFile>

#include "repnet/scene/export.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet::scene {

using Comments = std::vector<std::string>;

/// Every node of this kind at or under `node`, shown or not, in the order of the file.
template <class Kind>
std::vector<Kind*> all(osg::Node& node, std::string_view name = "") {
  std::vector<Kind*> found;
  auto* match = dynamic_cast<Kind*>(&node);
  if (match != nullptr && (name.empty() || node.getName() == name)) found.push_back(match);
  for (unsigned i = 0; node.asGroup() != nullptr && i < node.asGroup()->getNumChildren(); ++i) {
    std::ranges::copy(all<Kind>(*node.asGroup()->getChild(i), name), std::back_inserter(found));
  }
  return found;
}

inline osg::BoundingBox extent(osg::Node& node) {
  osg::ComputeBoundsVisitor visitor;
  node.accept(visitor);
  return visitor.getBoundingBox();
}

inline testing::AssertionResult near(const osg::Vec3f& found, const osg::Vec3f& wanted) {
  if ((found - wanted).length() < 0.005F) return testing::AssertionSuccess();
  return testing::AssertionFailure() << found.x() << ' ' << found.y() << ' ' << found.z();
}

inline std::vector<const osg::Image*> images(osg::Node& graph) {
  std::vector<const osg::Image*> found;
  for (osg::Node* node : all<osg::Node>(graph)) {
    const auto* texture = dynamic_cast<osg::Texture2D*>(
        node->getOrCreateStateSet()->getTextureAttribute(0, osg::StateAttribute::TEXTURE));
    if (texture != nullptr) found.push_back(texture->getImage());
  }
  return found;
}

/// Exports, moves the result elsewhere, and reads it with OSG's own reader. The parameter
/// is "osgb", "flt" or "faces".
class StockOsgReads : public testing::TestWithParam<std::string> {
 protected:
  osg::ref_ptr<osg::Node> exported(const Representation& vehicle, const Selection& selection = {}) {
    const std::string name = GetParam() == "osgb" ? "char d'assaut é.osgb" : "char d'assaut é.flt";
    test::must(make_folder(folder_ / "made"));
    test::must(export_vehicle(vehicle, folder_ / "made" / name, selection, {},
                              GetParam() == "faces" ? FltGeometry::faces : FltGeometry::meshes));
    std::filesystem::rename(folder_ / "made", folder_ / "moved");
    osg::ref_ptr<osg::Node> graph = osgDB::readRefNodeFile(folder_ / "moved" / name);
    if (!graph) throw std::runtime_error{"OSG cannot read " + name};
    return graph;
  }

 private:
  test::TempFolder folder_;
};

}  // namespace repnet::scene
