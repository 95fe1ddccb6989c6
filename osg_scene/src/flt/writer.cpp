#include "flt/writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <osg/LOD>
#include <osgSim/DOFTransform>
#include <osgSim/LightPointNode>
#include <osgSim/MultiSwitch>

#include "flt/instances.hpp"
#include "flt/surfaces.hpp"
#include "repnet/try.hpp"

namespace repnet::scene::flt {
namespace {

constexpr std::size_t group_bytes = 44;
constexpr std::size_t dof_bytes = 384;

Record header_record() {
  constexpr std::int32_t version = 1610;
  constexpr std::uint32_t saves_normals = 0x8000'0000;
  constexpr std::int16_t double_precision = 1;
  constexpr std::int32_t made_as_openflight = 100;
  return Record{Opcode::header, 324}
      .put_text(4, "db")
      .put(12, version)
      .put(60, std::int16_t{1})  // The multiplier of the unit, whose code of 0 means metres.
      .put(64, saves_normals)
      .put(126, double_precision, made_as_openflight);
}

Record dof_record(const osgSim::DOFTransform& dof) {
  const osg::Matrixd& frame = dof.getInversePutMatrix();
  Record record{Opcode::dof};
  record.put_point(16, frame.getTrans())
      .put_point(40, osg::Vec3d{osg::X_AXIS} * frame)
      .put_point(64, osg::Vec3d{osg::Y_AXIS} * frame);
  // Each range is the least, the most, the present value and a step.
  for (const int axis : {2, 1, 0})
    record.append(double{dof.getMinTranslate()[axis]}, double{dof.getMaxTranslate()[axis]}, 0.0,
                  0.0);
  for (const int pitch_roll_yaw : {1, 2, 0}) {
    record.append(osg::RadiansToDegrees(double{dof.getMinHPR()[pitch_roll_yaw]}),
                  osg::RadiansToDegrees(double{dof.getMaxHPR()[pitch_roll_yaw]}), 0.0, 0.0);
  }
  for (int scale = 0; scale < 3; ++scale) record.append(1.0, 1.0, 1.0, 0.0);
  return record.append(static_cast<std::uint32_t>(dof.getLimitationFlags()), 0);
}

Record switch_record(const osgSim::MultiSwitch& choice) {
  const auto& masks = choice.getSwitchSetList();
  const std::uint32_t words = (choice.getNumChildren() + 31) / 32;
  Record record{Opcode::switch_node};
  record.put(16, choice.getActiveSwitchSet(), static_cast<std::uint32_t>(masks.size()), words);
  for (const osgSim::MultiSwitch::ValueList& mask : masks) {
    std::vector<std::uint32_t> bits(words);
    for (std::size_t child = 0; child < mask.size(); ++child)
      bits[child / 32] |= (mask[child] ? 1U : 0U) << child % 32;
    for (const std::uint32_t word : bits) record.append(word);
  }
  return record;
}

Record light_record(const osgSim::LightPointNode& node, const osgSim::ConeSector* cone) {
  constexpr std::uint32_t no_back_colour = 0x4000'0000;
  constexpr std::uint32_t in_perspective = 0x0080'0000;
  constexpr std::uint32_t flashing = 0x0040'0000;
  constexpr std::uint32_t by_day_dusk_and_night = 0x0001'C000;
  const osgSim::LightPoint& point = node.getLightPoint(0);
  const float lobe_deg = cone != nullptr ? 2 * osg::RadiansToDegrees(cone->getAngle()) : 360;
  Record record{Opcode::light_point, 156};
  record.put(24, point._intensity)
      .put(56, node.getMinPixelSize(), node.getMaxPixelSize(), 2 * point._radius)
      .put(96, cone != nullptr ? 1 : 0, lobe_deg, lobe_deg)
      .put(140, no_back_colour | in_perspective | by_day_dusk_and_night |
                    (point._blinkSequence ? flashing : 0));
  if (!point._blinkSequence) return record;
  double dark_s = 0;
  double lit_s = 0;
  osg::Vec4f colour;
  point._blinkSequence->getPulse(0, dark_s, colour);
  point._blinkSequence->getPulse(1, lit_s, colour);
  return record.put(120, static_cast<float>(dark_s + lit_s),
                    static_cast<float>(point._blinkSequence->getPhaseShift()),
                    static_cast<float>(lit_s));
}

/// Lists each geometry as often as it is drawn. Only geometry is shared in the file, so switches
/// within shared switches multiply, and `bytes` bounds that.
Result<> list_uses(const osg::Node& node, FltGeometry kind, const Limits& limits,
                   std::uint64_t& bytes, std::vector<const osg::Geometry*>& uses) {
  constexpr std::uint64_t bytes_per_corner = 35;
  bytes += dof_bytes;
  if (const osg::Geometry* geometry = node.asGeometry()) {
    uses.push_back(geometry);
    if (kind == FltGeometry::faces)
      bytes += bytes_per_corner * geometry->getPrimitiveSet(0)->getNumIndices();
  }
  const osg::Group* group = node.asGroup();
  for (unsigned i = 0; group != nullptr && i < group->getNumChildren(); ++i)
    REPNET_CHECK(list_uses(*group->getChild(i), kind, limits, bytes, uses));
  return limits.check(&Limits::representation_bytes, bytes, "the size of the export");
}

class HierarchyWriter {
 public:
  HierarchyWriter(const Instances& instances, FltGeometry kind, Palettes& palettes)
      : instances_{instances}, kind_{kind}, palettes_{palettes} {}

