#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <numbers>
#include <osg/AutoTransform>
#include <osg/Billboard>
#include <osg/Camera>
#include <osg/ClipNode>
#include <osg/LightSource>
#include <osg/PagedLOD>
#include <osg/ProxyNode>
#include <osg/Sequence>
#include <osg/Switch>
#include <osgSim/DOFTransform>
#include <osgSim/LightPointNode>
#include <osgSim/MultiSwitch>
#include <osgSim/ObjectRecordData>

#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "scene/images.hpp"
#include "scene/osg_files.hpp"
#include "scene/osg_lights.hpp"
#include "scene/osg_surfaces.hpp"
#include "scene/shading.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

glm::dmat4 to_glm(const osg::Matrixd& matrix) {
  return glm::make_mat4(matrix.ptr());  // Row vectors, stored by rows, need no transposing.
}

/// A joint for each freedom whose range is not empty. Tools leave the limit flags off beside ranges
/// that are meant, so the flags only say how far the ranges can be trusted.
Motion read_dof(const osgSim::DOFTransform& dof, const glm::dmat4& parent_to_file) {
  const glm::dmat4 frame = parent_to_file * to_glm(dof.getInversePutMatrix());
  const glm::dvec3 offset = glm::make_vec3(osg::Vec3d{dof.getCurrentTranslate()}.ptr());
  Motion motion{.pivot = frame * glm::dvec4{offset, 1}, .origin = "DOF"};
  const auto add = [&](Joint::Kind kind, int axis, float min, float max, float current) {
    if (!(min < max)) return;
    const bool turns = kind == Joint::Kind::turn;
    glm::dvec3 direction = frame[axis];
    const float unit = turns ? 1 : static_cast<float>(glm::length(direction));
    if (turns && glm::determinant(frame) < 0) direction = -direction;
    Joint joint{.kind = kind, .axis = glm::normalize(direction), .rest = current * unit};
    if (!turns || max - min < 1.99 * std::numbers::pi) joint.limits = {min * unit, max * unit};
    motion.joints.push_back(joint);
  };
  for (int axis = 0; axis < 3; ++axis) {
    add(Joint::Kind::slide, axis, dof.getMinTranslate()[axis], dof.getMaxTranslate()[axis],
        dof.getCurrentTranslate()[axis]);
  }
  constexpr std::array<int, 3> hpr_axes{2, 0, 1};
  constexpr unsigned long turn_about_x_flag = 0x1000'0000;  // Those for y and z follow it.
  motion.turns_are_stated = false;
  for (int i = 0; i < 3; ++i) {
    add(Joint::Kind::turn, hpr_axes.at(i), dof.getMinHPR()[i], dof.getMaxHPR()[i],
        dof.getCurrentHPR()[i]);
    const bool is_flagged = (dof.getLimitationFlags() & turn_about_x_flag >> hpr_axes.at(i)) != 0;
    if (is_flagged && dof.getMinHPR()[i] < dof.getMaxHPR()[i]) motion.turns_are_stated = true;
    motion.axes[i] =
        glm::normalize(glm::dvec3{frame[i]}) * (glm::determinant(frame) < 0 ? -1.0 : 1.0);
  }
  return motion;
}

/// What a parent decides about one child.
struct Placement {
  Distances distances;
  bool shown = true;
  glm::dmat4 offset{1};
};

Distances lod_distances(const osg::LOD& lod, unsigned child) {
  if (child >= lod.getNumRanges()) return {.from = 0, .to = 0};
  if (lod.getRangeMode() == osg::LOD::DISTANCE_FROM_EYE_POINT) {
    return {.from = std::max(0.0F, lod.getMinRange(child)), .to = lod.getMaxRange(child)};
  }
  // The ranges are sizes in pixels. The child for the largest holds right up to the eye.
  const double pixels_at_unit_distance = 2000.0 * std::max(lod.getBound().radius(), 1e-3F);
  const bool finest = std::ranges::none_of(
      lod.getRangeList(), [&](const auto& range) { return range.second > lod.getMaxRange(child); });
  return {.from = finest ? 0 : pixels_at_unit_distance / lod.getMaxRange(child),
          .to = pixels_at_unit_distance / lod.getMinRange(child)};
}

