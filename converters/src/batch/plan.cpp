#include "batch/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "import/settings.hpp"
#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"
#include "scene/flightgear/catalogue.hpp"
#include "source/archive.hpp"
#include "source/discovery.hpp"
#include "source/names.hpp"
#include "source/workspace.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view cdb_geometry = "600_mmodelgeometry";

/// The folder in `parent` of this lower-case name, in any case. Empty if there is none.
fs::path subfolder(const fs::path& parent, std::string_view name) {
  for (const fs::directory_entry& entry : list_folder(parent)) {
    std::error_code ignored;
    if (to_lower(entry.path().filename().string()) == name &&
        fs::is_directory(entry.symlink_status(ignored))) {
      return entry.path();
    }
  }
  return {};
}

bool is_toml(const fs::path& source) {
  return extension_of(source) == "toml";
}

/// CDB Volume 1, 3.5.1: .../1_1_225_1_1_3_0/D600_S001_T001_1_1_225_1_1_3_0.flt
std::optional<EntityType> cdb_type(const fs::path& source) {
  constexpr std::size_t prefix = std::string_view{"D600_S001_T001_"}.size();
  const std::string stem = to_lower(source.stem().string());
  const bool named = stem.starts_with("d600_s") && stem.size() > prefix;
  if (!named && to_lower(source.string()).find(cdb_geometry) == std::string::npos) return {};
  std::string code = named ? stem.substr(prefix) : source.parent_path().filename().string();
  std::ranges::replace(code, '_', '.');
  const auto type = EntityType::parse(code);
  return type ? std::optional{*type} : std::nullopt;
}

/// tanks/t72 for tanks/t72.flt, tanks/t72.tar.gz, tanks/t72.vehicle.toml or tanks/t72/vehicle.toml.
fs::path bare_path(const fs::path& source, const Tree& tree) {
  if (to_lower(source.filename().string()) == "vehicle.toml") {
    return source.has_parent_path() ? source.parent_path() : fs::path{tree.name};
  }
  fs::path bare = fs::path{source}.replace_extension();
  return among(extension_of(bare), "vehicle tar") ? bare.replace_extension() : bare;
}

/// A path from any system, in one spelling, with a slash before each of its names.
std::string key_of(std::string_view path) {
  std::string key;
  for (const std::string_view name : split(path, "/\\")) {
    if (name != ".") key += "/" + folded(name);
  }
  return key;
}

/// A FlightGear vehicle is known both by its XML and by its model.
std::vector<fs::path> other_names(const fs::path& source, const Tree& tree,
                                  flightgear::Catalogue& catalogue) {
  std::vector<fs::path> files;
  if (flightgear::is_xml(source)) {
    files = catalogue.pieces(tree.root / source);
    std::erase_if(files, flightgear::is_xml);
  } else if (flightgear::is_ac3d(source)) {
    files = catalogue.side_files(tree.root / source);
  }
  if (files.empty()) return {};
  return {tree.relative(files.front())};
}

/// Finds the jobs that a row of the map means.
class JobFinder {
 public:
  JobFinder(const Tree& tree, std::span<const BatchJob> jobs) {
    const Workspace workspace{{tree.search}, Limits{}};
    flightgear::Catalogue catalogue{workspace};
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      const fs::path& source = jobs[job].source;
      const bool is_extra = jobs[job].extra != BatchJob::Extra::no;
      std::vector<fs::path> files{source};
      if (!is_extra) std::ranges::move(other_names(source, tree, catalogue), back_inserter(files));
      if (const auto settings = is_toml(source) ? read_settings(tree.root / source) : Error{}) {
        files.push_back(source.parent_path() / settings->model.name);
      }
      for (const fs::path& file : files) {
        add(file, job, Sign::file);
        add(bare_path(file, tree), job, Sign::stem);
      }
      if (!is_extra) add(source.parent_path(), job, Sign::folder);
    }
  }

  [[nodiscard]] std::set<std::size_t> find(std::string_view model) const {
    const std::string key = key_of(model);
    if (const auto ending = by_ending_.find(key); ending != by_ending_.end()) {
      return ending->second.begin()->second;
    }
    // A path from another machine: C:\db\tanks\t72.flt for tanks/t72.flt.
    for (std::size_t at = 0; (at = key.find('/', at + 1)) != std::string::npos;) {
      const auto ending = by_ending_.find(key.substr(at));
      if (ending == by_ending_.end()) continue;
      const auto& [rank, jobs] = *ending->second.begin();
      if (!rank.is_partial) return jobs;
    }
    return {};
  }

 private:
  enum class Sign : std::uint8_t { file, stem, folder };

  /// The lowest wins.
  struct Rank {
    bool is_partial;
    Sign sign;
    auto operator<=>(const Rank&) const = default;
  };

  void add(const fs::path& path, std::size_t job, Sign sign) {
    const std::string key = key_of(path.string());
    for (std::size_t at = 0; at < key.size(); at = key.find('/', at + 1)) {
      by_ending_[key.substr(at)][{.is_partial = at > 0, .sign = sign}].insert(job);
    }
  }

  std::map<std::string, std::map<Rank, std::set<std::size_t>>> by_ending_;
};

}  // namespace

Tree Tree::at(const fs::path& root, std::string name) {
  // The rest of a CDB is terrain, buildings and trees.
  const fs::path moving = subfolder(root, "mmodel");
  const fs::path search = moving.empty() ? root : moving;
  const fs::path geometry = subfolder(search, cdb_geometry);
  if (geometry.empty()) return {root, std::move(name), root, root};
  return {root, std::move(name), geometry, search};
}

