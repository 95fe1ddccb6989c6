#include "source/discovery.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "import/settings.hpp"
#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "scene/flightgear/catalogue.hpp"
#include "scene/flightgear/vehicles.hpp"
#include "scene/scene.hpp"
#include "source/flt_records.hpp"
#include "source/names.hpp"
#include "source/siblings.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

bool is_vehicle_toml(const fs::path& file) {
  const std::string name = to_lower(file.filename().string());
  return name == "vehicle.toml" || name.ends_with(".vehicle.toml");
}

/// Lists a folder's candidates, and the files among them that another one takes in.
class SourceSearch {
 public:
  explicit SourceSearch(const fs::path& root) : root_{root}, workspace_{{root}, Limits{}} {
    visit(workspace_.folders().front());
  }

  std::vector<FoundVehicle> vehicles() && {
    std::vector<fs::path> models;
    for (const auto& [folder, names] : models_) {
      for (const ModelName& model : names) models.push_back(model.file);
    }
    auto [found, accounted_for] = flightgear::take_inventory(xml_files_, models, workspace_);
    for (const fs::path& model : models) {
      if (!accounted_for.contains(model)) found.push_back({model});
    }
    for (const FoundVehicle& vehicle : found) claim_siblings(vehicle.source);
    // A vehicle.toml that names the XML beside a model stands for that model too.
    flightgear::Catalogue catalogue{workspace_};
    for (const fs::path& xml : named_xml_files_) {
      if (const auto& model = catalogue.outline(xml).model) claimed_.insert(*model);
    }
    for (const fs::path& settings : settings_) found.push_back({settings});

    const auto is_claimed = [&](const fs::path& file) { return claimed_.contains(file); };
    std::erase_if(found, [&](const FoundVehicle& vehicle) { return is_claimed(vehicle.source); });
    for (FoundVehicle& vehicle : found) {
      respell(vehicle.source);
      for (std::vector<fs::path>* files : {&vehicle.variants, &vehicle.spares}) {
        std::erase_if(*files, is_claimed);
        for (fs::path& file : *files) respell(file);
      }
    }
    std::ranges::sort(found, {}, &FoundVehicle::source);
    return std::move(found);
  }

 private:
  void visit(const fs::path& folder) {
    for (const ModelName& model : models_[folder] = models_in(folder)) {
      if (extension_of(model.file) == "flt") claim_references(model.file);
    }
    for (const fs::directory_entry& entry : list_folder(folder)) {
      std::error_code ignored;
      if (is_hidden(entry)) continue;
      if (entry.is_directory(ignored)) {
        if (!entry.is_symlink(ignored)) visit(entry);
      } else if (is_vehicle_toml(entry)) {
        settings_.push_back(entry);
        claim_settings(entry);
      } else if (extension_of(entry) == "xml" && entry.is_regular_file(ignored)) {
        xml_files_.push_back(entry);
      }
    }
  }

  /// From the root as the caller spelt it.
  void respell(fs::path& file) const {
    file = root_ / file.lexically_relative(workspace_.folders().front());
  }

  void claim_siblings(const fs::path& source) {
    const std::vector<StateFile> siblings =
        is_model(source) ? siblings_among(ModelName{source}, models_[source.parent_path()])
                         : state_siblings(source);
    for (const StateFile& sibling : siblings) claimed_.insert(sibling.file);
  }

  // A file that cannot be read claims nothing; packing it will say what is wrong.

  void claim_references(const fs::path& model) {
    const Result<Bytes> bytes = read_file(model, workspace_.limits().decoded_bytes);
    const Result<FltOutline> outline = bytes ? outline_flt(*bytes) : bytes.error();
    if (!outline) return;
    for (const std::string& reference : outline->references) {
      const auto file =
          workspace_.find(reference.substr(0, reference.find('<')), model.parent_path());
      // Files that name each other must not all vanish from the list.
      if (file && !leads_to(*file, model)) {
        claimed_.insert(*file);
        references_.emplace(model, *file);
      }
    }
  }

  [[nodiscard]] bool leads_to(const fs::path& from, const fs::path& to) const {
    std::set<fs::path> seen{from};
    for (std::vector<fs::path> open{from}; !open.empty();) {
      const auto [first, last] = references_.equal_range(open.back());
      open.pop_back();
      for (auto edge = first; edge != last; ++edge) {
        if (seen.insert(edge->second).second) open.push_back(edge->second);
      }
    }
    return seen.contains(to);
  }

  void claim_settings(const fs::path& file) {
    const Result<Settings> settings = read_settings(file);
    if (!settings) return;
    const auto claim = [&](const std::optional<FileSetting>& named) {
      if (!named) return;
      const auto found = workspace_.find(named->name, named->folder);
      if (found) claimed_.insert(*found);
      if (found && extension_of(*found) == "xml") named_xml_files_.push_back(*found);
    };
    claim(settings->model);
    for (const StateSetting& state : settings->states) {
      claim(state.file);
      claim(state.infrared);
    }
  }

  fs::path root_;
  Workspace workspace_;
  std::map<fs::path, std::vector<ModelName>> models_;  ///< By folder.
  std::vector<fs::path> xml_files_;
  std::vector<fs::path> settings_;
  std::vector<fs::path> named_xml_files_;  ///< By the settings.
  std::set<fs::path> claimed_;
  std::multimap<fs::path, fs::path> references_;
};

}  // namespace

bool is_model(const fs::path& file) {
  return among(extension_of(file), osg_extensions) || among(extension_of(file), assimp_extensions);
}

Result<std::vector<FoundVehicle>> find_vehicles(const fs::path& folder) {
  std::error_code failure;
  if (const fs::directory_iterator probe{folder, failure}; failure) {
    return file_error(folder, "list it", failure.value());
  }
  return SourceSearch{folder}.vehicles();
}

Result<std::vector<fs::path>> find_sources(const fs::path& folder) {
  REPNET_TRY(const std::vector<FoundVehicle> vehicles, find_vehicles(folder));
  std::vector<fs::path> sources;
  sources.reserve(vehicles.size());
  for (const FoundVehicle& vehicle : vehicles) sources.push_back(vehicle.source);
  return sources;
}

}  // namespace repnet::convert
