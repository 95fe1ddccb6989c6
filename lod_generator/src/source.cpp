#include "source.hpp"

#include "pieces.hpp"

namespace repnet::lod {

Source::Source(Surface welded, bool thorough)
    : surface{std::move(welded)},
      visibility{surface, thorough},
      tree{surface.triangles()},
      pieces{find_pieces(surface)},
      islands{find_islands(surface)},
      piece_areas{areas_of(pieces, surface)} {}

}  // namespace repnet::lod
