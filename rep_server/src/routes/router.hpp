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

// api_status.cpp
[[nodiscard]] http::Response get_status(ServerContext& context, const http::Request& request);

// api_models.cpp
[[nodiscard]] http::Response list_models(ServerContext& context, const http::Request& request);
[[nodiscard]] http::Response get_model(ServerContext& context, const CatalogueEntry& entry,
                                       const Description& description);

// preview.cpp
[[nodiscard]] http::Response get_preview(ServerContext& context, const http::Request& request,
                                         const Root& root);

// metrics.cpp
[[nodiscard]] http::Response get_metrics(ServerContext& context);
[[nodiscard]] http::Response get_health(ServerContext& context);
/// Why the store cannot be relied on, if it cannot. It names no path.
[[nodiscard]] std::optional<Error> store_fault(const ServerContext& context, bool has_unwritten);

/// Records, if `response` gives anything away, who has been sent what `record` names.
void audit_pull(const ServerContext& context, const http::Request& request,
                const http::Response& response, AuditRecord record);
[[nodiscard]] http::Response not_found();

}  // namespace repnet::server::routes
