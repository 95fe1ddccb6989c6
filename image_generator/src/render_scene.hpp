#pragma once

#include <osg/Camera>
#include <osg/Group>
#include <osgViewer/Viewer>

#include "repnet/ig/band.hpp"

namespace repnet::ig {

/// A direction in the scene's axes, which have +Z up: clockwise from +Y, and above the horizontal.
[[nodiscard]] osg::Vec3d direction_of(double azimuth_deg, double elevation_deg);

/// Where the camera is, and what it looks at.
struct CameraPose {
  osg::Vec3d eye;
  osg::Vec3d target;
  osg::Vec3d up{0, 0, 1};
  double field_of_view_deg = 30;  ///< Vertical.
  double aspect = 1;
  double near_m = 1;
  double far_m = 1000;
  osg::BoundingSphered shadowed;  ///< What is inside casts shadows.
  bool soft_shadows = true;       ///< From the sky. They need a small sphere.
  osg::Vec3d to_sun{0, 0, 1};     ///< A unit vector, above the horizon.
  Band band = Band::visual;
  bool night = false;  ///< The moon then stands where the sun would.
};

/// Level ground. It is only a backdrop, and never hides a vehicle that is below it.
struct Ground {
  double height_m = 0;
  osg::Vec3f colour{0.30F, 0.29F, 0.25F};  ///< Linear.
  double grid_m = 0;                       ///< The spacing of lines on it; 0 for none.
  double visibility_m = 5000;
  osg::Vec3d shore{0, 0, -1};  ///< It is sea where the product of this and (x, y, 1) is positive.
};

/// Sky, sun, ground and shadows around whatever is put in subjects().
class RenderScene {
 public:
  /// Becomes the viewer's scene, and takes charge of its camera.
  explicit RenderScene(osgViewer::Viewer& viewer);

  [[nodiscard]] osg::Group& root() { return *root_; }
  [[nodiscard]] osg::Group& subjects() { return *subjects_; }

  /// Sets up the next frame.
  void compose(const CameraPose& shot, const Ground& ground);

 private:
  void aim_shadow(osg::Camera& shadow, const std::string& name, const osg::Vec3d& to_light,
                  const CameraPose& shot);
  template <class Value>
  void set(const std::string& uniform, const Value& value);

  osg::ref_ptr<osg::Camera> camera_;
  osg::ref_ptr<osg::Group> root_ = new osg::Group;
  osg::ref_ptr<osg::Group> subjects_ = new osg::Group;
  osg::ref_ptr<osg::Camera> sun_;
  osg::ref_ptr<osg::Camera> sky_;
};

}  // namespace repnet::ig
