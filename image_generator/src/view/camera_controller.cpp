#include "view/camera_controller.hpp"

#include <algorithm>
#include <cmath>
#include <osg/BoundingBox>
#include <vector>

#include "repnet/text.hpp"

namespace repnet::ig {
namespace {

constexpr double field_of_view_deg = 36;
constexpr double overview_reach_m = 30'000;  ///< From the middle entity.
constexpr double easing_s = 0.3;

double tan_half_view() {
  return std::tan(osg::DegreesToRadians(field_of_view_deg / 2));
}

double azimuth_of(const osg::Vec3d& direction) {
  return osg::RadiansToDegrees(std::atan2(direction.x(), direction.y()));
}

/// Munitions come and go too fast to frame, so they count only when there is nothing else.
std::vector<const DrawnEntity*> vehicles_among(std::span<const DrawnEntity> drawn_entities) {
  std::vector<const DrawnEntity*> vehicles;
  for (const DrawnEntity& drawn : drawn_entities) vehicles.push_back(&drawn);
  const auto is_brief = [](const DrawnEntity* one) { return is_munition(one->entity->type); };
  if (!std::ranges::all_of(vehicles, is_brief)) std::erase_if(vehicles, is_brief);
  return vehicles;
}

/// Goes by medians, so that one entity on the far side of the earth moves nothing.
const DrawnEntity& middle_of(std::vector<const DrawnEntity*> vehicles) {
  glm::dvec3 median{0};
  const auto half_way = vehicles.begin() + std::ssize(vehicles) / 2;
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::nth_element(vehicles, half_way, {},
                             [axis](const DrawnEntity* one) { return one->origin()[axis]; });
    median[axis] = (*half_way)->origin()[axis];
  }
  return *std::ranges::min(vehicles, {}, [&](const DrawnEntity* one) {
    return std::pair{glm::distance(one->origin(), median), one->entity->id};
  });
}

}  // namespace

void CameraController::follow(std::string name) {
  wanted_ = std::move(name);
  subject_id_.reset();
  needs_cut_ = true;
}

void CameraController::set_angles(double azimuth_deg, double elevation_deg) {
  azimuth_deg_ = std::remainder(azimuth_deg, 360);
  elevation_deg_ = std::clamp(elevation_deg, 1.0, 90.0);
}

void CameraController::turn(double azimuth_deg, double elevation_deg) {
  set_angles(azimuth_deg_ + azimuth_deg, elevation_deg_ + elevation_deg);
}

void CameraController::zoom(double factor) {
  zoom_ = std::clamp(zoom_ * factor, 0.02, 1000.0);
}

