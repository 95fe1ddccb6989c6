#include <fmt/format.h>

#include <algorithm>

#include "repnet/client.hpp"
#include "repnet/mirror/source.hpp"
#include "repnet/path_text.hpp"
#include "repnet/store.hpp"
#include "repnet/try.hpp"
#include "warnings.hpp"

namespace repnet::mirror {
namespace {

/// An entity's model is waited for this long after it has gone, since some live only for a moment.
constexpr Duration interest_span = std::chrono::seconds{30};
constexpr std::size_t most_interests = 10'000;
/// From this far a client decodes only first pictures, which is all that it need do for us.
constexpr double out_of_sight_m = 1e7;

class ExerciseSource final : public Source {
 public:
  ExerciseSource(Client client, Store cache, StandIns stand_ins, Log log)
      : client_{std::move(client)},
        cache_{std::move(cache)},
        stand_ins_{stand_ins},
        warnings_{std::move(log)} {
    const Viewpoint far_off{.position = {10 * out_of_sight_m, 0, 0}};
    client_.set_viewpoints({&far_off, 1});
  }

  Candidates candidates(const Rows& listed, Time now) override {
    const bool is_start = !std::exchange(has_started_, true);
    if (is_start) expect_again(listed, now);
    for (const Event& event : client_.poll()) on_event(event, now);
    for (const Entity& entity : client_.entities()) {
      note(entity.type, entity.checksum, now);
      if (entity.alternative_type) note(*entity.alternative_type, std::nullopt, now);
      for (const dis::AttachedPart& store : entity.attached) note(store.type, std::nullopt, now);
    }
    std::erase_if(interests_, [&](const auto& entry) {
      const Interest& interest = entry.second;
      const bool has_lapsed = now - interest.last_heard > interest_span;
      if (has_lapsed && interest.load) client_.remove(*interest.load);
      return has_lapsed;
    });
    has_ended_ = has_replay_ended_ && client_.loading().pending == 0;

    Candidates candidates = named_models(now);
    add_models_by_type(Match::Kind::exact, candidates);
    // A model that a vendor's own entity brought is better than a stand-in, even once that has
    // gone.
    for (const auto& [type, match] : listed) {
      if (match.kind == Match::Kind::named) candidates[type].push_back(match);
    }
    add_models_by_type(Match::Kind::stand_in, candidates);
    for (const auto& [type, match] : listed) {
      if (!is_start || is_near_enough(type, match)) candidates[type].push_back(match);
    }
    return candidates;
  }

  std::optional<Root> root_of(Checksum checksum) override {
    Result<Root> root = cache_.get_root(checksum);
    const auto is_held = [&](const BlobEntry& entry) { return cache_.has(entry); };
    if (!root || !std::ranges::all_of(root->description().blobs, is_held)) return std::nullopt;
    return *std::move(root);
  }

  Result<Representation> fetch(const Root& root) override {
    return cache_.get_representation(root.checksum());
  }

  [[nodiscard]] bool has_ended() const override { return has_ended_; }

  Result<> outcome() const override {
    if (replay_fault_) return *replay_fault_;
    if (client_.status().unwritten.empty()) return {};
    return Error{Errc::io, to_text(cache_.folder()), "some models could not be kept here",
                 "make room on the disk, or give another --cache"};
  }

 private:
  struct Interest {
    Time first_heard = long_ago;
    Time last_heard = long_ago;
    std::optional<dis::EntityId> load;  ///< What the client resolves a type for.
  };

  /// After a restart, the entities that named these have yet to be heard from.
  void expect_again(const Rows& listed, Time now) {
    for (const auto& [type, match] : listed) {
      if (match.kind == Match::Kind::named)
        interests_[{type, match.checksum}].last_heard = now - Duration{1};
    }
  }

  /// An earlier run may have allowed more distant stand-ins.
  [[nodiscard]] bool is_near_enough(const EntityType& type, const Match& match) const {
    if (match.kind != Match::Kind::stand_in || stand_ins_ == StandIns::any) return true;
    const Result<Root> root = cache_.get_root(match.checksum);
    return stand_ins_ == StandIns::same_category && root &&
           std::ranges::count(root->description().entity_types, type.category,
                              &EntityType::category) > 0;
  }

  void on_event(const Event& event, Time now) {
    if (const auto* entity = event.as<EntityAnnounced>()) note(entity->type, entity->checksum, now);
    if (const auto* missing = event.as<Unavailable>()) warnings_.give(missing->reason);
    if (const auto* warning = event.as<Warning>()) warnings_.give(warning->error);
    if (const auto* ended = event.as<ReplayEnded>()) {
      has_replay_ended_ = true;
      replay_fault_ = ended->error;
    }
  }

  void note(const EntityType& type, std::optional<Checksum> checksum, Time now) {
    if (type == EntityType{}) return;
    auto known = interests_.find({type, checksum});
    if (known == interests_.end()) {
      if (interests_.size() >= most_interests) {
        return warnings_.give(
            {.code = Errc::limit_exceeded,
             .cause =
                 fmt::format("the exercise has over {} types and models, and the rest must wait",
                             most_interests),
             .remedy = "look for a host that makes them up"});
      }
      known = interests_.emplace(std::pair{type, checksum}, Interest{now}).first;
    }
    Interest& interest = known->second;
    interest.last_heard = now;
    if (checksum || interest.load) return;
    if (const auto load = client_.load({.type = type, .range_m = out_of_sight_m}))
      interest.load = *load;
  }

  /// For one type, those of present entities go first, and of those the latest to have come. That
  /// lets a vendor's new version take over at once.
  Candidates named_models(Time now) {
    std::vector<std::tuple<bool, Time, EntityType, Checksum>> ranked;
    for (const auto& [key, interest] : interests_) {
      if (key.second)
        ranked.emplace_back(interest.last_heard == now, interest.first_heard, key.first,
                            *key.second);
    }
    std::ranges::sort(ranked, std::greater{});
    Candidates candidates;
    for (const auto& [is_present, first_heard, type, checksum] : ranked) {
      std::vector<Match>& matches = candidates[type];
      if (is_present && !matches.empty()) {
        warnings_.give({Errc::conflict, to_string(type),
                        "its entities name different models, and its row can have only the latest",
                        "give each model an entity type of its own"});
      }
      matches.push_back({checksum, Match::Kind::named});
    }
    return candidates;
  }

  void add_models_by_type(Match::Kind kind, Candidates& candidates) const {
    for (const auto& [key, interest] : interests_) {
      const Entity* loaded = interest.load ? client_.find(*interest.load) : nullptr;
      if (loaded != nullptr && loaded->drawable &&
          loaded->stand_in == (kind == Match::Kind::stand_in))
        candidates[key.first].push_back({loaded->drawable->root.checksum(), kind});
    }
  }

  Client client_;
  Store cache_;
  StandIns stand_ins_;
  Warnings warnings_;
  /// By type, and by the checksum that its entities name, if they do.
  std::map<std::pair<EntityType, std::optional<Checksum>>, Interest> interests_;
  bool has_started_ = false;
  bool has_replay_ended_ = false;
  bool has_ended_ = false;
  std::optional<Error> replay_fault_;
};

}  // namespace

Result<std::unique_ptr<Source>> follow_exercise(ClientOptions options, Log log) {
  options.fetch_everything = true;
  REPNET_TRY(Store cache, Store::open(options.cache, options.limits));
  REPNET_TRY(Client client, Client::open(options));
  return std::make_unique<ExerciseSource>(std::move(client), std::move(cache), options.stand_ins,
                                          std::move(log));
}

}  // namespace repnet::mirror
