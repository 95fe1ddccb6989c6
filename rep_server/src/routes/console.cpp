#include <array>
#include <nlohmann/json.hpp>

#include <set>
#include "console_files.hpp"
#include "repnet/files.hpp"
#include "repnet/followed_fields.hpp"
#include "repnet/text_file.hpp"
#include "routes/router.hpp"

namespace repnet::server::routes {
namespace {

using http::Job;
using http::Request;
using http::Response;
using nlohmann::json;

/// Of each table. A search narrows the catalogue, and the counts are of everything.
constexpr std::size_t max_rows = 500;

constexpr std::string_view script_type = "text/javascript; charset=utf-8";

/// Nothing from outside, and no script but our own files. Textures reach three.js as blob: URLs.
constexpr std::string_view page_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self' blob:; "
    "img-src 'self' blob: data:; media-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

struct Page {
  std::string_view path;
  std::string_view media_type;
  std::string_view text;
};

constexpr auto pages = std::to_array<Page>({
    {"/", "text/html; charset=utf-8", console_files::index_html},
    {"/console.css", "text/css; charset=utf-8", console_files::console_css},
    {"/console.js", script_type, console_files::console_js},
    {"/page.js", script_type, console_files::page_js},
    {"/preview.js", script_type, console_files::preview_js},
});

/// Debian's libjs-three, by our path and its own.
constexpr auto three_files = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"/three/three.min.js", "three.min.js"},
    {"/three/GLTFLoader.js", "examples/js/loaders/GLTFLoader.js"},
    {"/three/OrbitControls.js", "examples/js/controls/OrbitControls.js"},
});

Response reply(const json& document) {
  return Response::of_text("application/json",
                           document.dump(-1, ' ', false, json::error_handler_t::replace));
}

json to_json(const CatalogueEntry& entry, const Trust& trust) {
  json types = json::array();
  for (const EntityType& type : entry.entity_types) types.push_back(to_string(type));
  json signers = json::array();
  for (const PublicKey& key : entry.signers) {
    signers.push_back({{"key", fingerprint(key)}, {"name", trust.name_of(key)}});
  }
  return {{"checksum", to_string(entry.checksum)},
          {"name", entry.name},
          {"version", entry.version},
          {"vendor", entry.vendor},
          {"licence", entry.licence},
          {"entity_types", types},
          {"signers", signers},
          {"bytes", entry.bytes},
          {"whole", entry.is_whole},
          {"standing", to_string(entry.retention)}};
}

Response get_catalogue(const ServerContext& context, const Request& request) {
  const std::vector<CatalogueEntry> found = context.catalogue.search(request.parameter("q"));
  json models = json::array();
  for (const CatalogueEntry& entry : std::span{found}.first(std::min(found.size(), max_rows))) {
    models.push_back(to_json(entry, context.models.trust()));
  }
  return reply({{"count", found.size()}, {"models", models}});
}

json to_json(const std::vector<Level>& levels) {
  json rows = json::array();
  for (const Level& level : levels) rows.push_back(level.triangles);
  return rows;
}

