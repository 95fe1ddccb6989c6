#pragma once

#include <map>
#include <set>

#include "repnet/lan/fetch_hint.hpp"
#include "repnet/lan/node.hpp"
#include "repnet/lan/request_scheduler.hpp"
#include "repnet/lan/retry.hpp"

namespace repnet::lan {

/// Asks the LAN which representation stands for each entity type.
///
/// Several servers and hosts may answer one request. The closest type wins, then a server over a
/// host, and then the lowest ID, so that all clients settle on the same model. A program may always
/// replace its own earlier answer. Each question is asked again every minute, and at once when a
/// server has something new, so that a stand-in gives way to a better model.
class TypeResolver {
 public:
  /// Called when the answer for a type changes. No match means that nobody offers one.
  using Listener = std::function<void(const EntityType&, std::optional<TypeMatch>, Time)>;

  TypeResolver(Node& node, Listener listener);

  /// If `hint` names a first picture, the server sends it along with its answer.
  void want(const EntityType& type, const FetchHint& hint, Time now);
  void forget(const EntityType& type);
  /// Asks again about every type: a server has arrived, or holds something new.
  void revive(Time now);

  /// This does not decode. From now on any other answer is better, and the LAN is asked again.
  void reject(Checksum checksum, Time now);
  [[nodiscard]] const std::set<Checksum>& rejected() const noexcept { return rejected_; }

  void on_answer(NodeId sender, const TypeAnswer& answer, Time now);
  void on_request(const Request& request, const Endpoint& source, Time now);
  Time advance(Time now);

 private:
  struct Question {
    Retry retry;
    FetchHint hint;
    Time opened{};
    bool reported = false;
    std::optional<TypeAnswer> answer;
    NodeId answered_by{};
    Time answered_at{};
  };

  [[nodiscard]] bool supersedes(const Question& question, NodeId sender, const TypeAnswer& answer,
                                Time now) const;

  void ask(const EntityType& type, Question& question, Time now);

  Node& node_;
  Listener listener_;
  std::map<EntityType, Question> questions_;
  std::set<Checksum> rejected_;
  RequestScheduler<EntityType> scheduler_;
};

}  // namespace repnet::lan
