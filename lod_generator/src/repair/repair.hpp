#pragma once

#include "source.hpp"

/// Repairs to a simplified shape. None adds or removes a face.
namespace repnet::lod {

/// Moves the points on the shape's outlines towards the source's, for as long as that helps.
void fit_outlines(Shape& shape, const Source& source);

/// Where a piece has lost the strut that held it, stretches it back to the body.
void tether_strays(Shape& shape, const Source& source);

/// Lifts a marking or a panel that lay on another piece, and has sunk into it.
void lift_decals(Shape& shape, const Source& source);

/// Shows the backs of faces where that fills a crack or a hole that the source does not have.
void seal_holes(Shape& shape, const Source& source);

}  // namespace repnet::lod
