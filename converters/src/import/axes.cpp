#include <fmt/format.h>

#include <algorithm>

#include "import/cloud.hpp"
#include "import/frame.hpp"

namespace repnet::convert {
namespace {

/// With fewer triangles a shape says too little about what it is.
constexpr std::size_t least_triangles_to_guess = 100;

/// By how much one axis must mirror the model better than another, to count.
constexpr double symmetry_margin = 0.1;

Axis usual_forward(const Scene& scene, Axis up) {
  if (dimension(up) != dimension(scene.forward)) return scene.forward;
  if (dimension(up) != 2) return Axis::z;
  return scene.forward_is_y_when_z_is_up ? Axis::y : Axis::minus_y;
}

/// Judges by a model's shape the axes that the user has not given.
class AxisJudge {
 public:
  AxisJudge(const Scene& scene, const PackOptions& options, const Cloud& cloud, Frame& frame,
            Workspace& workspace)
      : scene_{&scene},
        options_{&options},
        cloud_{&cloud},
        frame_{&frame},
        workspace_{&workspace},
        type_{options.entity_types.empty() ? EntityType{} : options.entity_types.front()} {}

  /// Tools differ only in whether y or z is up.
  void judge_up() {
    if (frame_->up != Axis::y && frame_->up != Axis::z) return;
    const Axis other = frame_->up == Axis::y ? Axis::z : Axis::y;
    if (options_->forward && dimension(*options_->forward) == dimension(other)) return;
    const bool on_own = cloud_->rests_on(frame_->up);
    const bool on_other = cloud_->rests_on(other) && !on_own;
    const bool is_tall = is_much_larger(frame_->up, other);

    if (is_life_form() || (on_other && could_be_a_person(other))) {
      if (!on_own && is_much_larger(other, frame_->up)) {
        doubt_up(other, "lay it flat", on_other, on_other);
      }
    } else if (is_tall && could_be_a_person(frame_->up) && !on_other) {
      if (!on_own) doubt_up(other, "stand it on end, like a person", false, false);
    } else if (is_tall && frame_->up == Axis::y && is_a_guess()) {
      const bool could_be_a_figure = has_persons_height(Axis::y, {0.001, 0.0254});
      doubt_up(other, "stand it on end", !on_own, on_other || !could_be_a_figure);
    } else if (is_tall && is_much_larger(frame_->up, Axis::x) && (on_other || is_platform())) {
      doubt_up(other, "stand it on end", false, false);
    } else if (lies_on_its_side(other, on_other)) {
      doubt_up(other, "lay it on its side", on_other, false);
    }
  }

  void judge_forward() {
    if (is_life_form() || could_be_a_person(frame_->up)) return;
    const int along = dimension(frame_->forward);
    const int across = 3 - dimension(frame_->up) - along;
    const glm::dvec3& symmetry = cloud_->symmetry;
    // A vehicle's sides mirror each other and its ends do not. Wings are wide, but mirror too.
    const bool is_plain = symmetry[across] <= 0.4 && symmetry[along] >= 0.75;
    const bool is_wide = cloud_->size(across) > 1.25F * cloud_->size(along);
    const bool has_no_wings = is_platform() && type_.domain != 2 && type_.domain != 5;
    const bool is_likely =
        is_wide && (has_no_wings || symmetry[across] + symmetry_margin < symmetry[along]);
    if (!is_plain && !is_likely) return;
    const Axis likely = likely_forward(across);
    if (!scene_->axes_are_customary && (is_plain || turned_upright_)) {
      frame_->forward = likely;
      workspace_->note(
          fmt::format("took {} as forward, by the model's symmetry; --forward overrides this",
                      to_string(likely)));
      return;
    }
    workspace_->warn(
        loss::doubtful_axes, scene_->file,
        fmt::format("it seems to lie crosswise with {} as forward", to_string(frame_->forward)),
        fmt::format("give its forward axis, perhaps --forward {}", to_string(likely)));
  }

 private:
  [[nodiscard]] bool is_life_form() const { return type_.kind == 3; }
  [[nodiscard]] bool is_platform() const { return type_.kind == 1; }

  /// Neither the file nor its format says which way is up.
  [[nodiscard]] bool is_a_guess() const {
    return !scene_->axes_are_customary && !scene_->metres_per_unit;
  }

  [[nodiscard]] bool is_much_larger(Axis axis, Axis than) const {
    return cloud_->size(dimension(axis)) > 1.5F * cloud_->size(dimension(than));
  }

