#include "scene/flightgear/catalogue.hpp"

#include <algorithm>
#include <set>

#include "scene/flightgear/paths.hpp"
#include "scene/flightgear/property_list.hpp"
#include "source/names.hpp"

namespace repnet::convert::flightgear {
namespace {

namespace fs = std::filesystem;

bool are_namesakes(const fs::path& a, const fs::path& b) {
  return folded(a.stem().string()) == folded(b.stem().string());
}

std::vector<fs::path> xml_files_beside(const fs::path& file) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : list_folder(file.parent_path())) {
    if (is_xml(entry) && !entry.path().filename().string().starts_with('.')) files.push_back(entry);
  }
  return files;
}

Outline read_outline(const fs::path& xml, const Workspace& workspace) {
  if (!workspace.permit(xml)) return {};
  const Result<PropertyList> list = read_property_list(xml, workspace);
  if (!list) {
    const Result<std::string> text = workspace.peek_text(xml);
    const auto has = [&](const char* words) {
      return text && text->find(words) != std::string::npos;
    };
    return {.failure = list.error(),
            .is_model = has("<PropertyList") && (has("<path>") || has("include="))};
  }
  Outline outline{.included = list->included};
  const auto found = [&](const std::string& name) -> std::optional<fs::path> {
    if (name.empty()) return std::nullopt;
    outline.is_model = outline.is_model || is_xml(name) || is_model(name);
    const Result<fs::path> file = locate(name, xml.parent_path(), workspace);
    return file ? std::optional{*file} : std::nullopt;
  };
  const std::string& path = list->root["path"].value;
  outline.model = found(path);
  outline.model_name = path.substr(path.find_last_of("/\\") + 1);
  for (const Property* sub_model : list->root.all("model")) {
    if (const auto file = found((*sub_model)["path"].value)) outline.sub_models.push_back(*file);
  }
  return outline;
}

}  // namespace

const Outline& Catalogue::outline(const fs::path& xml) {
  const auto [entry, is_new] = outlines_.try_emplace(xml);
  if (is_new) entry->second = read_outline(xml, *workspace_);
  return entry->second;
}

std::vector<fs::path> Catalogue::pieces(const fs::path& xml) {
  std::vector<fs::path> found;
  std::set<fs::path> seen;
  const auto named_by = [&](const fs::path& file) {
    const Outline& named = outline(file);
    std::vector<fs::path> files{named.sub_models.rbegin(), named.sub_models.rend()};
    if (named.model) files.push_back(*named.model);
    return files;
  };
  for (std::vector<fs::path> pending = named_by(xml); !pending.empty();) {
    const fs::path file = std::move(pending.back());
    pending.pop_back();
    if (!seen.insert(file).second) continue;
    found.push_back(file);
    if (is_xml(file)) std::ranges::move(named_by(file), std::back_inserter(pending));
  }
  return found;
}

std::vector<fs::path> Catalogue::side_files(const fs::path& model) {
  std::vector<fs::path> files = xml_files_beside(model);
  std::erase_if(files, [&](const fs::path& file) {
    const Outline& named = outline(file);
    if (named.failure && named.failure->code == Errc::unsupported) return true;
    if (named.model) return *named.model != model;
    if (folded(named.model_name) == folded(model.filename().string())) return false;
    return !are_namesakes(file, model) || !workspace_->permit(file);
  });
  sort_by_preference(files, model);
  // A file that another includes is only the part that they share.
  std::set<fs::path> shared;
  for (const fs::path& file : files) {
    shared.insert(outline(file).included.begin(), outline(file).included.end());
  }
  std::erase_if(files, [&](const fs::path& file) { return shared.contains(file); });
  return files;
}

std::optional<fs::path> Catalogue::whole_of(const fs::path& piece) {
  std::optional<fs::path> whole;
  std::size_t most = 0;
  for (const fs::path& file : xml_files_beside(piece)) {
    const std::vector<fs::path> under = pieces(file);
    if (outline(file).model == piece || std::ranges::count(under, piece) == 0) continue;
    if (under.size() > most) whole = file;
    most = std::max(most, under.size());
  }
  return whole;
}

void sort_by_preference(std::span<fs::path> files, const fs::path& model) {
  std::ranges::sort(files, {}, [&](const fs::path& file) {
    const Words words = words_of(file.stem().string());
    const bool is_harmed = std::ranges::any_of(words, [](const std::string& word) {
      return state_for_word(word).value_or("intact") != "intact";
    });
    return std::tuple{!are_namesakes(file, model), is_harmed, !any_among(words, "default"),
                      file.parent_path() / file.stem(), file};
  });
}

}  // namespace repnet::convert::flightgear