Placement placement_in(const osg::Group& parent, unsigned child) {
  Placement placement;
  const auto holds = [&](const std::vector<bool>& mask) {
    return child < mask.size() && mask[child];
  };
  if (const auto* lod = dynamic_cast<const osg::LOD*>(&parent)) {
    placement.distances = lod_distances(*lod, child);
  } else if (const auto* choice = parent.asSwitch()) {
    placement.shown = holds(choice->getValueList());
  } else if (const auto* multi = dynamic_cast<const osgSim::MultiSwitch*>(&parent)) {
    const unsigned active = multi->getActiveSwitchSet();
    placement.shown =
        active < multi->getSwitchSetList().size() && holds(multi->getValueList(active));
  } else if (dynamic_cast<const osg::Sequence*>(&parent) != nullptr) {
    placement.shown = child == 0;
  } else if (const auto* board = dynamic_cast<const osg::Billboard*>(&parent);
             board != nullptr && child < board->getPositionList().size()) {
    placement.offset = to_glm(osg::Matrixd::translate(board->getPosition(child)));
  }
  return placement;
}

/// The flags of the OpenFlight object that the node was, or 0.
unsigned object_flags(const osg::Node& source) {
  const auto* object = dynamic_cast<const osgSim::ObjectRecordData*>(source.getUserData());
  return object != nullptr ? object->_flags : 0;
}

void list_dropped(const osg::Node& source, std::vector<std::string>& dropped) {
  if (dynamic_cast<const osg::LightSource*>(&source) != nullptr) {
    dropped.emplace_back("a light source");
  }
  if (dynamic_cast<const osg::ClipNode*>(&source) != nullptr) dropped.emplace_back("a clip plane");
  const auto* automatic = dynamic_cast<const osg::AutoTransform*>(&source);
  if (dynamic_cast<const osg::Billboard*>(&source) != nullptr ||
      (automatic != nullptr && automatic->getAutoRotateMode() != osg::AutoTransform::NO_ROTATION)) {
    dropped.emplace_back("turning to face the viewer");
  }
  if (source.getUpdateCallback() != nullptr && source.asDrawable() == nullptr) {
    dropped.emplace_back("keyframe animation");
  }
  if (among(source.libraryName(), "osgFX osgParticle osgVolume osgTerrain") &&
      !source.asDrawable()) {
    dropped.push_back(
        fmt::format("the effect of an {}::{}", source.libraryName(), source.className()));
  }
  const auto* dof = dynamic_cast<const osgSim::DOFTransform*>(&source);
  constexpr unsigned long scale_flags = 0x0380'0000;
  if (dof != nullptr && (dof->getLimitationFlags() & scale_flags) != 0 &&
      dof->getMinScale() != dof->getMaxScale()) {
    dropped.emplace_back("a joint that scales");
  }
}

void describe(const osg::Node& source, Node& node) {
  for (const std::string& line : source.getDescriptions()) node.comment += to_utf8(line) + '\n';
  if (source.asSwitch() != nullptr) node.kind = Node::Kind::choice;
  if (dynamic_cast<const osg::Sequence*>(&source) != nullptr) node.kind = Node::Kind::flip_book;
  if (const auto* multi = dynamic_cast<const osgSim::MultiSwitch*>(&source)) {
    node.kind = Node::Kind::choice;
    // getValueName() checks no bounds, and the list of names can be the shorter.
    const osg::ref_ptr<osgSim::MultiSwitch> named = new osgSim::MultiSwitch{*multi};
    const auto count = static_cast<unsigned>(multi->getSwitchSetList().size());
    named->setValueName(count, "");
    for (unsigned i = 0; i < count; ++i) {
      node.masks.push_back({to_utf8(named->getValueName(i)), multi->getValueList(i)});
    }
  }
  if (const auto* lights = dynamic_cast<const osgSim::LightPointNode*>(&source)) {
    add_light_points(*lights, node);
  }
  if (source.asDrawable() && !source.asGeometry()) node.unsupported = source.className();
  list_dropped(source, node.dropped);
}

