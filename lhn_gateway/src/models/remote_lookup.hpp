#pragma once

#include "models/directory.hpp"
#include "models/lookup_message.hpp"
#include "models/sharing.hpp"
#include "repnet/lan/type_resolver.hpp"
#include "repnet/server_node.hpp"

namespace repnet::gateway {

/// Finds out which site has a model that no entity's updates lead to: one that is wanted by type,
/// or by a checksum that came some other way.
///
/// When the site's server has no exact model for a type, or nobody answers for a checksum, a
/// question is flooded to every site. Each looks in its store and on its LAN for a few seconds, and
/// floods what it finds and may share. That puts the model in every Directory, from where it can be
/// pulled.
class RemoteLookup {
 public:
  RemoteLookup(server::ServerNode& node, Flood& flood, Directory& directory, Sharing& sharing);

  /// Announces these to the other sites for as long as we run.
  void send_ahead(std::vector<Checksum> checksums) { sent_ahead_ = std::move(checksums); }
  /// A peer has come up, and may have missed what was said.
  void repeat_soon() { next_sending_ahead_ = long_ago; }

  void seek(Checksum checksum, Time now);
  /// Once we have it, all sites are told, so that none need wait for its next try.
  void note_refusal(Checksum checksum, Time now);
  void on_type_request(const lan::Request& request, const Endpoint& source, Time now);
  void on_type_answer(lan::NodeId sender, const lan::TypeAnswer& answer, Time now);
  void on_lookup_message(GatewayId origin, const LookupMessage& message, Time now);
  Time advance(Time now);

  /// The best that the other sites have offered for a type that our LAN asks about.
  [[nodiscard]] std::optional<lan::TypeMatch> match(const EntityType& type) const {
    return our_types_.contains(type) ? our_types_.at(type).remote : std::nullopt;
  }

 private:
  using Match = lan::TypeMatch;

  /// Messages can be lost, so each question goes out a few times.
  struct Question {
    Time opened{};
    Time next_asking = never;
    int askings_left = 0;

    void ask(Time now);
    [[nodiscard]] bool is_due(lan::RateLimit& pace, Time now);
  };
  struct TypeQuestion : Question {
    std::optional<Match> local;  ///< What our own server answers.
    std::optional<Match>
        remote;  ///< The best of the other sites', kept from one asking to the next.
    bool is_answered = false;
  };

  void open_question(const EntityType& type, Time now);
  void tell_lan(const EntityType& wanted, const TypeQuestion& question);
  void on_resolved(const EntityType& wanted, std::optional<Match> match, Time now);
  void send(const LookupMessage& message, Time now);
  /// Sends word that we have a model, if that may be shared.
  void offer(const LookupMessage& message, Time now);
  void offer_if_described(const LookupMessage& message, Time now);
  void ask_what_is_due(Time now);
  void answer_and_expire(Time now);

  server::ServerNode& node_;
  Flood& flood_;
  Directory& directory_;
  Sharing& sharing_;
  lan::TypeResolver resolver_;

  std::map<EntityType, TypeQuestion> our_types_;
  std::map<Checksum, Question> our_checksums_;
  /// So that a flood of requests on the LAN takes little of the link.
  static constexpr std::uint64_t questions_per_second = 40;
  lan::RateLimit type_pace_{questions_per_second};
  lan::RateLimit checksum_pace_{questions_per_second};
  /// What other sites have asked, and when.
  std::map<EntityType, Time> their_types_;
  std::map<Checksum, Time> their_checksums_;
  std::map<Checksum, Time> refused_;
  /// What cannot be judged until its description comes, and since when.
  std::map<LookupMessage, Time> unjudged_;

  std::vector<Checksum> sent_ahead_;
  Time next_sending_ahead_ = long_ago;
  Time next_round_ = long_ago;
};

}  // namespace repnet::gateway
