#pragma once

#include <map>
#include <set>

#include "repnet/first_picture.hpp"
#include "repnet/lan/backlog.hpp"
#include "repnet/lan/fetch_hint.hpp"
#include "repnet/lan/overheard.hpp"
#include "repnet/lan/partial_representation.hpp"
#include "repnet/lan/receiver.hpp"
#include "repnet/lan/request_scheduler.hpp"
#include "repnet/lan/retry.hpp"
#include "repnet/signing.hpp"

namespace repnet::lan {

/// Gets first pictures and blobs from the LAN.
///
/// Every answer reaches every listener, so the aim is one request for the whole LAN, however many
/// programs want the same thing. Before it asks, a fetcher waits a few milliseconds at random. It
/// does not ask at all while a neighbour has just asked for the same, a sender has offered it, or
/// its symbols are arriving. An offer counts only while it is renewed, so a sender that dies holds
/// nobody up for long. One that keeps offering what never arrives is given up on, though the asking
/// goes on. Whatever arrives is checked against its checksum or digest before anyone is
/// told of it.
class LanFetcher {
 public:
  /// Called from on_message() and advance(), and free to call the LanFetcher back.
  class Listener {
   public:
    virtual ~Listener() = default;
    /// The picture's checksum and signer have been checked. The listener should go on to hold() its
    /// root.
    virtual void on_picture(const FirstPicture& picture, Time now) = 0;
    /// The blob is listed by each of `users`, which now hold it.
    virtual void on_blob(const BlobHandle& blob, std::span<const Checksum> users, Time now) = 0;
    /// Once for each run of requests that brought nothing usable.
    virtual void on_unavailable(Checksum checksum, const Error& reason, Time now) = 0;
    /// Offers a request to another source. True if that is known to have it, so that the LAN need
    /// not be asked. `is_overdue` once the LAN has had its chance. Must not call the LanFetcher
    /// back.
    virtual bool divert(const Request& request, bool is_overdue, Time now) = 0;
  };

  LanFetcher(Node& node, Listener& listener, const Trust& trust);

  /// From now on large blobs are put together on disk there, and not in memory.
  void spool_in(const std::filesystem::path& folder) { receiver_.spool_in(folder); }
  /// From now on beginning_of() gives those blobs while they arrive.
  void pass_on() noexcept { receiver_.pass_on(); }
  [[nodiscard]] std::optional<Content> beginning_of(const BlobEntry& entry) const {
    return receiver_.beginning_of(ObjectId::of(entry));
  }

  /// Starts to listen for a representation, and to ask for the first picture that `hint` names.
  void want(Checksum checksum, const FetchHint& hint);
  /// Adds to what is known to be held. From now on, this root's blobs are kept when overheard.
  void hold(const PartialRepresentation& partial);
  /// Replaces the set of blobs to ask for. @pre The root is held.
  void want_blobs(Checksum checksum, BlobSet blobs);
  /// Takes a blob that came by another way. False if no held root lists it.
  bool accept(const BlobHandle& blob, Time now);
  /// Whether a held root lists the blob, and does not have it yet.
  [[nodiscard]] bool lacks(const BlobHandle& blob) const;
  /// Marks a blob as no longer held, and returns the representations that list it.
  std::vector<Checksum> lose(const BlobEntry& entry);
  /// Returns the blobs that no other representation lists.
  std::vector<Digest> forget(Checksum checksum);
  /// Tries once more for all that was given up on.
  void revive(Time now);
  void revive(Checksum checksum, Time now);
  /// If it has been given up on, starts afresh, and so gives up afresh if nobody answers.
  void restart(Checksum checksum);
  /// Senders whose models were refused are listened to again.
  void on_trust_changed() noexcept { receiver_.forget_rejections(); }

  void on_message(const Message& message, Time now);
  void on_request(const Request& request, const Endpoint& source, Time now);
  Time advance(Time now);

  [[nodiscard]] const PartialRepresentation* partial(Checksum checksum) const;
  /// Whether something of it is wanted, and has neither come nor been given up on.
  [[nodiscard]] bool is_fetching(Checksum checksum) const;

 private:
  struct Promise {
    Offer::Item item;
    Time first_heard{};
    Time last_heard{};
  };
  /// The requests that have been sent since anything last came.
  struct Stall {
    int requests = 0;
    int answered = 0;  ///< By an offer, or by symbols.
    Time since{};
    bool is_reported = false;
  };
  struct FetchState {
    std::optional<PartialRepresentation> partial;
    FetchHint hint;
    BlobSet wanted;
    std::optional<Time> first_due;                        ///< When it first had a request to send.
    std::map<std::pair<NodeId, bool>, Promise> promises;  ///< By sender, and whether distant.
    std::optional<Retry> retry;    ///< Absent while there is nothing to ask for.
    std::optional<Error> refusal;  ///< Why the last picture that came could not be used.
    Stall stall;

    [[nodiscard]] bool is_unmet() const;
    [[nodiscard]] RequestPriority priority() const;
  };

  [[nodiscard]] bool is_known(const ObjectId& id) const;
  [[nodiscard]] Interest interest_in(const ObjectId& id) const;
  [[nodiscard]] std::optional<Request> next_request(Checksum checksum, const FetchState& fetch,
                                                    std::span<const ObjectId> arriving,
                                                    Time now) const;
  /// The least time to allow for an answer, while the senders or our own port are overloaded.
  [[nodiscard]] Duration least_wait(Time now) const;
  [[nodiscard]] bool has_lapsed(const Promise& promise, Time now) const;
  void service(Checksum checksum, bool may_send, std::span<const ObjectId> arriving, Time now);
  void on_offer(NodeId sender, const Offer& offer, Time now);
  void give_up(Checksum checksum, const Error& otherwise, Time now);
  void on_arrival(Arrival arrival, Time now);
  void on_picture(Arrival arrival, Time now);
  void check_elsewhere(Arrival arrival);
  void wake(Checksum checksum);

  Node& node_;
  Listener& listener_;
  const Trust& trust_;
  Receiver receiver_;
  Backlog backlog_;
  Overheard overheard_;
  Time next_overheard_ = never;  ///< When to look through it again.
  /// Blobs whose digests are being computed, each with its Arrival::feed.
  std::map<ObjectId, std::shared_ptr<ContentFeed>> checking_;
  std::map<Checksum, FetchState> fetches_;
  std::multimap<ObjectId, std::pair<Checksum, BlobIndex>> listings_;  ///< Of the held roots' blobs.
  RequestScheduler<Checksum> scheduler_;
};

}  // namespace repnet::lan