  /// In its own unit or, if that was only assumed, in one of these, which are in metres.
  [[nodiscard]] bool has_persons_height(Axis up, std::initializer_list<double> other_units) const {
    const auto fits = [height = cloud_->size(dimension(up))](double unit_m) {
      return height * unit_m >= 1.2 && height * unit_m <= 2.4;
    };
    const bool has_no_unit = !options_->metres_per_unit && !scene_->metres_per_unit;
    return fits(frame_->metres_per_unit) || (has_no_unit && std::ranges::any_of(other_units, fits));
  }

  /// By size and build, for a model with no entity type. Its unit may be the centimetre, unsaid.
  [[nodiscard]] bool could_be_a_person(Axis up) const {
    const int axis = dimension(up);
    const float height = cloud_->size(axis);
    const auto [thin, broad] =
        std::minmax({cloud_->size((axis + 1) % 3), cloud_->size((axis + 2) % 3)});
    return type_.kind == 0 && 1.5F * thin < height && broad > 0.2F * height &&
           broad < 1.2F * height && has_persons_height(up, {0.01});
  }

  /// A vehicle's top does not mirror its bottom, and it seldom stands on a plane by chance.
  [[nodiscard]] bool lies_on_its_side(Axis other, bool on_other) const {
    const int up = dimension(frame_->up);
    const glm::dvec3& symmetry = cloud_->symmetry;
    if (symmetry[up] < 0.75 || symmetry[up] < symmetry[dimension(other)] + symmetry_margin) {
      return false;
    }
    return symmetry[up] >= symmetry.x + symmetry_margin ||
           (on_other && cloud_->is_centred(up) && cloud_->size(dimension(other)) < cloud_->size(0));
  }

  /// @param harm What the present up axis would do to the model.
  /// @param turn Takes `better`, unless the file or its format states the axis.
  /// @param is_sure A note will then do.
  void doubt_up(Axis better, std::string_view harm, bool turn, bool is_sure) {
    const std::string_view was = to_string(frame_->up);
    if (!turn || !is_a_guess()) {
      workspace_->warn(loss::doubtful_axes, scene_->file,
                       fmt::format("taking {} as up seems to {}", was, harm),
                       fmt::format("give --up {} to turn it, or --up {} if it is right",
                                   to_string(better), was));
      return;
    }
    frame_->up = better;
    turned_upright_ = true;
    const std::string cause =
        fmt::format("took {} as up, because {} would {}", to_string(better), was, harm);
    if (is_sure) {
      workspace_->note(cause + "; --up overrides this");
      return;
    }
    workspace_->warn(loss::doubtful_axes, scene_->file, cause,
                     fmt::format("look at a picture, and give --up {} and its --forward axis if it "
                                 "is right, or else --up {}",
                                 to_string(better), was));
  }

  /// For a vehicle that lies crosswise. Its highest point is usually aft.
  [[nodiscard]] Axis likely_forward(int across) const {
    const glm::vec3 up = to_vector(frame_->up);
    const glm::vec3 top =
        std::ranges::max(cloud_->points, {}, [&](const glm::vec3& p) { return glm::dot(p, up); });
    return static_cast<Axis>(across + (top[across] > cloud_->bounds.centre()[across] ? 3 : 0));
  }

  const Scene* scene_;
  const PackOptions* options_;
  const Cloud* cloud_;
  Frame* frame_;
  Workspace* workspace_;
  EntityType type_;
  bool turned_upright_ = false;
};

}  // namespace

Result<Frame> choose_frame(const Scene& scene, const PackOptions& options, Workspace& workspace) {
  Frame frame{options.metres_per_unit.value_or(scene.metres_per_unit.value_or(1)),
              options.up.value_or(scene.up)};
  std::optional<Cloud> cloud;
  if (!(options.up && options.forward)) cloud.emplace(scene);
  std::optional<AxisJudge> judge;
  if (cloud && cloud->triangles >= least_triangles_to_guess && !cloud->points.empty()) {
    judge.emplace(scene, options, *cloud, frame, workspace);
  }

  if (!options.up && options.forward && dimension(*options.forward) == dimension(frame.up)) {
    frame.up = dimension(frame.up) == 1 ? Axis::z : Axis::y;
  } else if (!options.up && judge) {
    judge->judge_up();
  }
  frame.forward = options.forward.value_or(usual_forward(scene, frame.up));
  if (dimension(frame.forward) == dimension(frame.up)) {
    return Error{.cause = fmt::format("up ({}) and forward ({}) lie along one axis",
                                      to_string(frame.up), to_string(frame.forward)),
                 .remedy = "give --up and --forward two different axes"};
  }
  if (judge && !options.forward) judge->judge_forward();
  return frame;
}

}  // namespace repnet::convert
