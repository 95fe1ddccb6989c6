#pragma once

#include <map>
#include <set>

#include "repnet/lan/admission.hpp"
#include "repnet/lan/partial_representation.hpp"
#include "repnet/lan/resend_limit.hpp"
#include "repnet/lan/sender.hpp"
#include "repnet/lan/server_watch.hpp"

namespace repnet::lan {

/// What a host or a server can answer from.
class BlobSource {
 public:
  using Reader = std::function<Result<BlobHandle>()>;
  using Found = std::function<void(const PartialRepresentation&, Time)>;

  virtual ~BlobSource() = default;
  /// Calls `found` if any of it is held: at once, or after reading its description from disk.
  virtual void find(Checksum checksum, Time now, Found found) = 0;
  [[nodiscard]] virtual std::optional<TypeMatch> match(const EntityType& type) = 0;
  /// A function that gets a held blob. It will be called on another thread.
  [[nodiscard]] virtual Reader reader(const Root& root, BlobIndex index) = 0;
  /// A blob that is not held yet, but is arriving from beyond the LAN fast enough to be passed on.
  [[nodiscard]] virtual std::optional<Content> passing(const BlobEntry& /*entry*/) const {
    return std::nullopt;
  }
  /// What is to count the bytes of a blob or a first picture of `root`, which is about to be sent.
  [[nodiscard]] virtual Sender::OnSent sent_counter(const Root& /*root*/) { return {}; }
  /// A Reader failed: the blob should no longer be listed as held.
  virtual void on_unreadable(const Root& root, BlobIndex index, const Error& error, Time now) = 0;
  /// Whether the request is addressed to us, as the host of its entity or in that host's place.
  [[nodiscard]] virtual bool owns(const Request& request, Time now) const = 0;
};

/// The first picture of `root` with the mesh that `read` gets. It may wait for the disk.
Result<BlobHandle> read_first_picture(const Root& root, const BlobSource::Reader& read);

/// Answers requests for what a host or a server holds.
///
/// Many programs may hold a model, and only one should send it, so they take turns. As a rule the
/// server with the lowest ID answers. The host of the entity answers if a server is the one asking,
/// or if no server's beacon has been heard. Once a client says that its earlier requests went
/// unanswered, any server or addressed host that has the model may answer. Blobs are read from disk
/// only shortly before their turn, and until they have gone they are named in offers, so that
/// nobody asks for them again.
class Responder {
 public:
  enum class Role : std::uint8_t { host, server };

  /// How far the answers for one representation have got, since there was last a pause in them.
  struct Progress {
    Root root;
    std::uint64_t sent_bytes = 0;
    std::uint64_t total_bytes = 0;
  };

  Responder(Node& node, BlobSource& blob_source, Role role, std::uint64_t bits_per_second);

  void on_request(const Request& request, const Endpoint& source, Time now);
  void on_message(const Message& message, Time now);
  Time advance(Time now);

  /// Tells clients, by the next beacon, that what they gave up on is worth asking for again.
  void announce_news() noexcept;

  /// Whether we have had time to find out if there is a server.
  [[nodiscard]] bool knows_of_servers(Time now) const;
  /// Whether we are the server that answers.
  [[nodiscard]] bool leads(Time now) const;
  /// What is being sent, or is waiting for its turn.
  [[nodiscard]] std::vector<Progress> sending() const;

 private:
  /// What has been promised of one representation and is not yet sent.
  struct Order {
    Root root;
    BlobSet blobs;
    std::set<ObjectId> pictures;
    std::set<std::size_t> pictures_loading;  ///< By state.
    bool is_offered = false;                 ///< So the next offer must renew it or withdraw it.
    std::set<ObjectId> promised;  ///< Blobs and pictures, including those that have gone.
  };

  [[nodiscard]] bool is_our_turn(const Request& request, Time now) const;
  [[nodiscard]] bool admit(const Endpoint& source, Time now);
  [[nodiscard]] bool may_send(const ObjectId& id, const Endpoint& asker, Time now);
  void answer_type(const EntityType& type, const Request& request, const Endpoint& asker, Time now);
  void order_picture(const PartialRepresentation& partial, std::uint32_t appearance,
                     const Endpoint& asker, Time now);
  void order_blobs(const PartialRepresentation& partial, const BlobSet& blobs,
                   const Endpoint& asker, Time now);
  Order& order_for(const Root& root);
  void load_next_blobs();
  Time send_offers(Time now);
  /// Strikes off what has gone, and returns what is still to come.
  Offer::Item update_order(Order& order, Time now) const;
  Time send_beacon_or_probe(Time now);
  Time send_size_probes(Time now);

  Node& node_;
  BlobSource& blob_source_;
  Role role_;
  Sender sender_;
  ServerWatch servers_;

  std::map<Checksum, Order> orders_;
  /// Blobs are read only shortly before their turn, so that memory stays bounded.
  std::map<ObjectId, std::pair<Root, BlobIndex>> unread_;
  std::set<ObjectId> loading_;
  std::uint64_t loading_bytes_ = 0;
  Time last_offer_ = long_ago;
  bool offer_changed_ = false;
  bool was_sending_ = false;

  Admission admission_;
  ResendLimit resends_;
  std::size_t datagram_bytes_ = 0;  ///< The limit under which those were sent.
  int size_probes_left_ = 0;
  Time next_size_probe_ = long_ago;

  std::uint32_t revision_ = 0;
  Time last_beacon_or_probe_ = long_ago;  ///< Our last beacon or probe.
  bool beacon_wanted_ = false;
  int probes_sent_ = 0;
};

}  // namespace repnet::lan
