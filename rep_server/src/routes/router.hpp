#pragma once

// Everything that is served over HTTP. Each function here is given a request that may be made.

#include "http/message.hpp"
#include "server_context.hpp"

namespace repnet::server::routes {

/// Decides who may do what, and hands each request to one of the functions below.
[[nodiscard]] http::Handler make_handler(ServerContext& context);

/// What a path under /v2/ names, all of it checked against the OCI's grammar.
struct Target {
  std::string repository;
  std::string reference;  ///< A tag, a digest or an upload's ID.
};

// pulls.cpp
[[nodiscard]] http::Plan get_blob(ServerContext& context, const http::Request& request,
                                  std::string_view repository, const Digest& digest);
[[nodiscard]] http::Plan get_manifest(ServerContext& context, const http::Request& request,
                                      Target target);
[[nodiscard]] http::Plan list_tags(ServerContext& context, const http::Request& request,
                                   Target target);
[[nodiscard]] http::Plan list_repositories(ServerContext& context, const http::Request& request);

// pushes.cpp
[[nodiscard]] http::Plan begin_upload(ServerContext& context, const http::Request& request,
                                      Target target);
[[nodiscard]] http::Plan continue_upload(ServerContext& context, const http::Request& request,
                                         const Target& target);
[[nodiscard]] http::Plan put_manifest(ServerContext& context, const http::Request& request,
                                      Target target);

// console.cpp
[[nodiscard]] http::Plan get_console(ServerContext& context, const http::Request& request);

// preview.cpp
[[nodiscard]] http::Response get_preview(ServerContext& context, const http::Request& request,
                                         const Root& root);

// metrics.cpp
[[nodiscard]] http::Response get_metrics(ServerContext& context);
[[nodiscard]] http::Response get_health(ServerContext& context);

/// Records, if `response` gives anything away, who has been sent what `record` names.
void audit_pull(const ServerContext& context, const http::Request& request,
                const http::Response& response, AuditRecord record);
[[nodiscard]] http::Response not_found();

/// The exercise, with what each entity is drawn with worked out.
struct ExerciseSummary {
  enum class ModelOrigin : std::uint8_t { own, by_type, stand_in, none };

  Snapshot snapshot;

  [[nodiscard]] static ExerciseSummary take(ServerContext& context);
  [[nodiscard]] std::pair<ModelOrigin, std::optional<Checksum>> origin_of(
      const LiveEntity& entity) const;
  /// How many entities of each type have neither a model of their own nor one for their type.
  [[nodiscard]] std::map<EntityType, std::size_t> unmodelled() const;

  std::set<Checksum> held;  ///< Of those that are announced.
};

}  // namespace repnet::server::routes
