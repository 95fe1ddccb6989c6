#include "scene/fbx_outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "repnet/text.hpp"
#include "scene/wavefront_lines.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

struct FbxObject {
  std::string_view type;     ///< "Model", "Geometry", ...
  std::string_view subtype;  ///< "Mesh", "LodGroup", ...
  std::string_view name;
  std::map<std::string_view, float> properties;
  std::vector<FbxObject*> members;  ///< In the order of their connections.
  bool is_listed = false;

  [[nodiscard]] float property(std::string_view key, float usual) const {
    const auto found = properties.find(key);
    return found == properties.end() ? usual : found->second;
  }
};

/// A text file has "Model::hull", and a binary one "hull\0\1Model".
std::string_view fbx_object_name(std::string_view full) {
  if (full.starts_with("Model::")) return full.substr(7);
  return full.substr(0, full.find('\0'));
}

/// By their numbers. The root is "0".
std::map<std::string_view, FbxObject> link_fbx_objects(const FbxRecords& fbx) {
  std::map<std::string_view, FbxObject> objects;
  std::string_view section;
  FbxObject* open = nullptr;
  for (const FbxRecord& record : fbx.records) {
    if (record.depth == 0) section = record.name;
    if (record.depth <= 1) open = nullptr;
    if (section == "Objects" && record.depth == 1) {
      open = &objects[record.value(0)];
      open->type = record.name;
      open->name = fbx_object_name(record.value(1));
      open->subtype = record.value(2);
    } else if (open != nullptr && record.name == "P") {
      if (const auto value = decimal_number(record.value(4))) {
        open->properties[record.value(0)] = *value;
      }
    } else if (section == "Connections" && record.value(0) == "OO") {
      objects[record.value(2)].members.push_back(&objects[record.value(1)]);
    }
  }
  return objects;
}

/// Where each level of a LOD group gives way to the next.
std::vector<double> lod_thresholds(const FbxObject& group, std::size_t levels) {
  std::vector<double> ends;
  for (std::size_t level = 0; level + 1 < levels; ++level) {
    const double start = ends.empty() ? 0 : ends.back();
    double end = 0;
    for (const FbxObject* member : group.members) {
      if (member->type != "NodeAttribute") continue;
      if (member->property("ThresholdsUsedAsPercentage", 0) != 0) continue;
      end = member->property(fmt::format("Thresholds|Level{}", level), 0);
    }
    // Shares of the screen, and thresholds that are left out, still give an order.
    ends.push_back(end > start ? end : 2 * start + 1000);
  }
  ends.push_back(Distances{}.to);
  return ends;
}

NodeDetails describe_fbx_model(const FbxObject& model) {
  NodeDetails details{
      .name = std::string{model.name},
      .shown = model.property("Visibility", 1) > 0 && model.property("Show", 1) > 0};
  for (const FbxObject* member : model.members) {
    if (member->type == "Geometry" && !among(member->subtype, "Mesh Line Shape")) {
      details.unsupported = to_utf8(member->subtype);
    }
  }
  return details;
}

}  // namespace

std::vector<NodeDetails> outline_fbx(const FbxRecords& fbx) {
  std::map<std::string_view, FbxObject> objects = link_fbx_objects(fbx);
  std::vector<NodeDetails> outline;
  std::vector<std::pair<FbxObject*, NodeDetails>> pending;
  const auto queue_children = [&](const FbxObject& parent) {
    std::vector<FbxObject*> children = parent.members;
    std::erase_if(children, [](const FbxObject* child) { return child->type != "Model"; });
    const bool is_lod = parent.subtype == "LodGroup";
    const std::vector<double> ends = lod_thresholds(parent, is_lod ? children.size() : 0);
    for (std::size_t i = children.size(); i-- > 0;) {
      NodeDetails details = describe_fbx_model(*children[i]);
      if (is_lod) {
        details.distances = {.from = i == 0 ? 0 : ends[i - 1], .to = ends[i]};
        details.shown = true;  // Maya hides the levels that were not on show when it saved.
      }
      pending.emplace_back(children[i], std::move(details));
    }
  };
  queue_children(objects["0"]);
  while (!pending.empty()) {
    auto [model, details] = std::move(pending.back());
    pending.pop_back();
    outline.push_back(std::move(details));
    // Connections may form a loop.
    if (!std::exchange(model->is_listed, true)) queue_children(*model);
  }
  return outline;
}

}  // namespace repnet::convert
