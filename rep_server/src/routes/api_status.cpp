// The exercise and the server's health, as the console shows them.

#include <fmt/format.h>

#include <numeric>

#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "routes/exercise_summary.hpp"
#include "routes/labels.hpp"
#include "routes/listing.hpp"
#include "routes/router.hpp"

namespace repnet::server::routes {
namespace {

using nlohmann::json;

/// Writes the tables of one answer.
class StatusTables {
 public:
  StatusTables(const ServerContext& context, const ExerciseSummary& summary)
      : context_{context},
        summary_{summary},
        entities_{summary.snapshot.entities},
        unmodelled_{summary.unmodelled()},
        labels_{context} {}

  /// With the parameter `entities.unmodelled`, only those that have that type and lack a model.
  Result<> add_entities(const http::Request& request, json& status) {
    std::vector<std::size_t> positions;
    if (const std::string wanted = request.parameter("entities.unmodelled"); wanted.empty()) {
      positions.resize(entities_.size());
      std::iota(positions.begin(), positions.end(), 0);
    } else {
      REPNET_TRY(const EntityType type, EntityType::parse(wanted));
      if (unmodelled_.contains(type)) positions = unmodelled_.at(type);
    }
    REPNET_TRY(const Listing listing, Listing::of(entity_table(positions), request, "entities."));
    status["entity_count"] = entities_.size();
    status["entities_page"] = {{"count", listing.count}, {"offset", listing.offset}};
    status["entities"] = json::array();
    for (const std::size_t row : listing.rows) {
      const LiveEntity& entity = entities_[positions[row]];
      json line = describe(summary_.supplies[positions[row]]);
      line.update({{"id", to_string(entity.id)},
                   {"entity_type", to_string(entity.type)},
                   {"type_name", labels_.name_of(entity.type)},
                   {"marking", entity.marking},
                   {"silent_s", to_seconds(Clock::now() - entity.last_heard)}});
      status["entities"].push_back(std::move(line));
    }
    return {};
  }

  Result<> add_unmodelled(const http::Request& request, json& status) {
    std::vector<EntityType> types;
    types.reserve(unmodelled_.size());
    for (const auto& [type, positions] : unmodelled_) types.push_back(type);
    const Table table{types.size(),
                      [&](std::size_t row) { return labels_.text_of(types[row]); },
                      {{"type", [&](std::size_t row) { return to_string(types[row]); }},
                       {"entities", [&](std::size_t row) {
                          return std::to_string(unmodelled_.at(types[row]).size());
                        }}}};
    REPNET_TRY(const Listing listing, Listing::of(table, request, "unmodelled."));
    status["unmodelled_count"] = types.size();
    status["unmodelled_page"] = {{"count", listing.count}, {"offset", listing.offset}};
    status["unmodelled"] = json::array();
    for (const std::size_t row : listing.rows) status["unmodelled"].push_back(describe(types[row]));
    return {};
  }

 private:
  /// What the catalogue has of a model. It has no name if the catalogue has nothing.
  struct Model {
    CatalogueEntry entry;
    bool is_listed = false;
    std::string text;  ///< Made at the first search.
  };

  Model& model_of(const Supply& supply) {
    const auto [known, is_new] = models_.try_emplace(supply.checksum);
    if (is_new && supply.checksum) {
      const std::optional<CatalogueEntry> entry = context_.catalogue.find(*supply.checksum);
      known->second = {entry.value_or(CatalogueEntry{}), entry.has_value()};
    }
    return known->second;
  }

  std::string text_of(std::size_t position) {
    const LiveEntity& entity = entities_[position];
    const Supply& supply = summary_.supplies[position];
    Model& model = model_of(supply);
    if (model.text.empty() && supply.checksum) {
      // Not by the model's types: a stand-in's are not the entity's.
      model.text =
          model.is_listed ? labels_.text_without_types(model.entry) : tag_of(*supply.checksum);
    }
    return fmt::format("{} {} {} {}", to_string(entity.id), searchable(entity.marking),
                       labels_.text_of(entity.type), model.text);
  }

  Table entity_table(const std::vector<std::size_t>& positions) {
    const auto by = [&](auto key) -> Table::Text {
      return [&, key](std::size_t row) {
        return key(entities_[positions[row]], summary_.supplies[positions[row]]);
      };
    };
    using Entity = const LiveEntity&;
    return {positions.size(),
            [&](std::size_t row) { return text_of(positions[row]); },
            {{"id", by([](Entity entity, auto&) { return to_string(entity.id); })},
             {"marking", by([](Entity entity, auto&) { return searchable(entity.marking); })},
             {"type", by([](Entity entity, auto&) { return to_string(entity.type); })},
             {"model", by([this](Entity, const Supply& supply) {
                return searchable(model_of(supply).entry.name);
              })},
             {"checksum", by([](Entity, const Supply& supply) {
                return supply.checksum ? std::to_string(supply.checksum->value) : "";
              })},
             {"heard", by([now = Clock::now()](Entity entity, auto&) {
                return std::to_string((now - entity.last_heard).count());
              })}}};
  }

  json describe(const Supply& supply) {
    constexpr std::array origins{"own", "by_type", "stand_in", "none"};
    constexpr std::array states{"held",    "unchecked", "arriving", "asking",
                                "in_part", "broken",    "refused",  "missing"};
    const auto& failures = summary_.snapshot.failures;
    const auto failure = supply.checksum ? failures.find(*supply.checksum) : failures.end();
    const bool has_failed = failure != failures.end() && !supply.is_usable();
    return {{"origin", origins[at(supply.origin)]},
            {"state", states[at(supply.state)]},
            {"outfit", supply.is_usable() ? origins[at(supply.origin)] : "none"},
            {"checksum", supply.checksum ? to_string(*supply.checksum) : ""},
            {"model", model_of(supply).entry.name},
            {"listed", model_of(supply).is_listed},
            {"cause", has_failed ? failure->second.cause : ""},
            {"remedy", has_failed ? failure->second.remedy : ""}};
  }

