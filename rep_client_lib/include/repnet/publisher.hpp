#pragma once

#include <memory>
#include <span>
#include <vector>

#include "repnet/dis/pdu.hpp"
#include "repnet/entity.hpp"
#include "repnet/log.hpp"
#include "repnet/network.hpp"
#include "repnet/registry_options.hpp"
#include "repnet/rpr/interactions.hpp"
#include "repnet/traffic.hpp"

namespace repnet {

/// How updates carry the checksum and the channels.
enum class Tagging : std::uint8_t {
  records,   ///< As articulated parts of unassigned classes, inside each Entity State.
  data_pdu,  ///< In a Data PDU before it, for sites whose simulators reject unknown parts.
  none,      ///< Not at all: clients go by the entity type.
};

/// Reads "records", "data-pdu" or "none".
Result<Tagging> parse_tagging(std::string_view text);

struct PublisherOptions {
  NetworkOptions network;
  /// The DIS site. By default it is drawn from the machine and the interface's address, so that
  /// sites with equal addresses still differ. On loopback it is the last 16 bits of the address.
  std::optional<std::uint16_t> site;
  /// By default the lowest that no other Publisher on this machine is using at this site. If the
  /// site was drawn, so is the number that the count starts from.
  std::optional<std::uint16_t> application;
  std::uint64_t bits_per_second = 20'000'000;  ///< The pace of transfers.
  Tagging tagging = Tagging::records;

  Duration heartbeat = std::chrono::seconds{5};
  /// An update is sent early when receivers' extrapolation is off by this much.
  double position_threshold_m = 1;
  double angle_threshold_deg = 3;  ///< For the hull and for its parts.
  Limits limits;
  /// Told of malformed PDUs and of faults, from the Publisher's own threads.
  Log log = discard_log;
  /// If it has a URL, each model that is published is pushed there too, and again if it is lost
  /// there. That serves clients with the same upstream where multicast and broadcast do not reach.
  RegistryOptions upstream;
};

/// An exercise manager's order to this simulation. It has been acknowledged.
enum class Control : std::uint8_t { resume, freeze };

/// Which of an HLA object's attributes to send.
enum class Attributes : std::uint8_t {
  due,  ///< Those that have changed, if an update is due. At first and at each heartbeat, all.
  all,  ///< For a late joiner, when the RTI calls provideAttributeValueUpdate.
};

/// A simulation host's side of repnet: it announces entities, and serves their representations
/// from a thread of its own. Use it from one thread at a time.
class Publisher {
 public:
  /// Takes up to 0.1 s, to find out whether a server will answer in our place.
  static Result<Publisher> open(const PublisherOptions& options);
  Publisher(Publisher&&) noexcept;
  Publisher& operator=(Publisher&&) noexcept;
  /// Tells the exercise that our entities have gone.
  ~Publisher();

  /// Serves a representation from now on. To change a model, publish the new one, and put its
  /// checksum in the entity's reports: only the blobs that changed will travel.
  Checksum publish(Representation representation);
  /// The same for one from stream_rep(), whose blobs are read from its file as they are sent.
  Checksum stream(StreamedRepresentation representation);
  void withdraw(Checksum checksum);

  /// The ID of our entity, or event, with this number (from 1).
  [[nodiscard]] dis::EntityId id(std::uint16_t number) const noexcept;

  /// Call at each step of the simulation. It sends an Entity State only when one is due, and
  /// returns whether it did. Fails for numbers that are not finite, or over 127 records.
  Result<bool> update(const EntityReport& entity, Time now = Clock::now());
  void remove(const dis::EntityId& id);

  void send(const dis::Fire& fire);
  void send(const dis::Detonation& detonation);

  /// For a host with its own DIS, HLA or TENA middleware, in place of update(): the records to
  /// append to the entity's articulated parts. We answer for that entity from then on. Each
  /// record's `change` counts from one call to the next, until remove().
  [[nodiscard]] std::vector<dis::PartRecord> records_for(
      const dis::EntityId& id, Checksum checksum, std::span<const dis::ChannelValue> channels = {});

  /// For an HLA host, in place of update() and records_for(): the RPR FOM attributes to send now,
  /// for an object of rpr::class_of() the entity's type. Call it at each step: most give none. It
  /// fails as update() does, and for a deactivated entity, whose object is to be deleted instead.
  Result<rpr::Values> attributes_for(const EntityReport& entity, Attributes which = Attributes::due,
                                     Time now = Clock::now());

  /// The Start/Resume and Stop/Freeze orders to the whole simulation since the last call. It never
  /// waits on the network.
  [[nodiscard]] std::vector<Control> poll();
  /// Whether the last order to this entity, or to the whole simulation, was to freeze. Call it at
  /// each step: an order to an entity that has never been asked about is refused as "unable".
  [[nodiscard]] bool is_frozen(const dis::EntityId& id);

  [[nodiscard]] Traffic traffic() const;
  /// The options, with the default addresses filled in.
  [[nodiscard]] const NetworkOptions& network() const noexcept;

 private:
  struct State;
  explicit Publisher(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace repnet
