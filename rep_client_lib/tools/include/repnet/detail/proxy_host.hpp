#pragma once

#include <memory>

#include "repnet/detail/entity_filter.hpp"
#include "repnet/publisher.hpp"

namespace repnet {

struct ProxyOptions {
  /// Its network, rate, limits, log and upstream are used. Its heartbeat is that of the tags.
  PublisherOptions publisher{.heartbeat = std::chrono::seconds{2}};
  EntityFilter entities;  ///< If it is empty, those of the model's own types are picked.
  /// If it is set, the temperatures of the model's zones are worked out and sent.
  std::optional<infrared::Weather> weather;
  /// An entity is let go after this much silence, as by a Client.
  Duration timeout = std::chrono::seconds{12};
  Duration stationary_timeout = std::chrono::seconds{144};
};

/// Brings a model into an exercise for the entities of a simulator that knows nothing of repnet.
/// It serves the model, and names it for each entity in Data PDUs, from a thread of its own.
class ProxyHost {
 public:
  static Result<ProxyHost> open(const StreamedRepresentation& model, ProxyOptions options);
  ProxyHost(ProxyHost&&) noexcept;
  ProxyHost& operator=(ProxyHost&&) noexcept;
  /// Withdraws the tags.
  ~ProxyHost();

  /// How many entities have the model now.
  [[nodiscard]] std::size_t entities() const;
  [[nodiscard]] Traffic traffic() const;
  /// The options, with the default addresses filled in.
  [[nodiscard]] const NetworkOptions& network() const noexcept;

 private:
  struct State;
  explicit ProxyHost(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace repnet
