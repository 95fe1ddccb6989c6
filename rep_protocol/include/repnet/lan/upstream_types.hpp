#pragma once

#include <map>

#include "repnet/lan/node.hpp"
#include "repnet/lan/upstream.hpp"

namespace repnet::lan {

/// What the upstream registry offers for each entity type that has been asked about.
///
/// Asking takes several HTTP requests, so it is done off the network thread, once for each type. An
/// answer is kept for a minute and a failure for ten seconds, and the old answer stands while a new
/// one is sought. With no upstream it offers nothing, at once.
class UpstreamTypes {
 public:
  /// Called with the first answer for a type, and with each change or fault after that.
  using Listener = std::function<void(const EntityType&, const Result<>& outcome, Time)>;

  UpstreamTypes(Node& node, std::shared_ptr<Upstream> upstream, Listener listener);

  /// Asks, unless the last answer is still fresh.
  void refresh(const EntityType& type, Time now);
  /// Whether there is an upstream, and no fresh or pending answer from it.
  [[nodiscard]] bool is_stale(const EntityType& type, Time now) const;
  void forget(const EntityType& type) { questions_.erase(type); }

  [[nodiscard]] std::optional<TypeMatch> match(const EntityType& type) const;
  /// When the type was asked about, if its first answer has yet to come.
  [[nodiscard]] std::optional<Time> unanswered_since(const EntityType& type) const;

 private:
  struct Question {
    Time first_asked{};
    Time stale_at = long_ago;  ///< Never, while it is being asked.
    bool is_answered = false;
    std::optional<TypeMatch> match;
  };

  void on_answer(const EntityType& type, const Result<std::optional<TypeMatch>>& answer, Time now);

  Node& node_;
  std::shared_ptr<Upstream> upstream_;
  Listener listener_;
  std::map<EntityType, Question> questions_;
  std::size_t asking_ = 0;
};

}  // namespace repnet::lan
