#pragma once

#include "repnet/convert/assemble.hpp"

namespace repnet::convert {

/// Adds the vehicle's attachments to `builder`, and points `description` at them. Computes its
/// reflection tables from `finest_mesh`, a mesh blob, so that they agree with `repnet rcs`.
Result<> add_attachments(const Vehicle& vehicle, ByteView finest_mesh,
                         const AssembleOptions& options, RepresentationBuilder& builder,
                         Description& description);

}  // namespace repnet::convert
