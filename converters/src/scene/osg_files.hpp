#pragma once

#include <osg/Node>

#include "source/flt_records.hpp"
#include "source/workspace.hpp"

namespace repnet::convert {

struct OsgFile {
  osg::ref_ptr<osg::Node> root;
  std::optional<FltOutline> flt;  ///< The root is in metres, whatever the header's units.
};

/// Reads one file, with no optimiser, and follows none of its references: an image that it names
/// comes back with a name and no pixels, and a model as a ProxyNode with no child.
/// @param palettes The user data of the ProxyNode that names an OpenFlight file, if any.
Result<OsgFile> load_osg_file(const std::filesystem::path& file, Workspace& workspace,
                              osg::Referenced* palettes = nullptr);

}  // namespace repnet::convert
