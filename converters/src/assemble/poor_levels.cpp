#include "assemble/poor_levels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "repnet/lod/chain.hpp"

namespace repnet::convert {
namespace {

void erase_levels(std::vector<Mesh>& levels, const std::vector<lod::PoorLevel>& poor) {
  for (const lod::PoorLevel& level : std::views::reverse(poor)) {
    if (level.index < levels.size())
      levels.erase(levels.begin() + static_cast<std::ptrdiff_t>(level.index));
  }
}

std::string note_on(const std::vector<lod::PoorLevel>& poor, const std::string& owner) {
  const lod::PoorLevel worst = std::ranges::max(poor, {}, [](const lod::PoorLevel& level) {
    return level.own.error_m / std::max(level.generated.error_m, 1e-6F);
  });
  std::vector<std::size_t> numbers(poor.size());
  std::ranges::transform(poor, numbers.begin(), &lod::PoorLevel::index);
  return fmt::format(
      "generated levels replace the modeller's {} {} of {}: level {} is {:.3f} m out with {} "
      "triangles, and a generated one {:.3f} m with {}; --keep-levels keeps the modeller's",
      poor.size() == 1 ? "level" : "levels", fmt::join(numbers, ", "), owner, worst.index,
      worst.own.error_m, worst.own.triangles, worst.generated.error_m, worst.generated.triangles);
}

}  // namespace

std::vector<std::string> drop_poor_levels(Vehicle& vehicle) {
  std::vector<std::string> notes;
  const auto drop = [&](std::vector<Mesh>& levels, const std::string& owner) {
    // A mesh that cannot be measured cannot be assembled either, and that names the fault.
    const auto poor = lod::find_poor_levels(levels, vehicle.description.parts);
    if (!poor) return std::vector<lod::PoorLevel>{};
    if (!poor->empty()) notes.push_back(note_on(*poor, owner));
    erase_levels(levels, *poor);
    return *poor;
  };

  std::vector<lod::PoorLevel> of_first;
  for (SourceState& source : vehicle.states) {
    const std::string name = fmt::format("state '{}'", source.state.name);
    if (&source == vehicle.states.data()) {
      of_first = drop(source.levels, name);
    } else if (source.state.derived) {
      erase_levels(source.levels, of_first);
    } else {
      drop(source.levels, name);
    }
    drop(source.infrared_levels, "the infrared skin of " + name);
  }
  return notes;
}

}  // namespace repnet::convert
