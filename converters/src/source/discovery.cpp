#include "source/discovery.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "import/settings.hpp"
#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "scene/scene.hpp"
#include "source/flt_records.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

/// A model's name, taken apart: "t72_damaged_ir" is the infrared skin of t72's damaged state.
struct ModelName {
  fs::path file;
  std::string vehicle;
  std::string key;  ///< The vehicle, folded.
  std::string state = "intact";
  bool infrared = false;

  explicit ModelName(const fs::path& model) : file{model}, vehicle{model.stem()} {
    bool has_state = false;
    for (std::size_t cut = 0; (cut = vehicle.find_last_of("_-. ")) != std::string::npos && cut > 0;
         vehicle.erase(cut)) {
      const std::string word = to_lower(vehicle.substr(cut + 1));
      if (!infrared && among(word, "ir flir thermal infrared")) {
        infrared = true;
      } else if (!has_state && state_for_word(word)) {
        state = *state_for_word(word);
        has_state = true;
      } else {
        break;
      }
    }
    key = folded(vehicle);
  }
};

bool is_hidden(const fs::path& path) {
  return path.filename().string().starts_with('.') || path.filename() == "__MACOSX";
}

std::vector<ModelName> models_in(const fs::path& folder) {
  std::vector<ModelName> models;
  for (const fs::directory_entry& entry : list_folder(folder)) {
    std::error_code ignored;
    if (is_model(entry) && !is_hidden(entry) && entry.is_regular_file(ignored)) {
      models.emplace_back(folder / entry.path().filename());
    }
  }
  return models;
}

std::vector<StateFile> siblings_among(const ModelName& model,
                                      const std::vector<ModelName>& others) {
  if (model.infrared) return {};
  std::map<std::string, fs::path> by_state;
  for (const ModelName& other : others) {
    // A wreck that is packed by itself takes only its own skin.
    const bool is_own = other.state == model.state;
    if (other.key != model.key || (is_own ? !other.infrared : model.state != "intact")) continue;
    const std::string state = is_own ? "ir" : other.state + (other.infrared ? "_ir" : "");
    const auto [entry, is_new] = by_state.try_emplace(state, other.file);
    if (!is_new && extension_of(other.file) == extension_of(model.file)) entry->second = other.file;
  }
  std::vector<StateFile> siblings;
  siblings.reserve(by_state.size());
  for (const auto& [state, file] : by_state) siblings.push_back({state, file});
  return siblings;
}

bool is_vehicle_toml(const fs::path& file) {
  const std::string name = to_lower(file.filename().string());
  return name == "vehicle.toml" || name.ends_with(".vehicle.toml");
}

/// Lists a folder's candidates, and the files among them that another one takes in.
class SourceSearch {
 public:
  explicit SourceSearch(const fs::path& root) : workspace_{{root}, Limits{}} { visit(root); }

  std::vector<fs::path> sources() && {
    std::erase_if(candidates_,
                  [&](const fs::path& file) { return claimed_.contains(located(file)); });
    std::ranges::sort(candidates_);
    return std::move(candidates_);
  }

 private:
  void visit(const fs::path& folder) {
    const std::vector<ModelName> models = models_in(folder);
    for (const ModelName& model : models) {
      candidates_.push_back(model.file);
      for (const StateFile& sibling : siblings_among(model, models))
        claimed_.insert(located(sibling.file));
      if (extension_of(model.file) == "flt") claim_references(located(model.file));
    }
    for (const fs::directory_entry& entry : list_folder(folder)) {
      std::error_code ignored;
      if (is_hidden(entry)) continue;
      if (entry.is_directory(ignored)) {
        if (!entry.is_symlink(ignored)) visit(entry);
      } else if (is_vehicle_toml(entry)) {
        candidates_.push_back(entry);
        claim_settings(entry);
      }
    }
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
      if (const auto found = workspace_.find(named->name, named->folder)) claimed_.insert(*found);
    };
    claim(settings->model);
    for (const StateSetting& state : settings->states) {
      claim(state.file);
      claim(state.infrared);
    }
  }

  Workspace workspace_;
  std::vector<fs::path> candidates_;
  std::set<fs::path> claimed_;
  std::multimap<fs::path, fs::path> references_;
};

}  // namespace

std::string vehicle_name(const fs::path& model) {
  const ModelName name{model};
  return name.state == "intact" && !name.infrared ? name.vehicle : model.stem().string();
}

bool is_model(const fs::path& file) {
  return among(extension_of(file), osg_extensions) || among(extension_of(file), assimp_extensions);
}

std::vector<StateFile> state_siblings(const fs::path& model) {
  return siblings_among(ModelName{model}, models_in(model.parent_path()));
}

Result<std::vector<fs::path>> find_sources(const fs::path& folder) {
  std::error_code failure;
  if (const fs::directory_iterator probe{folder, failure}; failure) {
    return file_error(folder, "list it", failure.value());
  }
  return SourceSearch{folder}.sources();
}

}  // namespace repnet::convert
