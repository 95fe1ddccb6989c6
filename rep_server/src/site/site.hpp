#pragma once

// Everything that is served over HTTP. Each function here is given a request that may be made.

#include "depot.hpp"
#include "http/message.hpp"

namespace repnet::server::site {

/// Decides who may do what, and hands each request to one of the functions below.
[[nodiscard]] http::Handler make_handler(Depot& depot);

/// What a path under /v2/ names, all of it checked against the OCI's grammar.
struct Target {
  std::string repository;
  std::string reference;  ///< A tag, a digest or an upload's ID.
};

// pulls.cpp
[[nodiscard]] http::Plan get_blob(Depot& depot, const http::Request& request,
                                  std::string_view repository, const Digest& digest);
[[nodiscard]] http::Plan get_manifest(Depot& depot, const http::Request& request, Target target);
[[nodiscard]] http::Plan list_tags(Depot& depot, const http::Request& request, Target target);
[[nodiscard]] http::Plan list_repositories(Depot& depot, const http::Request& request);

// pushes.cpp
[[nodiscard]] http::Plan begin_upload(Depot& depot, const http::Request& request, Target target);
[[nodiscard]] http::Plan continue_upload(Depot& depot, const http::Request& request,
                                         const Target& target);
[[nodiscard]] http::Plan put_manifest(Depot& depot, const http::Request& request, Target target);

// console.cpp
[[nodiscard]] http::Plan get_console(Depot& depot, const http::Request& request);

// preview.cpp
[[nodiscard]] http::Response get_preview(Depot& depot, const http::Request& request,
                                         const Root& root);

// metrics.cpp
[[nodiscard]] http::Response get_metrics(Depot& depot);
[[nodiscard]] http::Response get_health(Depot& depot);

[[nodiscard]] http::Response not_found();

/// The exercise, with what each entity is drawn with worked out.
struct Census {
  enum class Outfit : std::uint8_t { own, by_type, stand_in, none };

  Snapshot snapshot;

  [[nodiscard]] static Census take(Depot& depot);
  [[nodiscard]] std::pair<Outfit, std::optional<Checksum>> outfit_of(
      const LiveEntity& entity) const;
  /// How many entities of each type have neither a model of their own nor one for their type.
  [[nodiscard]] std::map<EntityType, std::size_t> unmodelled() const;

  std::set<Checksum> held;  ///< Of those that are announced.
};

}  // namespace repnet::server::site