osg::Node* find_named(osg::Node& root, const std::string& name) {
  std::vector<osg::Node*> queue{&root};
  for (std::size_t i = 0; i < queue.size(); ++i) {
    if (queue[i]->getName() == name) return queue[i];
    osg::Group* const group = queue[i]->asGroup();
    for (unsigned c = 0; group && c < group->getNumChildren(); ++c) {
      queue.push_back(group->getChild(c));
    }
  }
  return nullptr;
}

class OsgReader {
 public:
  OsgReader(Scene& scene, Workspace& workspace)
      : scene_{&scene}, workspace_{&workspace}, builder_{scene, workspace.limits()} {}

  Result<> read() {
    REPNET_TRY(const OsgFile loaded, load_osg_file(scene_->file, *workspace_));
    files_.push_back(scene_->file);
    if (loaded.flt) {
      scene_->metres_per_unit = loaded.flt->metres_per_unit;
      for (const std::string& name : loaded.flt->textures) {
        builder_.texture_named(name, scene_->file);
      }
    }
    const glm::dvec3 units_per_metre{1 / scene_->metres_per_unit.value_or(1)};
    const osg::ref_ptr<osg::StateSet> no_state = new osg::StateSet;
    REPNET_CHECK(
        visit(*loaded.root, *no_state, {.offset = glm::scale(glm::dmat4{1}, units_per_metre)}));
    light_if_mostly_unlit(*scene_, *workspace_);
    for (const auto& [object, flags] : flagged_objects_) apply_object_flags(object, flags);
    return {};
  }

 private:
  using ObjectRecord = osgSim::ObjectRecordData;

  void apply_object_flags(std::size_t object, unsigned flags) {
    Node& node = scene_->nodes[object];
    if ((flags & ObjectRecord::DONT_DISPLAY_IN_DAYLIGHT) != 0) {
      node.shown = false;
    } else if ((flags & ObjectRecord::DONT_DISPLAY_AT_NIGHT) != 0) {
      node.dropped.emplace_back("hiding at night");
    }
    for (std::size_t i = object; i < node.end; ++i) {
      for (Surface& surface : scene_->nodes[i].surfaces) {
        if ((flags & ObjectRecord::DONT_ILLUMINATE) != 0) surface.material.unlit = true;
        if ((flags & ObjectRecord::FLAT_SHADED) != 0) make_faceted(surface.geometry);
      }
    }
  }

  Result<> visit(osg::Node& source, const osg::StateSet& inherited, const Placement& placement) {
    osg::Matrixd local;
    if (source.asTransform() != nullptr && source.asCamera() == nullptr) {
      source.asTransform()->computeLocalToWorldMatrix(local, nullptr);
    }
    std::optional<Motion> motion;
    if (const auto* dof = dynamic_cast<const osgSim::DOFTransform*>(&source)) {
      const glm::dmat4 above = scene_->nodes.empty() ? glm::dmat4{1} : builder_.node().to_file;
      motion = read_dof(*dof, above * placement.offset);
    }
    REPNET_CHECK(builder_.open(source.getName(), placement.offset * to_glm(local)));
    Node& node = builder_.node();
    node.motion = std::move(motion);
    node.distances = placement.distances;
    node.shown = placement.shown && source.getNodeMask() != 0;
    describe(source, node);
    const unsigned flags = object_flags(source);
    if ((flags & ObjectRecord::GROUPS_SHADOW_OBJECT) != 0) {
      workspace_->note("an object that is flagged as the model's shadow is left out");
      builder_.close();
      return {};
    }
    if (flags != 0) flagged_objects_.emplace_back(scene_->nodes.size() - 1, flags);

    osg::ref_ptr<const osg::StateSet> state = &inherited;
    if (source.getStateSet() != nullptr) {
      const osg::ref_ptr<osg::StateSet> merged = new osg::StateSet{inherited};
      merged->merge(*source.getStateSet());
      state = merged;
    }
    if (osg::Geometry* geometry = source.asGeometry()) {
      const auto index_of = [this](const osg::Image& image) { return texture_for(image); };
      REPNET_CHECK(add_osg_geometry(*geometry, *state, index_of, builder_));
    } else if (osg::Group* group = source.asGroup()) {
      REPNET_CHECK(visit_children(*group, *state));
    }
    builder_.close();
    return {};
  }