  /// Its entities are grouped by what is wrong, and each group is told of by one of its models.
  json describe(const EntityType& type) {
    std::map<std::pair<Supply::Origin, Supply::State>, std::multiset<std::optional<Checksum>>>
        groups;
    for (const std::size_t position : unmodelled_.at(type)) {
      const Supply& supply = summary_.supplies[position];
      groups[{supply.origin, supply.state}].insert(supply.checksum);
    }
    json row{{"entity_type", to_string(type)},
             {"type_name", labels_.name_of(type)},
             {"entities", unmodelled_.at(type).size()},
             {"stand_in", ""}};
    for (const auto& [kind, checksums] : groups) {
      json group = describe({kind.first, kind.second, *checksums.begin()});
      group["entities"] = checksums.size();
      group["models"] = std::set(checksums.begin(), checksums.end()).size();
      if (group["outfit"] == "stand_in") row["stand_in"] = group["model"];
      row["groups"].push_back(std::move(group));
    }
    return row;
  }

  const ServerContext& context_;
  const ExerciseSummary& summary_;
  const std::vector<LiveEntity>& entities_;
  std::map<EntityType, std::vector<std::size_t>> unmodelled_;
  Labels labels_;
  std::map<std::optional<Checksum>, Model> models_;
};

json list_transfers(std::span<const Transfer> transfers) {
  json rows = json::array();
  for (const Transfer& transfer : transfers.first(std::min(transfers.size(), Listing::max_rows))) {
    rows.push_back({{"checksum", to_string(transfer.checksum)},
                    {"name", transfer.name},
                    {"held_bytes", transfer.held_bytes},
                    {"total_bytes", transfer.total_bytes}});
  }
  return rows;
}

json list_faults(const ServerContext& context, const Snapshot& snapshot) {
  json faults = json::array();
  const auto add = [&faults](const std::string& cause, const std::string& remedy) {
    faults.push_back({{"cause", cause}, {"remedy", remedy}});
  };
  if (const auto& outage = snapshot.outage)
    add("the LAN cannot be heard: " + outage->cause, outage->remedy);
  if (const auto fault = store_fault(context, snapshot.unwritten > 0))
    add(fault->cause, fault->remedy);
  const std::optional<std::uint64_t>& quota = context.options.quota_bytes;
  if (quota && context.metrics.store_bytes > *quota) {
    add(fmt::format("the store is over its quota of {}, and nothing can be evicted yet",
                    format_bytes(*quota)),
        "raise --quota, or unpin some models");
  }
  if (context.metrics.damaged_files > 0) {
    add("damaged files have been found in the store since the server started",
        "check the disk, and run 'repnet verify' on the store");
  }
  return faults;
}

json describe_settings(const ServerContext& context) {
  const NetworkOptions& network = context.driver.network();
  const bool has_tokens = !context.access.get()->writers.is_empty();
  return {{"dis", network.use_dis && network.dis ? to_string(*network.dis) : ""},
          {"exercise", network.exercise},
          {"transfer", network.transfer ? to_string(*network.transfer) : ""},
          {"pushing", context.options.http.is_open ? "open"
                      : has_tokens                 ? "token"
                                                   : "closed"}};
}

/// So that a model which clients will refuse is soon known as such.
void check_live_models(ServerContext& context, const ExerciseSummary& summary) {
  std::set<Checksum> unchecked;
  for (const Supply& supply : summary.supplies) {
    if (supply.state == Supply::State::unchecked) unchecked.insert(*supply.checksum);
  }
  context.driver.post([&node = context.node, unchecked](Time) {
    node.check_when_idle({unchecked.begin(), unchecked.end()});
  });
}

}  // namespace

http::Response get_status(ServerContext& context, const http::Request& request) {
  const ExerciseSummary summary = ExerciseSummary::take(context);
  check_live_models(context, summary);
  const Snapshot& snapshot = summary.snapshot;
  const Metrics& metrics = context.metrics;
  json status{{"revision", context.catalogue.revision()},
              {"settings", describe_settings(context)},
              {"faults", list_faults(context, snapshot)},
              {"representations", context.catalogue.size()},
              {"store_bytes", metrics.store_bytes.load()},
              {"quota_bytes", context.options.quota_bytes.value_or(0)},
              {"hits", metrics.lan_hits + metrics.http_hits},
              {"misses", metrics.lan_misses + metrics.http_misses},
              {"saved_bytes", metrics.saved_bytes.load()},
              {"lan_sent_bytes", snapshot.traffic.transfer_bytes_sent},
              {"http_sent_bytes", metrics.http_bytes_sent.load()},
              {"lan_model_bytes", metrics.lan_model_bytes.load()},
              {"http_model_bytes", metrics.http_model_bytes.load()},
              {"follows_entities", snapshot.follows_entities},
              {"pdus_skipped", snapshot.traffic.pdus_skipped},
              {"transfers", list_transfers(snapshot.transfers)},
              {"sending", list_transfers(snapshot.sending)},
              {"transfer_count", snapshot.transfers.size() + snapshot.sending.size()},
              {"http_downloads", metrics.http_downloads.load()},
              {"http_uploads", metrics.http_uploads.load()},
              {"gateway", json::parse(snapshot.gateway_json)}};
  StatusTables tables{context, summary};
  Result<> listed = tables.add_entities(request, status);
  if (listed) listed = tables.add_unmodelled(request, status);
  return listed ? json_response(status) : http::refusal(400, "UNSUPPORTED", listed.error());
}

}  // namespace repnet::server::routes