fs::path Tree::relative(const fs::path& file) const {
  return lies_in(file, root) ? file.lexically_relative(root) : file;
}

std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  for (std::vector<fs::path> pending{folder}; !pending.empty();) {
    const auto entries = list_folder(pending.back());
    pending.pop_back();
    for (const fs::directory_entry& entry : entries) {
      std::error_code ignored;
      if (entry.path().filename().string().starts_with('.')) continue;
      if (fs::is_directory(entry.symlink_status(ignored))) pending.push_back(entry.path());
      if (entry.is_regular_file(ignored)) files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

Result<std::vector<BatchJob>> plan_jobs(const Tree& tree, const PackOptions& options) {
  REPNET_TRY(const std::vector<FoundVehicle> vehicles, find_vehicles(tree.models));
  std::vector<fs::path> sources;
  std::map<fs::path, std::pair<BatchJob::Extra, fs::path>> extras;
  for (const auto& [source, variants, spares] : vehicles) {
    sources.push_back(source);
    const fs::path owner = tree.relative(source);
    for (const fs::path& file : variants) extras[file] = {BatchJob::Extra::variant, owner};
    for (const fs::path& file : spares) extras[file] = {BatchJob::Extra::spare, owner};
  }
  // Where they are not states, siblings are vehicles.
  for (std::size_t i = 0, count = sources.size(); options.no_siblings && i < count; ++i) {
    if (is_toml(sources[i])) continue;
    for (const StateFile& sibling : state_siblings(sources[i])) sources.push_back(sibling.file);
  }
  std::ranges::copy_if(files_under(tree.models), std::back_inserter(sources), is_archive);
  for (const auto& [file, extra] : extras) sources.push_back(file);
  std::ranges::sort(sources);
  sources.erase(std::ranges::unique(sources).begin(), sources.end());

  std::map<fs::path, int> claims;
  for (fs::path& source : sources) {
    source = source.lexically_relative(tree.root);
    ++claims[bare_path(source, tree)];
  }
  std::vector<BatchJob> jobs;
  std::set<fs::path> taken;
  for (const fs::path& source : sources) {
    const fs::path bare = bare_path(source, tree);
    BatchJob job{.source = source, .output = (claims[bare] == 1 ? bare : source).string() + ".rep"};
    while (!taken.insert(job.output).second) job.output.replace_extension(".2.rep");
    if (const auto type = cdb_type(tree.root / source); type && !is_toml(source)) {
      job.types = {*type};
    }
    if (const auto extra = extras.find(tree.root / source); extra != extras.end()) {
      std::tie(job.extra, job.owner) = extra->second;
    }
    jobs.push_back(std::move(job));
  }
  return jobs;
}

bool names_a_source(std::string_view cell) {
  return is_model(cell) || is_archive(cell) || to_lower(cell).ends_with(".toml");
}

std::vector<Warning> apply_map(std::span<const MapRow> map, const std::string& map_name,
                               const Tree& tree, std::span<BatchJob> jobs) {
  const JobFinder finder{tree, jobs};
  std::set<std::size_t> mapped;
  std::vector<Warning> warnings;
  for (const MapRow& row : map) {
    const std::set<std::size_t> found = finder.find(row.model);
    const std::string place = fmt::format("{}:{}", map_name, row.line);
    if (found.empty()) {
      warnings.push_back({.kind = "unused_map_row",
                          .file = place,
                          .cause = fmt::format("no vehicle is '{}'", row.model),
                          .remedy = "name it as the report does, or remove the row"});
    } else if (found.size() > 1) {
      std::vector<std::string> names;
      names.reserve(found.size());
      for (const std::size_t job : found) names.push_back(jobs[job].source);
      warnings.push_back({.kind = "ambiguous_map_row",
                          .file = place,
                          .cause = fmt::format("'{}' could be {}", row.model, quoted_list(names)),
                          .remedy = "give its whole path"});
    } else {
      std::vector<EntityType>& types = jobs[*found.begin()].types;
      if (mapped.insert(*found.begin()).second) types.clear();
      if (std::ranges::count(types, row.type) == 0) types.push_back(row.type);
    }
  }
  return warnings;
}

void drop_extras(std::vector<BatchJob>& jobs) {
  std::map<std::pair<fs::path, BatchJob::Extra>, Words> dropped;
  std::erase_if(jobs, [&](const BatchJob& job) {
    if (job.extra == BatchJob::Extra::no || !job.types.empty()) return false;
    dropped[{job.owner, job.extra}].push_back(
        job.source.lexically_proximate(job.owner.parent_path()));
    return true;
  });
  for (const auto& [key, files] : dropped) {
    const bool are_variants = key.second == BatchJob::Extra::variant;
    const std::string_view kind = are_variants ? loss::dropped_feature : loss::dropped_node;
    std::ranges::find(jobs, key.first, &BatchJob::source)
        ->warnings.push_back(
            {.kind = std::string{kind},
             .file = key.first.filename(),
             .cause = (are_variants ? "other liveries or variants of it are not packed: "
                                    : "unused models among its sub-models are not packed: ") +
                      quoted_list(files),
             .remedy = fmt::format("name those you want in the file of --map, or give --all or "
                                   "--accept {}",
                                   kind)});
  }
}

}  // namespace repnet::convert