  /// All that follows the palettes.
  Bytes write(const osg::Group& root) {
    write_children(file_, [&] {
      for (std::int16_t number = 0; const osg::Geometry* geometry : instances_.definitions()) {
        Record{Opcode::instance_definition}.put(6, number++).write_to(file_);
        write_children(file_, [&] { write_object(*geometry, kind_, palettes_, file_); });
      }
      write_node(root);
    });
    return std::move(file_);
  }

 private:
  void write_node(const osg::Node& node) {
    if (const osg::Geometry* geometry = node.asGeometry()) {
      write_geometry(*geometry);
    } else if (const auto* light = dynamic_cast<const osgSim::LightPointNode*>(&node)) {
      write_light(*light);
    } else if (const auto* lod = dynamic_cast<const osg::LOD*>(&node)) {
      write_levels(*lod);
    } else {
      write_group(*node.asGroup());
    }
  }

  void write_named(Record record, const osg::Node& node) {
    constexpr std::size_t id_bytes = 8;
    record.put_text(4, node.getName(), id_bytes).write_to(file_);
    if (node.getName().size() >= id_bytes)
      Record{Opcode::long_id}.put_text(4, node.getName()).write_to(file_);
    if (node.getNumDescriptions() == 0) return;
    Record{Opcode::comment}
        .put_text(4, fmt::to_string(fmt::join(node.getDescriptions(), "\n")))
        .write_to(file_);
  }

  void write_group(const osg::Group& group) {
    if (const auto* dof = dynamic_cast<const osgSim::DOFTransform*>(&group)) {
      write_named(dof_record(*dof), group);
    } else if (const auto* choice = dynamic_cast<const osgSim::MultiSwitch*>(&group)) {
      write_named(switch_record(*choice), group);
      for (std::uint32_t mask = 0; mask < choice->getSwitchSetList().size(); ++mask) {
        const std::string& name = choice->getValueName(mask);
        if (!name.empty())
          Record{Opcode::indexed_string}.put(4, mask).put_text(8, name).write_to(file_);
      }
    } else {
      write_named(Record{Opcode::group, group_bytes}, group);
    }
    if (group.getNumChildren() == 0) return;
    write_children(file_, [&] {
      for (unsigned i = 0; i < group.getNumChildren(); ++i) write_node(*group.getChild(i));
    });
  }

  /// OpenFlight has a record for each range.
  void write_levels(const osg::LOD& lod) {
    for (unsigned i = 0; i < lod.getNumChildren(); ++i) {
      write_named(Record{Opcode::lod, 80}
                      .put(16, double{lod.getMaxRange(i)}, double{lod.getMinRange(i)})
                      .put_point(40, lod.getCenter()),
                  lod);
      write_children(file_, [&] { write_node(*lod.getChild(i)); });
    }
  }

  void write_light(const osgSim::LightPointNode& node) {
    const osgSim::LightPoint& point = node.getLightPoint(0);
    const auto* cone = dynamic_cast<const osgSim::ConeSector*>(point._sector.get());
    write_named(light_record(node, cone), node);
    const Vertex vertex{.position = point._position,
                        .normal = cone != nullptr ? cone->getAxis() : osg::Z_AXIS,
                        .colour = point._color};
    write_as_child(Record{Opcode::vertex_list}.append(palettes_.add(vertex)), file_);
  }

  void write_geometry(const osg::Geometry& geometry) {
    const Instances::Reference* instance = instances_.find(geometry);
    if (instance == nullptr) return write_object(geometry, kind_, palettes_, file_);
    const Record reference = Record{Opcode::instance_reference}.put(6, instance->number);
    if (instance->offset == osg::Vec3f{}) return reference.write_to(file_);

    // OSG ignores a matrix on the reference itself.
    Record{Opcode::group, group_bytes}.write_to(file_);
    const osg::Matrixf move = osg::Matrixf::translate(instance->offset);
    Record matrix{Opcode::matrix};
    for (const float element : std::span{move.ptr(), 16}) matrix.append(element);
    matrix.write_to(file_);
    write_as_child(reference, file_);
  }

  const Instances& instances_;
  FltGeometry kind_;
  Palettes& palettes_;
  Bytes file_;
};

}  // namespace

Result<Draft> write(const osg::Group& graph, std::string_view stem, FltGeometry kind,
                    const Limits& limits) {
  std::vector<const osg::Geometry*> uses;
  std::uint64_t bytes = 0;
  REPNET_CHECK(list_uses(graph, kind, limits, bytes, uses));
  if (kind == FltGeometry::faces) uses.clear();
  const Instances instances{uses, std::min(0.0005F, graph.getBound().radius() / 10'000)};
  Palettes palettes;
  const Bytes hierarchy = HierarchyWriter{instances, kind, palettes}.write(graph);

  Draft draft;
  header_record().write_to(draft.content);
  REPNET_CHECK(palettes.write_to(draft, stem));
  ByteWriter{draft.content}.append(hierarchy);
  return draft;
}

}  // namespace repnet::scene::flt
