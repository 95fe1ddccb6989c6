// A vehicle is an XML file that no other includes or has as a sub-model. Those that draw the same
// model files are variants of one vehicle, nearly always its liveries. Aircraft also come with
// pieces that nothing uses any more, and these are told by the company that they keep.

#include "scene/flightgear/vehicles.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "scene/flightgear/catalogue.hpp"
#include "source/names.hpp"

namespace repnet::convert::flightgear {
namespace {

namespace fs = std::filesystem;

/// The XML files that draw one set of model files.
struct Family {
  std::vector<fs::path> files;  ///< The preferred one first.
  std::set<fs::path> pieces;    ///< Of them all, XML too.
  std::set<fs::path> geometry;
  fs::path body;  ///< The first model file. Empty if none was found.

  /// Whether `folder` lies below this vehicle's and is one for its fittings, as "Lights" is.
  [[nodiscard]] bool keeps_fittings_in(const fs::path& folder) const {
    const fs::path home = files.front().parent_path();
    const auto is_there = [&](const fs::path& piece) { return piece.parent_path() == folder; };
    return folder != home && lies_in(folder, home) && !lies_in(body, folder) &&
           std::ranges::any_of(pieces, is_there);
  }

  /// Whether it is named as lamps are, or lies in a folder that is.
  [[nodiscard]] bool is_lamp() const {
    const Words words = words_of(files.front().stem().string());
    return (!words.empty() && among(words.back(), "light lights lamp lamps")) ||
           among(folded(files.front().parent_path().filename().string()), "lights lamps");
  }

  [[nodiscard]] bool has_spare_lamp(const Family& other) const {
    return other.is_lamp() && !is_lamp() &&
           lies_in(other.files.front(), files.front().parent_path());
  }

  /// Whether all that `other` draws is among this vehicle's fittings.
  [[nodiscard]] bool is_fitted_with(const Family& other) const {
    return !other.geometry.empty() && !other.geometry.contains(body) &&
           std::ranges::includes(geometry, other.geometry);
  }
};

std::vector<fs::path> outermost_of(const std::vector<fs::path>& xml_files, Catalogue& catalogue) {
  std::set<fs::path> inner;
  for (const fs::path& xml : xml_files) {
    const Outline& outline = catalogue.outline(xml);
    if (!outline.is_model) continue;
    inner.insert(outline.included.begin(), outline.included.end());
    // Files that name each other must not all vanish from the list.
    const std::vector<fs::path> pieces = catalogue.pieces(xml);
    if (std::ranges::count(pieces, xml) == 0) inner.insert(pieces.begin(), pieces.end());
  }
  std::vector<fs::path> outermost;
  std::ranges::copy_if(xml_files, std::back_inserter(outermost), [&](const fs::path& xml) {
    return catalogue.outline(xml).is_model && !inner.contains(xml);
  });
  return outermost;
}

std::vector<Family> families_of(const std::vector<fs::path>& outermost, Catalogue& catalogue) {
  std::map<std::set<fs::path>, Family> by_geometry;
  for (const fs::path& xml : outermost) {
    std::vector<fs::path> pieces = catalogue.pieces(xml);
    const auto lists = std::ranges::stable_partition(pieces, std::not_fn(is_xml));
    const std::set<fs::path> geometry{pieces.begin(), lists.begin()};
    // One whose own model is absent is to fail by itself, and say so.
    const Outline& outline = catalogue.outline(xml);
    const bool is_alone = geometry.empty() || (!outline.model && !outline.model_name.empty());
    Family& family = by_geometry[is_alone ? std::set{xml} : geometry];
    family.files.push_back(xml);
    family.pieces.insert(pieces.begin(), pieces.end());
    if (is_alone) continue;
    family.geometry = geometry;
    family.body = pieces.front();
  }
  std::vector<Family> families;
  for (auto& [geometry, family] : by_geometry) {
    sort_by_preference(family.files, family.body);
    families.push_back(std::move(family));
  }
  return families;
}

/// The model, if packing that reads the same XML. It then keeps its name and its states.
fs::path source_of(const Family& family, const std::vector<fs::path>& models,
                   Catalogue& catalogue) {
  const fs::path& xml = family.files.front();
  for (const fs::path& model : models) {
    if (model.parent_path() != xml.parent_path() || !is_ac3d(model)) continue;
    const std::vector<fs::path> side_files = catalogue.side_files(model);
    if (!side_files.empty() && side_files.front() == xml) return model;
  }
  return xml;
}

}  // namespace

Inventory take_inventory(const std::vector<fs::path>& xml_files,
                         const std::vector<fs::path>& models, const Workspace& workspace) {
  Catalogue catalogue{workspace};
  const std::vector<Family> families = families_of(outermost_of(xml_files, catalogue), catalogue);
  const auto owner_of = [&](const Family& spare) {
    return std::ranges::find_if(families, [&](const Family& family) {
      return family.is_fitted_with(spare) || family.has_spare_lamp(spare) ||
             family.keeps_fittings_in(spare.files.front().parent_path());
    });
  };

  Inventory inventory;
  for (const Family& family : families) {
    inventory.accounted_for.insert(family.pieces.begin(), family.pieces.end());
  }
  std::vector<Family> candidates = families;
  for (const fs::path& model : models) {
    if (!inventory.accounted_for.contains(model)) candidates.push_back({.files = {model}});
  }
  std::map<const Family*, std::vector<fs::path>> spares;
  std::set<const Family*> owned;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const auto owner = owner_of(candidates[i]);
    // Only a vehicle can own a spare, or the spare would be listed nowhere.
    if (owner == families.end() || owner_of(*owner) != families.end()) continue;
    std::ranges::copy(candidates[i].files, std::back_inserter(spares[&*owner]));
    inventory.accounted_for.insert(candidates[i].files.begin(), candidates[i].files.end());
    if (i < families.size()) owned.insert(&families[i]);
  }
  for (const Family& family : families) {
    if (owned.contains(&family)) continue;
    inventory.vehicles.push_back({.source = source_of(family, models, catalogue),
                                  .variants = {family.files.begin() + 1, family.files.end()},
                                  .spares = spares[&family]});
    inventory.accounted_for.insert(inventory.vehicles.back().source);
  }
  return inventory;
}

}  // namespace repnet::convert::flightgear
