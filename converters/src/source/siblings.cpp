#include "source/siblings.hpp"

#include <algorithm>
#include <map>

#include "repnet/text.hpp"
#include "scene/flightgear/catalogue.hpp"
#include "source/discovery.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

constexpr const char* name_separators = "_-. ";
constexpr std::string_view infrared_words = "ir flir thermal infrared";
constexpr std::string_view paint_words =
    "desert sand tan woodland forest jungle green olive od drab nato winter snow arctic white "
    "summer autumn urban grey gray black brown khaki camo camouflage";

/// How far a skin's name is from a model's, if it may be that model's. Heat does not show paint,
/// so one skin often serves them all: bmp2_ir_good for bmp2_desert_good.
std::optional<int> skin_distance(const ModelName& model, const ModelName& skin,
                                 std::span<const ModelName> others) {
  if (skin.key == model.key) return 0;
  if (skin.key == model.unpainted) return 1;
  // Any other last word is taken for a paint only if no other model could own the skin.
  const auto extends = [&](const ModelName& name) {
    return name.key.substr(0, name.key.find_last_of(name_separators)) == skin.key;
  };
  const auto is_rival = [&](const ModelName& other) {
    return !other.infrared && other.key != model.key &&
           (extends(other) || other.key == skin.key || other.unpainted == skin.key);
  };
  return extends(model) && std::ranges::none_of(others, is_rival) ? std::optional{2} : std::nullopt;
}

/// A FlightGear vehicle's states are XML files beside it, or else models beside its own.
std::vector<StateFile> siblings_of_xml(const fs::path& xml) {
  const Workspace workspace{{xml.parent_path()}, Limits{}};
  flightgear::Catalogue catalogue{workspace};
  std::vector<ModelName> others;
  for (const fs::directory_entry& entry : list_folder(xml.parent_path())) {
    if (flightgear::is_xml(entry) && !is_hidden(entry)) others.emplace_back(entry);
  }
  std::vector<StateFile> siblings = siblings_among(ModelName{xml}, others);
  std::erase_if(siblings, [&](const StateFile& sibling) {
    return !catalogue.outline(located(sibling.file)).is_model;
  });
  const std::optional<fs::path> model = catalogue.outline(located(xml)).model;
  if (!model || !is_model(*model)) return siblings;
  for (const StateFile& sibling : state_siblings(*model)) {
    if (std::ranges::count(siblings, sibling.state, &StateFile::state) == 0) {
      siblings.push_back(sibling);
    }
  }
  return siblings;
}

}  // namespace

ModelName::ModelName(const fs::path& model) : file{model}, vehicle{model.stem()} {
  bool has_state = false;
  std::string paint;
  for (std::size_t cut = 0;
       (cut = vehicle.find_last_of(name_separators)) != std::string::npos && cut > 0;
       vehicle.erase(cut)) {
    const std::string word = to_lower(vehicle.substr(cut + 1));
    if (!infrared && among(word, infrared_words)) {
      infrared = true;
    } else if (!has_state && paint.empty() && state_for_word(word)) {
      state = *state_for_word(word);
      has_state = true;
    } else if (among(word, paint_words)) {
      paint.insert(0, vehicle.substr(cut));
    } else {
      break;
    }
  }
  unpainted = folded(vehicle);
  vehicle += paint;
  key = folded(vehicle);
}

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

std::vector<StateFile> siblings_among(const ModelName& model, std::span<const ModelName> others) {
  if (model.infrared) return {};
  // The nearest name wins, and then the model's own format.
  std::map<std::string, std::pair<std::pair<int, bool>, fs::path>> by_state;
  for (const ModelName& other : others) {
    // A wreck that is packed by itself takes only its own skin.
    const bool is_own = other.state == model.state;
    if (is_own ? !other.infrared : model.state != "intact") continue;
    if (!other.infrared && other.key != model.key) continue;
    const std::optional<int> distance = skin_distance(model, other, others);
    if (!distance) continue;
    const std::string state = is_own ? "ir" : other.state + (other.infrared ? "_ir" : "");
    const std::pair rank{*distance, extension_of(other.file) != extension_of(model.file)};
    const auto [entry, is_new] = by_state.try_emplace(state, rank, other.file);
    if (rank < entry->second.first) entry->second = {rank, other.file};
  }
  std::vector<StateFile> siblings;
  siblings.reserve(by_state.size());
  for (const auto& [state, best] : by_state) siblings.push_back({state, best.second});
  return siblings;
}

std::string vehicle_name(const fs::path& model) {
  const ModelName name{model};
  return name.state == "intact" && !name.infrared ? name.vehicle : model.stem().string();
}

std::vector<StateFile> state_siblings(const fs::path& model) {
  if (flightgear::is_xml(model)) return siblings_of_xml(model);
  return siblings_among(ModelName{model}, models_in(model.parent_path()));
}

}  // namespace repnet::convert
