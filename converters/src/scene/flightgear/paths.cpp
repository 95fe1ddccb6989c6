#include "scene/flightgear/paths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "repnet/text.hpp"
#include "source/names.hpp"

namespace repnet::convert::flightgear {
namespace {

namespace fs = std::filesystem;

using Steps = std::span<const std::string_view>;

/// Only the workspace's folders are listed for a name in another case.
std::optional<fs::path> walk(fs::path at, Steps steps, const Workspace& workspace) {
  for (const std::string_view step : steps) {
    if (step == ".") continue;
    if (std::error_code ignored; step == ".." || fs::exists(at / step, ignored)) {
      at = step == ".." ? at.parent_path() : at / step;
      continue;
    }
    if (!workspace.permit(at)) return std::nullopt;
    const std::vector<fs::directory_entry> entries = list_folder(at);
    const auto alike = std::ranges::find(entries, folded(step), [](const fs::path& entry) {
      return folded(entry.filename().string());
    });
    if (alike == entries.end()) return std::nullopt;
    at = alike->path();
  }
  return located(at);
}

/// The folders that may be FlightGear's root, nearest first.
std::vector<fs::path> possible_roots(const fs::path& from, const Workspace& workspace) {
  std::vector<fs::path> starts = workspace.folders();
  starts.insert(starts.begin(), from);
  std::vector<fs::path> roots;
  for (fs::path folder : starts) {
    for (; std::ranges::count(roots, folder) == 0; folder = folder.parent_path()) {
      roots.push_back(folder);
    }
  }
  return roots;
}

}  // namespace

std::optional<fs::path> locate_in(const fs::path& folder, std::string_view name,
                                  const Workspace& workspace) {
  const std::optional<fs::path> found = walk(folder, split(name, "/\\"), workspace);
  std::error_code ignored;
  const bool is_usable = found && fs::is_regular_file(*found, ignored) && workspace.permit(*found);
  return is_usable ? found : std::nullopt;
}

Result<fs::path> locate(std::string_view name, const fs::path& from, const Workspace& workspace) {
  const std::vector<std::string_view> steps = split(trim(name), "/\\");
  std::vector<std::pair<fs::path, Steps>> tries{{from, steps}};
  const std::vector<fs::path> roots = possible_roots(from, workspace);
  const auto try_from_roots = [&](Steps path) {
    if (path.size() < 2 || path.front() == "..") return;
    for (const fs::path& root : roots) tries.emplace_back(root, path);
  };
  try_from_roots(steps);
  // An aircraft is often copied out of "Aircraft/NAME/", and its folder may then be renamed.
  const Steps own{std::ranges::find(steps, "Aircraft"), steps.end()};
  if (own.size() > 2) try_from_roots(own.subspan(1));
  if (own.size() > 3 && !among(own[1], "Generic Instruments Instruments-3d")) {
    for (const fs::path& root : roots) {
      if (lies_in(from, root) && workspace.permit(root)) tries.emplace_back(root, own.subspan(2));
    }
  }

  Error failure{.code = Errc::not_found,
                .cause = fmt::format("'{}' was not found", name),
                .remedy = "give the folder that its path starts from with --search"};
  for (const auto& [base, path] : tries) {
    const std::optional<fs::path> found = path.empty() ? std::nullopt : walk(base, path, workspace);
    if (!found) continue;
    const Result<> permitted = workspace.permit(*found);
    if (permitted) return *found;
    if (failure.code == Errc::not_found) failure = permitted.error();
  }
  return failure;
}

}  // namespace repnet::convert::flightgear
