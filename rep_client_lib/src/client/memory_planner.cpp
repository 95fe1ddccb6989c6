#include "client/memory_planner.hpp"

#include <algorithm>
#include <bit>

namespace repnet::client {
namespace {

/// A range must change by this factor to be worth a new plan.
constexpr double least_change = 1.05;
/// Keeps planning to a small share of the network thread, however many models there are.
constexpr Duration rest_per_model = std::chrono::microseconds{200};

/// With a texel to spare for each pixel, since some faces have larger texels than the average.
std::uint32_t needed_side(const ModelDemand& demand) {
  const double side = 2 * image_side_for(demand.root.description(), demand.pixel_m());
  if (!(side < whole_image_side)) return whole_image_side;
  return std::max(std::bit_ceil(static_cast<std::uint32_t>(side)), modest_image_side);
}

std::vector<std::size_t> grants_of(const ModelDemand& demand) {
  std::vector<std::size_t> grants{demand.granted_side, demand.is_nearest ? 1U : 0U};
  grants.reserve(grants.size() + demand.looks.size());
  for (const auto& [wanted, look] : demand.looks)
    grants.push_back(look.granted_level.value_or(SIZE_MAX));
  return grants;
}

}  // namespace

std::optional<MemoryPlanner::Grant> MemoryPlanner::ask(const Root& root, const DrawableKey& wanted,
                                                       double pixel_m) {
  auto found = records_.find(wanted.checksum);
  if (found == records_.end()) found = records_.emplace(wanted.checksum, Record{{root}}).first;
  Record& record = found->second;
  double& least = record.asked.try_emplace(wanted, pixel_m).first->second;
  least = std::min(least, pixel_m);
  const ModelDemand::Look& look =
      record.demand.looks.try_emplace(wanted, ModelDemand::Look{pixel_m}).first->second;
  if (look.granted_level)
    return Grant{*look.granted_level, record.demand.granted_side, record.demand.is_nearest};
  has_newcomer_ = true;
  return std::nullopt;
}

void MemoryPlanner::begin_review(Checksum checksum) {
  if (const auto found = records_.find(checksum); found != records_.end())
    found->second.asked.clear();
}

void MemoryPlanner::end_review(Checksum checksum) {
  const auto found = records_.find(checksum);
  if (found == records_.end()) return;
  auto& [demand, asked, has_lacked_room] = found->second;
  for (auto look = demand.looks.begin(); look != demand.looks.end();) {
    const auto now_m = asked.find(look->first);
    if (now_m == asked.end()) {
      look = demand.looks.erase(look);
      has_changed_ = true;
      continue;
    }
    double& planned_m = look++->second.pixel_m;
    if (now_m->second <= least_change * planned_m && planned_m <= least_change * now_m->second)
      continue;
    planned_m = now_m->second;
    has_changed_ = true;
  }
}

void MemoryPlanner::forget(Checksum checksum) {
  has_changed_ = records_.erase(checksum) > 0 || has_changed_;
}

bool MemoryPlanner::is_ungranted(Checksum checksum) const {
  const auto found = records_.find(checksum);
  return found != records_.end() &&
         std::ranges::any_of(found->second.demand.looks,
                             [](const auto& look) { return !look.second.granted_level; });
}

Time MemoryPlanner::due(std::uint64_t budget_bytes) const {
  const bool is_stale = has_newcomer_ || has_changed_ || sizes_.revision() != planned_revision_ ||
                        budget_bytes != planned_budget_;
  return is_stale ? rest_until_ : never;
}

MemoryPlanner::Changes MemoryPlanner::plan(std::uint64_t budget_bytes, Time now) {
  std::vector<ModelDemand*> demands;
  std::vector<std::vector<std::size_t>> before;
  for (auto& [checksum, record] : records_) {
    if (record.demand.looks.empty()) continue;
    if (images_by_range_) record.demand.needed_side = needed_side(record.demand);
    demands.push_back(&record.demand);
    before.push_back(grants_of(record.demand));
  }
  has_room_to_spare_ = plan_memory(demands, sizes_, budget_bytes) <= budget_bytes / 2;

  Changes changes;
  for (std::size_t i = 0; i < demands.size(); ++i) {
    if (grants_of(*demands[i]) == before[i]) continue;
    const Checksum checksum = demands[i]->root.checksum();
    changes.regranted.push_back(checksum);
    const std::uint64_t bytes = shortfall_bytes(*demands[i]);
    if (bytes > 0 && !std::exchange(records_.at(checksum).has_lacked_room, true))
      changes.short_of_room.emplace_back(checksum, bytes);
  }
  has_newcomer_ = has_changed_ = false;
  planned_revision_ = sizes_.revision();
  planned_budget_ = budget_bytes;
  rest_until_ = now + rest_per_model * demands.size();
  return changes;
}

/// What a look that has been cut short would take, or 0 if none has.
std::uint64_t MemoryPlanner::shortfall_bytes(const ModelDemand& demand) const {
  for (const auto& [wanted, look] : demand.looks) {
    const DrawableKey needed = sizes_.reduced(demand.root, wanted, demand.needed_side);
    const bool is_blurred = demand.granted_side < demand.needed_side &&
                            sizes_.longest_side(demand.root, wanted) > demand.granted_side;
    if (look.granted_level != wanted.level || is_blurred)
      return total_bytes(sizes_.footprint(demand.root, needed));
  }
  return 0;
}

}  // namespace repnet::client
