#include "routes/exercise_summary.hpp"

namespace repnet::server::routes {
namespace {

Supply::State state_of(Checksum checksum, const Catalogue& catalogue, const Snapshot& snapshot) {
  using enum Supply::State;
  const Catalogue::Verdict verdict = catalogue.verdict(checksum);
  if (verdict == Catalogue::Verdict::broken) return broken;
  if (catalogue.holds(checksum)) return verdict == Catalogue::Verdict::decodes ? held : unchecked;
  // The search goes on after a failure, but the failure is what there is to tell.
  const auto failure = snapshot.failures.find(checksum);
  const bool has_failed = failure != snapshot.failures.end();
  if (has_failed && failure->second.code == Errc::refused) return refused;
  const auto transfer = std::ranges::find(snapshot.transfers, checksum, &Transfer::checksum);
  if (!has_failed && transfer != snapshot.transfers.end())
    return transfer->total_bytes > 0 ? arriving : asking;
  if (snapshot.in_memory.contains(checksum)) return unchecked;
  return catalogue.find(checksum) ? in_part : missing;
}

}  // namespace

ExerciseSummary ExerciseSummary::take(ServerContext& context) {
  ExerciseSummary summary{
      context.driver.call([&node = context.node](Time now) { return node.snapshot(now); })};
  std::map<Checksum, Supply::State> states;
  summary.supplies.reserve(summary.snapshot.entities.size());
  for (const LiveEntity& entity : summary.snapshot.entities) {
    Supply& supply = summary.supplies.emplace_back();
    if (entity.checksum) {
      supply = {.origin = Supply::Origin::own, .checksum = entity.checksum};
    } else if (const auto& match = summary.snapshot.matches.at(entity.type)) {
      supply = {
          .origin = match->type == entity.type ? Supply::Origin::by_type : Supply::Origin::stand_in,
          .checksum = match->checksum};
    } else {
      continue;
    }
    const auto [known, is_new] = states.try_emplace(*supply.checksum);
    if (is_new) known->second = state_of(known->first, context.catalogue, summary.snapshot);
    supply.state = known->second;
  }
  return summary;
}

std::map<EntityType, std::vector<std::size_t>> ExerciseSummary::unmodelled() const {
  std::map<EntityType, std::vector<std::size_t>> positions;
  for (std::size_t position = 0; position < supplies.size(); ++position) {
    if (!supplies[position].is_modelled())
      positions[snapshot.entities[position].type].push_back(position);
  }
  return positions;
}

}  // namespace repnet::server::routes
