#pragma once

#include "repnet/client_options.hpp"
#include "repnet/publisher.hpp"

namespace repnet::c {

/// `assignments` is null, or "NAME=VALUE" strings and then a null.
Result<ClientOptions> client_options(const char* const* assignments);
Result<PublisherOptions> publisher_options(const char* const* assignments);

}  // namespace repnet::c
