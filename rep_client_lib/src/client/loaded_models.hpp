#pragma once

#include <map>

#include "client/model_manager.hpp"

namespace repnet::client {

/// The models that Client::load() asked for. Each has the record of an entity, so that it is
/// matched, fetched, budgeted and decoded as an entity's is.
class LoadedModels {
 public:
  LoadedModels(Mailbox& mailbox, ModelManager& model_manager)
      : mailbox_{mailbox}, model_manager_{model_manager} {}

  void load(const dis::EntityId& id, const ModelRequest& request, Time now);
  void unload(const dis::EntityId& id, Time now);

  /// What is known of such an entity before anything has arrived.
  [[nodiscard]] static Entity entity_for(const dis::EntityId& id, const ModelRequest& request);

 private:
  Mailbox& mailbox_;
  ModelManager& model_manager_;
  std::map<dis::EntityId, EntityRecord> records_;
};

}  // namespace repnet::client