  Result<> visit_children(osg::Group& group, const osg::StateSet& state) {
    for (unsigned i = 0; i < group.getNumChildren(); ++i) {
      REPNET_CHECK(visit(*group.getChild(i), state, placement_in(group, i)));
    }
    const auto visit_files = [&](auto* holder) -> Result<> {
      for (unsigned i = group.getNumChildren(); holder && i < holder->getNumFileNames(); ++i) {
        REPNET_CHECK(visit_reference(holder->getFileName(i), group.getUserData(), state,
                                     placement_in(group, i)));
      }
      return {};
    };
    REPNET_CHECK(visit_files(dynamic_cast<osg::ProxyNode*>(&group)));
    return visit_files(dynamic_cast<osg::PagedLOD*>(&group));
  }

  /// `reference` is a file's name, or "file<node>" for one node of it.
  Result<> visit_reference(const std::string& reference, osg::Referenced* palettes,
                           const osg::StateSet& state, const Placement& placement) {
    const std::size_t bracket = reference.ends_with('>') ? reference.find('<') : std::string::npos;
    const auto leave_out = [&](std::string_view cause, std::string remedy) {
      workspace_->warn(loss::missing_file, files_.back(),
                       fmt::format("an external reference is left out: {}", cause),
                       std::move(remedy));
      return Result<>{};
    };
    const Result<fs::path> file =
        workspace_->find(reference.substr(0, bracket), files_.back().parent_path());
    if (!file) return leave_out(file.error().cause, file.error().remedy);
    if (!among(extension_of(*file), osg_extensions)) {
      return leave_out(fmt::format("'{}' is of another family of formats", reference),
                       "convert it to this model's format, or give --accept missing_file");
    }
    if (std::ranges::find(files_, *file) != files_.end()) {
      return Error{.code = Errc::malformed,
                   .file = files_.back(),
                   .cause = fmt::format("its external reference '{}' leads back to it", reference),
                   .remedy = "remove that reference"};
    }
    REPNET_TRY(const OsgFile loaded, load_osg_file(*file, *workspace_, palettes).in(*file));
    osg::Node* root = loaded.root;
    if (bracket != std::string::npos) {
      root = find_named(*root, reference.substr(bracket + 1, reference.size() - bracket - 2));
    }
    if (root == nullptr) {
      return leave_out(fmt::format("'{}' names no node", reference),
                       "correct the reference, or give --accept missing_file");
    }
    // An OpenFlight reference has no name of its own: its file's is what the modeller sees.
    if (std::string& name = builder_.node().name; name.empty() && bracket == std::string::npos) {
      name = to_utf8(file->stem().string());
    }
    files_.push_back(*file);
    REPNET_CHECK(visit(*root, state, placement));
    files_.pop_back();
    return {};
  }

  std::uint32_t texture_for(const osg::Image& image) {
    if (image.data() == nullptr) {
      const std::uint32_t index = builder_.texture_named(image.getFileName(), files_.back());
      scene_->textures[index].flip_dds = extension_of(files_.back()) != "flt";
      return index;
    }
    const auto [entry, is_new] = embedded_.emplace(&image, scene_->textures.size());
    if (is_new) {
      Texture texture{.name = image.getFileName(), .model = files_.back()};
      if (Result<Image> pixels = to_image(image, workspace_->limits())) {
        texture.pixels = *std::move(pixels);
      } else {
        texture.failure = pixels.error();
      }
      scene_->textures.push_back(std::move(texture));
    }
    return entry->second;
  }

  Scene* scene_;
  Workspace* workspace_;
  SceneBuilder builder_;
  std::vector<fs::path> files_;  ///< The chain of references to the one being read.
  std::map<osg::ref_ptr<const osg::Image>, std::uint32_t> embedded_;
  std::vector<std::pair<std::size_t, unsigned>> flagged_objects_;
};

}  // namespace

Result<Scene> read_with_osg(const fs::path& file, Workspace& workspace) {
  Scene scene{.file = file,
              .up = Axis::z,
              .forward = Axis::y,
              .axes_are_customary = true,
              .forward_is_y_when_z_is_up = true};
  REPNET_CHECK(OsgReader(scene, workspace).read());
  return scene;
}

}  // namespace repnet::convert
