#include <fmt/format.h>

#include <charconv>

#include "repnet/manifest.hpp"
#include "routes/router.hpp"

namespace repnet::server::routes {
namespace {

using http::Content;
using http::Job;
using http::Plan;
using http::refusal;
using http::Request;
using http::Response;

/// A HEAD takes nothing, and is mostly a pusher's question.
void count_pull(ServerContext& context, const Request& request, bool is_hit) {
  if (request.method == "GET") ++(is_hit ? context.metrics.http_hits : context.metrics.http_misses);
}

Response serve_digest(const ServerContext& context, const Request& request,
                      std::shared_ptr<const Content> content, const Digest& digest,
                      std::string_view media_type, bool is_immutable) {
  const std::string name = to_string(digest);
  Response response = http::serve_content(request, std::move(content), name);
  if (response.status >= 400) return response;
  // A shared cache in front of us would hand a private blob to anyone.
  const std::string_view for_ever = context.options.http.read_tokens.empty()
                                        ? "public, max-age=31536000, immutable"
                                        : "private, max-age=31536000, immutable";
  response.add("Content-Type", media_type)
      .add("Docker-Content-Digest", name)
      .add("Cache-Control", is_immutable ? for_ever : "no-cache");
  return response;
}

Response serve_blob(ServerContext& context, const Request& request,
                    std::shared_ptr<const Content> content, const Digest& digest, bool is_hit) {
  Response response = serve_digest(context, request, std::move(content), digest,
                                   "application/octet-stream", /*is_immutable=*/true);
  if (is_hit && response.status < 400) count_pull(context, request, true);
  if (response.content && request.method == "GET")
    response.pull = is_hit ? Response::Pull::hit : Response::Pull::miss;
  if (context.models.audit().is_enabled())
    audit_pull(context, request, response, {.action = "pull-blob", .detail = to_string(digest)});
  return response;
}

Response serve_manifest(const ServerContext& context, const Request& request, const Target& target,
                        const Blob& manifest) {
  Response response =
      serve_digest(context, request, Content::of(manifest), manifest.digest(), media_type::manifest,
                   Digest::parse(target.reference).has_value());
  if (!context.models.audit().is_enabled()) return response;
  if (const auto parsed = Manifest::parse(as_text(manifest.bytes()), context.options.limits)) {
    audit_pull(context, request, response,
               {.action = "pull", .checksum = Checksum::of(parsed->description.digest)});
  }
  return response;
}

Response unknown(std::string_view code) {
  return refusal(404, code,
                 {.cause = "this server does not hold it",
                  .remedy = "check the name and the tag, or push it first"});
}

Response upstream_refusal(const ServerContext& context, const Error& error, std::string_view code) {
  if (error.code == Errc::not_found) return unknown(code);
  context.warn(error);
  return refusal(502, code, {.cause = "upstream: " + error.cause, .remedy = error.remedy});
}

/// Null if the store lacks it. One that is damaged is dropped.
std::shared_ptr<const Content> load_stored(ServerContext& context, const Digest& digest) {
  const auto loaded = context.hot_blobs.load(context.store().blob_path(digest), digest);
  if (loaded) {
    context.hot_blobs.keep(digest, *loaded);
    return *loaded;
  }
  if (loaded.error().code == Errc::not_found) return nullptr;
  const Result<> checked = context.store().check(digest);
  context.warn(checked ? loaded.error() : checked.error());
  if (!checked && checked.error().code == Errc::digest_mismatch) {
    ++context.metrics.damaged_files;
    context.wants_scrub = true;
  }
  return nullptr;
}

Response fetch_blob(ServerContext& context, const Request& request, const std::string& repository,
                    const Digest& digest) {
  const Result<Blob> blob =
      context.upstream->blob(digest, context.options.limits.blob_bytes, repository);
  if (!blob) return upstream_refusal(context, blob.error(), "BLOB_UNKNOWN");
  // From the file if it could be written, so that a slow client holds no memory.
  const auto stored = load_stored(context, digest);
  return serve_blob(context, request, stored ? stored : Content::of(*blob), digest, false);
}

Plan load_blob(ServerContext& context, const Request& request, const std::string& repository,
               const Digest& digest) {
  if (const auto stored = load_stored(context, digest)) {
    return serve_blob(context, request, stored, digest, true);
  }
  // A pusher may ask after what it has uploaded, but nothing unsigned is handed out.
  const bool only_asks = request.method == "HEAD";
  if (only_asks || context.models.trust().accepts_all()) {
    if (const auto waiting = context.hot_blobs.load(context.uploads.path_of(digest), digest)) {
      return serve_blob(context, request, *waiting, digest, false);
    }
  }
  // Not from upstream: a pusher must not be told that we have what we only could get.
  if (only_asks) return unknown("BLOB_UNKNOWN");
  count_pull(context, request, false);
  if (context.upstream == nullptr) return unknown("BLOB_UNKNOWN");
  return Job{Job::Queue::upstream,
             [=, &context] { return fetch_blob(context, request, repository, digest); }};
}

/// `even_cached` lets an entity type's tag name what was only heard or fetched.
Result<Blob> held_manifest(const ServerContext& context, const Target& target, bool even_cached) {
  ServerStore& models = context.models;
  if (const auto checksum = checksum_in_tag(target.reference)) return models.manifest(*checksum);
  if (const auto type = type_in_tag(target.reference)) {
    const auto match = models.checked_match(*type, context.options.limits);
    if (is_exact(*type, match) && (even_cached || models.catalogue().is_chosen(match->checksum)))
      return models.manifest(match->checksum);
  }
  return models.manifest(target.repository, target.reference);
}

/// Those of every checksum and type, and those that people chose in this repository.
std::set<std::string> held_tags(ServerStore& models, const std::string& repository) {
  std::set<std::string> tags = models.tags().tags_in(repository);
  for (const CatalogueEntry& entry : models.catalogue().search()) {
    if (!entry.is_whole) continue;
    tags.insert(tag_of(entry.checksum));
    if (models.catalogue().verdict(entry.checksum) == Catalogue::Verdict::broken) continue;
    for (const EntityType& type : entry.entity_types) tags.insert(tag_of(type));
    for (const EntityType& type : entry.mapped_types) tags.insert(tag_of(type));
  }
  return tags;
}

Response fetch_manifest(ServerContext& context, const Request& request, const Target& target) {
  const Result<WrappedRoot> found = context.upstream->root(target.reference, target.repository);
  if (!found) {
    const Result<Blob> held = held_manifest(context, target, /*even_cached=*/true);
    count_pull(context, request, static_cast<bool>(held));
    return held ? serve_manifest(context, request, target, *held)
                : upstream_refusal(context, found.error(), "MANIFEST_UNKNOWN");
  }
  const Checksum checksum = found->root.checksum();
  count_pull(context, request, context.catalogue.holds(checksum));
  if (const Result<> stored = context.store().put_root(found->root); !stored) {
    if (stored.error().code == Errc::conflict) {
      return upstream_refusal(context, stored.error(), "MANIFEST_INVALID");
    }
    context.warn(stored.error());
  }
  context.models.usage().note(checksum);
  context.collect(checksum);
  if (type_in_tag(target.reference)) {
    // Upstream's takes a type from one that we hold only once we have seen that it decodes.
    if (context.catalogue.holds(checksum))
      context.models.check_decoding(checksum, context.options.limits);
    if (context.catalogue.verdict(checksum) != Catalogue::Verdict::decodes) {
      if (const Result<Blob> held = held_manifest(context, target, /*even_cached=*/true))
        return serve_manifest(context, request, target, *held);
    }
  }
  return serve_manifest(context, request, target, found->manifest);
}

/// One page of names, none of which needs escaping, as the query's `last` and `n` choose it.
Response page_of(const std::set<std::string>& names, const Request& request, std::string opening) {
  std::size_t count = names.size();
  const std::string wanted = request.parameter("n");
  std::from_chars(wanted.data(), wanted.data() + wanted.size(), count);
  auto next = names.upper_bound(request.parameter("last"));
  std::string text = std::move(opening) + "[";
  for (std::size_t listed = 0; listed < count && next != names.end(); ++listed) {
    text += fmt::format("{}\"{}\"", listed == 0 ? "" : ",", *next++);
  }
  Response response = Response::of_text("application/json", text + "]}\n");
  if (count > 0 && next != names.end()) {
    response.add("Link", fmt::format("<{}?n={}&last={}>; rel=\"next\"", request.path, count,
                                     *std::prev(next)));
  }
  return response;
}

}  // namespace

Plan get_blob(ServerContext& context, const Request& request, std::string_view repository,
              const Digest& digest) {
  if (auto hot = context.hot_blobs.find(digest)) {
    return serve_blob(context, request, std::move(hot), digest, true);
  }
  return Job{.finish = [=, &context, name = std::string{repository}] {
    return load_blob(context, request, name, digest);
  }};
}

Plan get_manifest(ServerContext& context, const Request& request, Target target) {
  return Job{.finish = [&context, request, target = std::move(target)]() -> Plan {
    const Result<Blob> held = held_manifest(context, target, context.upstream == nullptr);
    if (held) {
      count_pull(context, request, true);
      return serve_manifest(context, request, target, *held);
    }
    if (held.error().code != Errc::not_found) context.warn(held.error());
    if (context.upstream != nullptr) {
      return Job{Job::Queue::upstream,
                 [=, &context] { return fetch_manifest(context, request, target); }};
    }
    count_pull(context, request, false);
    return unknown("MANIFEST_UNKNOWN");
  }};
}

Plan list_tags(ServerContext& context, const Request& request, Target target) {
  return Job{context.upstream != nullptr ? Job::Queue::upstream : Job::Queue::read,
             [&context, request, name = std::move(target.repository)] {
               std::set<std::string> tags = held_tags(context.models, name);
               if (context.upstream != nullptr) {
                 const auto theirs = context.upstream->tags(name);
                 if (theirs) tags.insert(theirs->begin(), theirs->end());
               }
               return page_of(tags, request, fmt::format(R"({{"name":"{}","tags":)", name));
             }};
}

Plan list_repositories(ServerContext& context, const Request& request) {
  return Job{.finish = [&context, request] {
    return page_of(context.models.tags().repositories(), request, R"({"repositories":)");
  }};
}

}  // namespace repnet::server::routes