CameraPose CameraController::aim(std::span<const DrawnEntity> drawn_entities, double aspect,
                                 Time now) {
  choose_subject(drawn_entities);
  const double elapsed_s = to_seconds(now - std::exchange(last_aimed_, now));
  if (drawn_entities.empty()) {
    frame_.keep_near(focus_.target);
    focus_.target = frame_.to_world({});
    needs_cut_ = true;
  } else {
    const double share = needs_cut_ ? 1 : 1 - std::exp(-elapsed_s / easing_s);
    const Focus wanted = subject_ ? focus_on_subject(aspect) : focus_on_all(drawn_entities, aspect);
    const bool jumps = subject_ || glm::distance(focus_.target, wanted.target) > overview_reach_m;
    focus_ = {.target = glm::mix(focus_.target, wanted.target, jumps ? 1 : share),
              .range_m = std::lerp(focus_.range_m, wanted.range_m, share),
              .radius_m = wanted.radius_m};
  }

  const osg::Vec3d target = frame_.to_local(focus_.target);
  const double range_m = focus_.range_m * zoom_;
  const double shadowed_m = std::max(focus_.radius_m, range_m / 2);
  return {.eye = target + direction_of(azimuth_deg_, elevation_deg_) * range_m,
          .target = target,
          .up = direction_of(azimuth_deg_, elevation_deg_ + 90),
          .field_of_view_deg = field_of_view_deg,
          .aspect = aspect,
          .near_m = range_m / 25,
          .far_m = std::max(200'000.0, 10 * range_m),
          .shadowed = {target, shadowed_m},
          .soft_shadows =
              subject_ && subject_->domain() != Domain::air && shadowed_m < 3 * focus_.radius_m,
          .to_sun = direction_of(sun_azimuth_deg_, 48)};
}

void CameraController::choose_subject(std::span<const DrawnEntity> drawn_entities) {
  if (step_ != 0 && !drawn_entities.empty()) {
    std::vector<const DrawnEntity*> vehicles = vehicles_among(drawn_entities);
    const auto id_of = [](const DrawnEntity* one) { return one->entity->id; };
    std::ranges::sort(vehicles, {}, id_of);
    const auto present = std::ranges::find(vehicles, subject_id_, id_of);
    const std::ptrdiff_t count = std::ssize(vehicles);
    // From the overview, the next is the first and the one before is the last.
    const bool from_before_first = present == vehicles.end() && step_ > 0;
    const std::ptrdiff_t next = (from_before_first ? -1 : present - vehicles.begin()) + step_;
    follow(to_string(id_of(vehicles[(next % count + count) % count])));
  }
  step_ = 0;

  auto found = std::ranges::find(drawn_entities, subject_id_,
                                 [](const DrawnEntity& one) { return one.entity->id; });
  if (found == drawn_entities.end() && !wanted_.empty()) {
    found = std::ranges::find_if(drawn_entities, [&](const DrawnEntity& one) {
      return to_string(one.entity->id) == wanted_ || trim(one.entity->marking) == wanted_;
    });
  }
  subject_ = found == drawn_entities.end() ? nullptr : &*found;
  const auto id = subject_ ? std::optional{subject_->entity->id} : std::nullopt;
  if (std::exchange(subject_id_, id) != id) needs_cut_ = true;
}

CameraController::Focus CameraController::focus_on_subject(double aspect) {
  frame_.keep_near(subject_->centre());
  if (needs_cut_) {
    const osg::Vec3d ahead =
        osg::Matrixd::transform3x3(osg::Vec3d{osg::Y_AXIS}, frame_.place(subject_->to_world));
    cut(azimuth_of(ahead) + 55, 12);
  }
  // What is lower than it is long may overfill the height of a wide picture. A person may not.
  const glm::vec3 size = subject_->bounds.size();
  const double half_view = tan_half_view() * std::min(aspect, size.y < size.z ? 1.15 : 0.9);
  return {subject_->centre(), subject_->radius_m() / half_view, subject_->radius_m()};
}

CameraController::Focus CameraController::focus_on_all(std::span<const DrawnEntity> drawn_entities,
                                                       double aspect) {
  std::vector<const DrawnEntity*> vehicles = vehicles_among(drawn_entities);
  const glm::dvec3 middle = middle_of(vehicles).origin();
  std::erase_if(vehicles, [&](const DrawnEntity* one) {
    return glm::distance(one->origin(), middle) > overview_reach_m;
  });
  frame_.keep_near(middle);
  osg::BoundingBoxd box;
  for (const DrawnEntity* vehicle : vehicles) box.expandBy(frame_.to_local(vehicle->centre()));

  if (needs_cut_) {
    // The smallest vehicle goes in the foreground, where it can be made out.
    const DrawnEntity* smallest = std::ranges::min(vehicles, {}, &DrawnEntity::radius_m);
    cut(azimuth_of(frame_.to_local(smallest->centre()) - box.center()) + 25, 14);
  }

  constexpr double filled_share = 0.8;  // The rest is for labels.
  const double half_view = filled_share * tan_half_view();
  const osg::Vec3d back = direction_of(azimuth_deg_, elevation_deg_);
  const osg::Vec3d up = direction_of(azimuth_deg_, elevation_deg_ + 90);
  Focus focus{.target = frame_.to_world(box.center()), .range_m = 0, .radius_m = 0};
  for (const DrawnEntity* vehicle : vehicles) {
    const osg::Vec3d offset = frame_.to_local(vehicle->centre()) - box.center();
    const double radius = vehicle->radius_m();
    const double off_axis = std::max(std::abs(offset * up) + radius,
                                     (std::abs(offset * (up ^ back)) + radius) / aspect);
    focus.range_m = std::max(focus.range_m, offset * back + off_axis / half_view);
    focus.radius_m = std::max(focus.radius_m, offset.length() + radius);
  }
  return focus;
}

void CameraController::cut(double azimuth_deg, double elevation_deg) {
  set_angles(azimuth_deg, elevation_deg);
  sun_azimuth_deg_ = azimuth_deg + 45;  // Over the camera's shoulder.
  zoom_ = 1;
  needs_cut_ = false;
}

}  // namespace repnet::ig
