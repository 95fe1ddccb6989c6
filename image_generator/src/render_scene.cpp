#include "render_scene.hpp"

#include <cmath>
#include <osg/Depth>
#include <osg/Geometry>
#include <osg/Texture2D>

#include "heat_paint.hpp"
#include "shaders.hpp"
#include "uniforms.hpp"

namespace repnet::ig {
namespace {

constexpr int sun_map_unit = 1;
constexpr int sky_map_unit = 2;

/// A camera that draws the subjects' depth before each frame, for `lit` to read from `unit`.
osg::ref_ptr<osg::Camera> make_shadow_camera(int side, int unit, osg::StateSet& lit) {
  osg::ref_ptr<osg::Texture2D> map = new osg::Texture2D;
  map->setTextureSize(side, side);
  map->setInternalFormat(GL_DEPTH_COMPONENT);
  map->setShadowComparison(true);
  map->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
  map->setWrap(osg::Texture::WRAP_S, osg::Texture::CLAMP_TO_EDGE);
  map->setWrap(osg::Texture::WRAP_T, osg::Texture::CLAMP_TO_EDGE);
  lit.setTextureAttribute(unit, map);

  osg::ref_ptr<osg::Camera> camera = new osg::Camera;
  camera->setReferenceFrame(osg::Camera::ABSOLUTE_RF);
  camera->setRenderOrder(osg::Camera::PRE_RENDER);
  camera->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
  camera->setImplicitBufferAttachmentMask(0, 0);
  camera->attach(osg::Camera::DEPTH_BUFFER, map);
  camera->setDrawBuffer(GL_NONE);
  camera->setReadBuffer(GL_NONE);
  camera->setViewport(0, 0, side, side);
  camera->setClearMask(GL_DEPTH_BUFFER_BIT);
  camera->setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
  osg::StateSet& state = *camera->getOrCreateStateSet();
  state.setAttribute(shadow_program());
  state.setMode(GL_CULL_FACE, osg::StateAttribute::OFF | osg::StateAttribute::OVERRIDE);
  return camera;
}

osg::ref_ptr<osg::Node> make_backdrop() {
  osg::ref_ptr<osg::Geometry> square =
      osg::createTexturedQuadGeometry({-1, -1, 0}, {2, 0, 0}, {0, 2, 0});
  square->setCullingActive(false);
  osg::StateSet& state = *square->getOrCreateStateSet();
  state.setAttribute(backdrop_program());
  state.setMode(GL_DEPTH_TEST, osg::StateAttribute::OFF);
  state.setRenderBinDetails(-1, "RenderBin");
  return square;
}

}  // namespace

osg::Vec3d direction_of(double azimuth_deg, double elevation_deg) {
  const double azimuth = osg::DegreesToRadians(azimuth_deg);
  const double elevation = osg::DegreesToRadians(elevation_deg);
  return {std::sin(azimuth) * std::cos(elevation), std::cos(azimuth) * std::cos(elevation),
          std::sin(elevation)};
}

template <class Value>
void RenderScene::set(const std::string& uniform, const Value& value) {
  set_uniform(*root_->getOrCreateStateSet(), uniform, value);
}

RenderScene::RenderScene(osgViewer::Viewer& viewer) : camera_{viewer.getCamera()} {
  const osg::ref_ptr<osg::Group> lit = new osg::Group;
  osg::StateSet& state = *lit->getOrCreateStateSet();
  state.setAttribute(vehicle_program());
  lit->addChild(make_backdrop());
  lit->addChild(subjects_);

  sun_ = make_shadow_camera(sun_map_side, sun_map_unit, state);
  sky_ = make_shadow_camera(sky_map_side, sky_map_unit, state);
  for (osg::Camera* shadow : {sun_.get(), sky_.get()}) {
    shadow->addChild(subjects_);
    root_->addChild(shadow);
  }
  root_->addChild(lit);
  root_->getOrCreateStateSet()->setMode(GL_DEPTH_TEST, osg::StateAttribute::ON);
  set_heat_paint_defaults(*root_->getOrCreateStateSet());
  set("uv_offset", osg::Vec2f{});
  set("beam_count", 0);
  set("sun_map", sun_map_unit);
  set("sky_map", sky_map_unit);

  camera_->setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
  camera_->setCullingMode(osg::Camera::VIEW_FRUSTUM_CULLING);
  // The scene is changed between frames, which no other thread may then be drawing.
  viewer.setThreadingModel(osgViewer::Viewer::SingleThreaded);
  viewer.setSceneData(root_);
}

void RenderScene::compose(const CameraPose& shot, const Ground& ground) {
  const osg::Matrixd view = osg::Matrixd::lookAt(shot.eye, shot.target, shot.up);
  camera_->setViewMatrix(view);
  camera_->setProjectionMatrixAsPerspective(shot.field_of_view_deg, shot.aspect, shot.near_m,
                                            shot.far_m);
  aim_shadow(*sun_, "sun", shot.to_sun, shot);
  aim_shadow(*sky_, "sky", osg::Z_AXIS, shot);
  sky_->setNodeMask(shot.soft_shadows ? ~0U : 0U);
  set("soft_shadows", shot.soft_shadows);

  const double half_view = std::tan(osg::DegreesToRadians(shot.field_of_view_deg) / 2);
  set("half_view", osg::Vec2f{osg::Vec2d{half_view * shot.aspect, half_view}});
  set("up", osg::Vec3f{osg::Matrixd::transform3x3(osg::Vec3d{osg::Z_AXIS}, view)});
  set("to_sun", osg::Vec3f{osg::Matrixd::transform3x3(shot.to_sun, view)});
  set("night", shot.night && shot.band == Band::visual);
  set("infrared", shot.band != Band::visual);

  const double cells_per_m = ground.grid_m > 0 ? 1 / ground.grid_m : 0;
  set("eye_height_m", static_cast<float>(shot.eye.z() - ground.height_m));
  set("visibility_m", static_cast<float>(ground.visibility_m));
  set("ground_colour", ground.colour);
  const osg::Vec4d shore{ground.shore.x(), ground.shore.y(), 0, ground.shore.z()};
  set("shore", osg::Vec4f{osg::Matrixd::inverse(view) * shore});
  set("grid_strength", ground.grid_m > 0 ? 0.25F : 0.0F);
  set("to_grid",
      osg::Matrixf{osg::Matrixd::inverse(view) * osg::Matrixd::scale(cells_per_m, cells_per_m, 0)});
}

void RenderScene::aim_shadow(osg::Camera& shadow, const std::string& name,
                             const osg::Vec3d& to_light, const CameraPose& shot) {
  const osg::Vec3d centre = shot.shadowed.center();
  const double reach = 1.1 * shot.shadowed.radius();  // A soft edge needs room.
  shadow.setViewMatrixAsLookAt(centre + to_light * reach, centre, osg::Y_AXIS);
  shadow.setProjectionMatrixAsOrtho(-reach, reach, -reach, reach, 0, 2 * reach);

  const osg::Matrixd clip_to_map =
      osg::Matrixd::translate(1, 1, 1) * osg::Matrixd::scale(0.5, 0.5, 0.5);
  set("to_" + name + "_map", osg::Matrixf{camera_->getInverseViewMatrix() * shadow.getViewMatrix() *
                                          shadow.getProjectionMatrix() * clip_to_map});
  set(name + "_texel_m", static_cast<float>(2 * reach / shadow.getViewport()->width()));
}

}  // namespace repnet::ig
