#pragma once

#include <optional>

#include "repnet/dis/entity_id.hpp"
#include "repnet/network.hpp"

namespace repnet::lan {

/// What there is to go on when asking for a representation.
struct FetchHint {
  dis::EntityId owner = dis::EntityId::everyone();  ///< Its host answers if no server does.
  /// The bits that choose the first picture. Without them, none is asked for.
  std::optional<std::uint32_t> appearance;
  Endpoint source;             ///< The program that we heard of it from.
  bool stays_on_site = false;  ///< As Request::stays_on_site.
  bool from_server = false;    ///< As Request::from_server.
};

}  // namespace repnet::lan
