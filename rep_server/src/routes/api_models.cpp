// The catalogue, as the console shows it.

#include "repnet/followed_fields.hpp"
#include "routes/labels.hpp"
#include "routes/listing.hpp"
#include "routes/router.hpp"

namespace repnet::server::routes {
namespace {

using nlohmann::json;
using Matches = std::map<EntityType, std::optional<lan::TypeMatch>>;

/// Which build the server names for each type of these entries.
Matches matches_for(ServerContext& context, std::span<const CatalogueEntry> entries) {
  Matches matches;
  for (const CatalogueEntry& entry : entries) {
    for (const EntityType& type : all_types_of(entry)) matches[type];
  }
  return context.driver.call([&node = context.node, matches](Time) mutable {
    for (auto& [type, match] : matches) match = node.own_match(type);
    return matches;
  });
}

json served_by(const ServerContext& context, const EntityType& type, const Matches& matches) {
  const std::optional<lan::TypeMatch>& match = matches.at(type);
  if (!lan::is_exact(type, match)) return nullptr;
  const std::optional<CatalogueEntry> entry = context.catalogue.find(match->checksum);
  std::string_view standing = entry ? to_string(entry->retention) : "upstream";
  if (entry && std::ranges::count(entry->mapped_types, type) > 0) standing = "mapped";
  return {{"checksum", to_string(match->checksum)}, {"standing", standing}};
}

json describe(const ServerContext& context, const CatalogueEntry& entry, const Matches& matches,
              Labels& labels) {
  constexpr std::array verdicts{"unchecked", "decodes", "decodes_in_part", "broken"};
  json model{{"checksum", to_string(entry.checksum)},
             {"name", entry.name},
             {"version", entry.version},
             {"vendor", entry.vendor},
             {"licence", entry.licence},
             {"entity_types", json::array()},
             {"types", json::array()},
             {"tags", labels.tags_of(entry.checksum)},
             {"signers", json::array()},
             {"bytes", entry.bytes},
             {"whole", entry.is_whole},
             {"verdict", verdicts[at(context.catalogue.verdict(entry.checksum))]},
             {"standing", to_string(entry.retention)}};
  for (const EntityType& type : entry.entity_types)
    model["entity_types"].push_back(to_string(type));
  for (const EntityType& type : all_types_of(entry)) {
    model["types"].push_back({{"entity_type", to_string(type)},
                              {"type_name", labels.name_of(type)},
                              {"mapped", std::ranges::count(entry.mapped_types, type) > 0},
                              {"served_by", served_by(context, type, matches)}});
  }
  for (const PublicKey& key : entry.signers) {
    model["signers"].push_back({{"key", fingerprint(key)}, {"name", labels.trust().name_of(key)}});
  }
  return model;
}

Table table_of(const std::vector<CatalogueEntry>& entries, Labels& labels) {
  const auto by = [&entries](auto key) -> Table::Text {
    return [&entries, key](std::size_t row) { return key(entries[row]); };
  };
  using Entry = const CatalogueEntry&;
  return {entries.size(),
          by([&](Entry entry) { return labels.text_of(entry); }),
          {{"name", by([](Entry entry) { return searchable(entry.name + " " + entry.version); })},
           {"type", by([](Entry entry) {
              const std::vector<EntityType> types = all_types_of(entry);
              return types.empty() ? "" : to_string(types.front());
            })},
           {"tag", by([&](Entry entry) {
              const std::vector<std::string>& tags = labels.tags_of(entry.checksum);
              return tags.empty() ? "" : searchable(tags.front());
            })},
           {"signer", by([&](Entry entry) { return searchable(labels.signers_of(entry)); })},
           {"checksum", by([](Entry entry) { return std::to_string(entry.checksum.value); })},
           {"size", by([](Entry entry) { return std::to_string(entry.bytes); })},
           {"standing", by([](Entry entry) { return std::string{to_string(entry.retention)}; })}}};
}

json triangles_of(const std::vector<Level>& levels) {
  json rows = json::array();
  for (const Level& level : levels) rows.push_back(level.triangles);
  return rows;
}

}  // namespace

http::Response list_models(ServerContext& context, const http::Request& request) {
  const std::vector<CatalogueEntry> entries = context.catalogue.search();
  Labels labels{context};
  const Result<Listing> listing = Listing::of(table_of(entries, labels), request);
  if (!listing) return http::refusal(400, "UNSUPPORTED", listing.error());
  std::vector<CatalogueEntry> page;
  page.reserve(listing->rows.size());
  for (const std::size_t row : listing->rows) page.push_back(entries[row]);
  const Matches matches = matches_for(context, page);
  json models = json::array();
  for (const CatalogueEntry& entry : page)
    models.push_back(describe(context, entry, matches, labels));
  return json_response({{"count", listing->count},
                        {"offset", listing->offset},
                        {"total", entries.size()},
                        {"models", models}});
}

http::Response get_model(ServerContext& context, const CatalogueEntry& entry,
                         const Description& description) {
  Labels labels{context};
  json model = describe(context, entry, matches_for(context, {&entry, 1}), labels);
  model["states"] = json::array();
  for (const State& state : description.states) {
    model["states"].push_back({{"name", state.name},
                               {"triangles", triangles_of(state.levels)},
                               {"infrared_triangles", triangles_of(state.infrared_levels)}});
  }
  const std::uint32_t rest = appearance::at_rest(description.conditions_type());
  model["fields"] = json::array();
  for (const appearance::Field* field : followed_fields(description)) {
    json values = json::array();
    for (const auto& [name, patterns] :
         std::span{field->values}.first(field->values.size() - (field->is_flag() ? 0 : 2)))
      values.push_back({{"name", name}, {"bits", patterns.front()}});
    model["fields"].push_back(
        {{"name", field->name}, {"values", values}, {"at_rest", field->value_in(rest).name}});
  }
  const auto names_of = [](const auto& items) {
    std::set<std::string> names;
    for (const auto& item : items) names.insert(item.name);
    return names;
  };
  model["lights"] = names_of(description.lights);
  model["stations"] = names_of(description.stations);
  model["sounds"] = json::array();
  for (const Sound& sound : description.sounds) {
    for (const Recording& recording : sound.recordings) {
      model["sounds"].push_back(
          {{"name", sound.name},
           {"when", sound.when},
           {"digest", to_string(description.blobs[at(recording.blob)].digest)}});
    }
  }
  return json_response(model);
}

}  // namespace repnet::server::routes