Response get_model(const ServerContext& context, const CatalogueEntry& entry,
                   const Description& description) {
  json model = to_json(entry, context.models.trust());
  model["states"] = json::array();
  for (const State& state : description.states) {
    model["states"].push_back({{"name", state.name},
                               {"triangles", to_json(state.levels)},
                               {"infrared_triangles", to_json(state.infrared_levels)}});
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
  return reply(model);
}

std::string name_of(const ServerContext& context, std::optional<Checksum> checksum) {
  const std::optional<CatalogueEntry> entry =
      checksum ? context.catalogue.find(*checksum) : std::nullopt;
  return entry ? entry->name : "";
}

json list_entities(const ServerContext& context, const ExerciseSummary& summary) {
  constexpr std::array origins{"own", "by_type", "stand_in", "none"};
  std::vector<LiveEntity> first(std::min(summary.snapshot.entities.size(), max_rows));
  std::ranges::partial_sort_copy(summary.snapshot.entities, first, {}, &LiveEntity::id,
                                 &LiveEntity::id);
  json rows = json::array();
  for (const LiveEntity& entity : first) {
    const auto [origin, checksum] = summary.origin_of(entity);
    rows.push_back({{"id", to_string(entity.id)},
                    {"entity_type", to_string(entity.type)},
                    {"marking", entity.marking},
                    {"outfit", origins[at(origin)]},
                    {"checksum", checksum ? to_string(*checksum) : ""},
                    {"model", name_of(context, checksum)},
                    {"silent_s", to_seconds(Clock::now() - entity.last_heard)}});
  }
  return rows;
}

Response get_status(ServerContext& context) {
  const ExerciseSummary summary = ExerciseSummary::take(context);
  const std::map<EntityType, std::size_t> unmodelled_types = summary.unmodelled();
  json unmodelled = json::array();
  for (const auto& [type, count] : unmodelled_types) {
    if (unmodelled.size() == max_rows) break;
    const auto& match = summary.snapshot.matches.at(type);
    const bool has_stand_in = match && match->type != type;
    unmodelled.push_back({{"entity_type", to_string(type)},
                          {"entities", count},
                          {"stand_in", has_stand_in ? name_of(context, match->checksum) : ""}});
  }
  json transfers = json::array();
  for (const Transfer& transfer : summary.snapshot.transfers) {
    if (transfers.size() == max_rows) break;
    transfers.push_back({{"checksum", to_string(transfer.checksum)},
                         {"name", transfer.name},
                         {"held_bytes", transfer.held_bytes},
                         {"total_bytes", transfer.total_bytes}});
  }
  const Metrics& metrics = context.metrics;
  return reply({{"revision", context.catalogue.revision()},
                {"representations", context.catalogue.size()},
                {"store_bytes", metrics.store_bytes.load()},
                {"quota_bytes", context.options.quota_bytes.value_or(0)},
                {"hits", metrics.lan_hits + metrics.http_hits},
                {"misses", metrics.lan_misses + metrics.http_misses},
                {"saved_bytes", metrics.saved_bytes.load()},
                {"lan_sent_bytes", summary.snapshot.traffic.transfer_bytes_sent},
                {"http_sent_bytes", metrics.http_bytes_sent.load()},
                {"entity_count", summary.snapshot.entities.size()},
                {"entities", list_entities(context, summary)},
                {"unmodelled_count", unmodelled_types.size()},
                {"unmodelled", unmodelled},
                {"transfers", transfers},
                {"gateway", json::parse(summary.snapshot.gateway_json)}});
}

Response answer(ServerContext& context, const Request& request) {
  if (request.path == "/api/status") return get_status(context);
  if (request.path == "/api/models") return get_catalogue(context, request);
  for (const auto& [path, file] : three_files) {
    if (request.path != path) continue;
    const Result<Bytes> script = read_file(std::filesystem::path{REPNET_THREE_FOLDER} / file);
    return script ? Response::of_text(script_type, std::string{as_text(*script)}) : not_found();
  }
  const std::vector<std::string_view> steps = split(request.path, "/");
  if (steps.size() < 3 || !request.path.starts_with("/api/models/")) return not_found();
  const std::optional<Checksum> checksum = Checksum::parse(steps[2]);
  const std::optional<CatalogueEntry> entry =
      checksum ? context.catalogue.find(*checksum) : std::nullopt;
  const Result<Root> root = entry ? context.models.root(*checksum) : Error{};
  if (!root) return not_found();
  if (steps.size() == 3) return get_model(context, *entry, root->description());
  if (steps.size() != 4 || steps[3] != "preview.glb") return not_found();
  Response preview = get_preview(context, request, *root);
  audit_pull(context, request, preview, {.action = "preview", .checksum = checksum});
  return preview;
}

}  // namespace

http::Plan get_console(ServerContext& context, const Request& request) {
  if (const auto* page = std::ranges::find(pages, request.path, &Page::path); page != pages.end()) {
    return Response::of_text(page->media_type, std::string{page->text})
        .add("Content-Security-Policy", page_policy)
        .add("Referrer-Policy", "no-referrer");
  }
  const bool is_slow = request.path.ends_with(".glb");
  return Job{is_slow ? Job::Queue::preview : Job::Queue::read,
             [&context, request] { return answer(context, request); }};
}

}  // namespace repnet::server::routes
