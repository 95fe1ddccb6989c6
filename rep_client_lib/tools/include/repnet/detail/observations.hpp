#pragma once

// What `repnet doctor` hears of an exercise. diagnosis.hpp says what it means.

#include <functional>
#include <set>
#include <vector>

#include "repnet/client_options.hpp"
#include "repnet/dis/entity_id.hpp"
#include "repnet/lan/tap.hpp"
#include "repnet/lan/type_match.hpp"

namespace repnet::doctor {

/// One sender's traffic of one sort, to one address and port.
struct Sighting {
  enum class Content : std::uint8_t {
    entities,   ///< Entity States of live entities.
    other_dis,  ///< Such as an image generator's requests.
    server,     ///< A server's or a gateway's beacons.
    models,     ///< What hosts and servers send on the transfer port.
    requests,   ///< Anything else on the transfer port.
  };
  enum class Means : std::uint8_t {
    client,   ///< By a socket at the given addresses, as an image generator hears.
    capture,  ///< On the interface, before this machine's firewall.
    search,   ///< By a socket at some other address or port.
  };

  lan::LocalInterface interface;
  Endpoint destination;
  std::uint8_t exercise = 0;
  Content content{};
  Endpoint source;
  Means means{};

  auto operator<=>(const Sighting&) const = default;
};

/// The entities that announce one checksum, or else that are of one type, and what came of asking
/// for their first picture.
struct ModelOutcome {
  std::optional<Checksum> announced;
  std::size_t entities = 0;
  dis::EntityId entity;  ///< One of them, which has this type and came from this source.
  EntityType type;
  Endpoint source;

  bool has_type_answer = false;  ///< Someone answered, if only to say that they have nothing.
  std::optional<lan::TypeMatch> match;
  std::optional<std::string> name;  ///< Set if the picture arrived and was accepted.
  std::optional<Error> failure;     ///< With neither this nor a name, it is still being asked for.

  [[nodiscard]] std::optional<Checksum> checksum() const {
    return match ? match->checksum : announced;
  }
};

/// How the addresses other than the given ones were looked at.
struct SearchScope {
  std::vector<std::string> captured_interfaces;
  std::vector<Error> capture_failures;
  std::set<std::uint16_t> ports;          ///< Listened to, where there was no capture.
  std::set<std::uint16_t> skipped_ports;  ///< Held by another program, or too many.
};

struct Observations {
  static constexpr std::size_t max_sightings = 4096;  ///< By each means.
  static constexpr std::size_t max_models = 512;

  NetworkOptions network;  ///< With the default addresses filled in.
  lan::LocalInterface interface;
  bool has_upstream = false;
  Duration listened{};

  /// Why no socket could listen to DIS. The entities are then taken from a capture, if any.
  std::optional<Error> dis_port_failure;
  std::set<Sighting> sightings;
  std::vector<ModelOutcome> models;
  bool is_partial = false;            ///< There was more than these limits, or `entities`, allow.
  std::optional<SearchScope> search;  ///< Absent if none was asked for.
  std::vector<Error> warnings;        ///< Such as of malformed PDUs.

  /// Whether an image generator that listens at `endpoint` should get what is sent to this
  /// destination. One that listens for broadcasts also gets what is sent to its own address.
  [[nodiscard]] bool is_addressed(const Endpoint& endpoint, const lan::LocalInterface& on,
                                  const Endpoint& destination) const;
};

struct ObserveOptions {
  /// Its network, trust, upstream, stand-ins and limits are used.
  ClientOptions client;
  Duration listening_time = std::chrono::seconds{6};  ///< Over DIS's usual heartbeat.
  bool searches = true;
  std::function<bool()> is_cancelled = [] { return false; };
};

/// Listens, and asks for the first picture of each model as an image generator would. It sends
/// nothing else. After the listening time it waits up to 8 s for the answers.
Result<Observations> observe(const ObserveOptions& options);

}  // namespace repnet::doctor
