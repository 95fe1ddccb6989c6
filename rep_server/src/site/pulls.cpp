#include <fmt/core.h>

#include <charconv>

#include "repnet/manifest.hpp"
#include "site/site.hpp"

namespace repnet::server::site {
namespace {

using http::Content;
using http::Job;
using http::Plan;
using http::refusal;
using http::Request;
using http::Response;

Response serve_digest(const Depot& depot, const Request& request,
                      std::shared_ptr<const Content> content, const Digest& digest,
                      std::string_view media_type, bool is_immutable) {
  const std::string name = to_string(digest);
  Response response = http::serve_content(request, std::move(content), name);
  if (response.status >= 400) return response;
  // A shared cache in front of us would hand a private blob to anyone.
  const std::string_view for_ever = depot.options.http.read_tokens.empty()
                                        ? "public, max-age=31536000, immutable"
                                        : "private, max-age=31536000, immutable";
  response.add("Content-Type", media_type)
      .add("Docker-Content-Digest", name)
      .add("Cache-Control", is_immutable ? for_ever : "no-cache");
  return response;
}

Response serve_blob(Depot& depot, const Request& request, std::shared_ptr<const Content> content,
                    const Digest& digest, bool is_hit) {
  Response response = serve_digest(depot, request, std::move(content), digest,
                                   "application/octet-stream", /*is_immutable=*/true);
  if (is_hit && request.method == "GET") {
    ++depot.meters.http_hits;
    depot.meters.saved_bytes += response.length;
  }
  return response;
}

Response serve_manifest(const Depot& depot, const Request& request, const Target& target,
                        const Blob& manifest) {
  return serve_digest(depot, request, Content::of(manifest), manifest.digest(),
                      media_type::manifest, Digest::parse(target.reference).has_value());
}

Response unknown(std::string_view code) {
  return refusal(404, code,
                 {.cause = "this server does not hold it",
                  .remedy = "check the name and the tag, or push it first"});
}

Response upstream_refusal(const Depot& depot, const Error& error, std::string_view code) {
  if (error.code == Errc::not_found) return unknown(code);
  depot.warn(error);
  return refusal(502, code, {.cause = "upstream: " + error.cause, .remedy = error.remedy});
}

/// Null if the store lacks it. One that is damaged is dropped.
std::shared_ptr<const Content> load_stored(Depot& depot, const Digest& digest) {
  const auto loaded = depot.hot_blobs.load(depot.store().blob_path(digest), digest);
  if (loaded) {
    depot.hot_blobs.keep(digest, *loaded);
    return *loaded;
  }
  if (loaded.error().code == Errc::not_found) return nullptr;
  const Result<> checked = depot.store().check(digest);
  depot.warn(checked ? loaded.error() : checked.error());
  if (!checked && checked.error().code == Errc::digest_mismatch) {
    ++depot.meters.damaged_files;
    depot.wants_scrub = true;
  }
  return nullptr;
}

Response fetch_blob(Depot& depot, const Request& request, const std::string& repository,
                    const Digest& digest) {
  const Result<Blob> blob =
      depot.upstream->blob(digest, depot.options.limits.blob_bytes, repository);
  if (!blob) return upstream_refusal(depot, blob.error(), "BLOB_UNKNOWN");
  // From the file if it could be written, so that a slow client holds no memory.
  const auto stored = load_stored(depot, digest);
  return serve_blob(depot, request, stored ? stored : Content::of(*blob), digest, false);
}

Plan load_blob(Depot& depot, const Request& request, const std::string& repository,
               const Digest& digest) {
  if (const auto stored = load_stored(depot, digest)) {
    return serve_blob(depot, request, stored, digest, true);
  }
  // A pusher may ask after what it has uploaded, but nothing unsigned is handed out.
  const bool only_asks = request.method == "HEAD";
  if (only_asks || depot.catalogue.trust().accepts_all()) {
    if (const auto waiting = depot.hot_blobs.load(depot.uploads.path_of(digest), digest)) {
      return serve_blob(depot, request, *waiting, digest, false);
    }
  }
  // Not from upstream: a pusher must not be told that we have what we only could get.
  if (only_asks) return unknown("BLOB_UNKNOWN");
  ++depot.meters.http_misses;
  if (depot.upstream == nullptr) return unknown("BLOB_UNKNOWN");
  return Job{Job::Queue::upstream,
             [=, &depot] { return fetch_blob(depot, request, repository, digest); }};
}

/// `even_cached` lets an entity type's tag name what was only heard or fetched.
Result<Blob> held_manifest(Catalogue& catalogue, const Target& target, bool even_cached) {
  if (const auto checksum = checksum_in_tag(target.reference)) return catalogue.manifest(*checksum);
  if (const auto type = type_in_tag(target.reference)) {
    auto match = catalogue.match_chosen(*type);
    if (even_cached && !(match && match->type == *type)) match = catalogue.match_cached(*type);
    if (match && match->type == *type) return catalogue.manifest(match->checksum);
  }
  return catalogue.manifest(target.repository, target.reference);
}

Response fetch_manifest(Depot& depot, const Request& request, const Target& target) {
  const Result<WrappedRoot> found = depot.upstream->root(target.reference, target.repository);
  if (!found) {
    const Result<Blob> held = held_manifest(depot.catalogue, target, /*even_cached=*/true);
    ++(held ? depot.meters.http_hits : depot.meters.http_misses);
    return held ? serve_manifest(depot, request, target, *held)
                : upstream_refusal(depot, found.error(), "MANIFEST_UNKNOWN");
  }
  const Checksum checksum = found->root.checksum();
  ++(depot.catalogue.holds(checksum) ? depot.meters.http_hits : depot.meters.http_misses);
  if (const Result<> stored = depot.store().put_root(found->root); !stored) {
    if (stored.error().code == Errc::conflict) {
      return upstream_refusal(depot, stored.error(), "MANIFEST_INVALID");
    }
    depot.warn(stored.error());
  }
  depot.catalogue.note_use(checksum);
  depot.collect(checksum);
  return serve_manifest(depot, request, target, found->manifest);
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

Plan get_blob(Depot& depot, const Request& request, std::string_view repository,
              const Digest& digest) {
  if (auto hot = depot.hot_blobs.find(digest)) {
    return serve_blob(depot, request, std::move(hot), digest, true);
  }
  return Job{.finish = [=, &depot, name = std::string{repository}] {
    return load_blob(depot, request, name, digest);
  }};
}

Plan get_manifest(Depot& depot, const Request& request, Target target) {
  return Job{.finish = [&depot, request, target = std::move(target)]() -> Plan {
    const Result<Blob> held = held_manifest(depot.catalogue, target, depot.upstream == nullptr);
    if (held) {
      ++depot.meters.http_hits;
      return serve_manifest(depot, request, target, *held);
    }
    if (held.error().code != Errc::not_found) depot.warn(held.error());
    if (depot.upstream != nullptr) {
      return Job{Job::Queue::upstream,
                 [=, &depot] { return fetch_manifest(depot, request, target); }};
    }
    ++depot.meters.http_misses;
    return unknown("MANIFEST_UNKNOWN");
  }};
}

Plan list_tags(Depot& depot, const Request& request, Target target) {
  return Job{depot.upstream != nullptr ? Job::Queue::upstream : Job::Queue::read,
             [&depot, request, name = std::move(target.repository)] {
               std::set<std::string> tags = depot.catalogue.tags(name);
               if (depot.upstream != nullptr) {
                 const auto theirs = depot.upstream->tags(name);
                 if (theirs) tags.insert(theirs->begin(), theirs->end());
               }
               return page_of(tags, request, fmt::format(R"({{"name":"{}","tags":)", name));
             }};
}

Plan list_repositories(Depot& depot, const Request& request) {
  return Job{.finish = [&depot, request] {
    return page_of(depot.catalogue.repositories(), request, R"({"repositories":)");
  }};
}

}  // namespace repnet::server::site
