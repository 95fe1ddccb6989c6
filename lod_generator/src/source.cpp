#include "source.hpp"

#include "pieces.hpp"

namespace repnet::lod {

Source::Source(const Mesh& mesh, bool thorough)
    : surface{mesh},
      survey{surface, thorough},
      tree{surface.triangles()},
      pieces{find_pieces(surface)},
      islands{find_islands(surface)},
      piece_areas{areas_of(pieces, surface)} {}

}  // namespace repnet::lod
