#pragma once

#include "scene/scene.hpp"

namespace repnet::convert {

/// Gives every triangle its own corners, and its own normal. @pre Its indices are in range.
void make_faceted(Primitive& geometry);

/// Gives normals to those of one object's surfaces that have none. Faces that meet at more than
/// the angle keep a hard edge.
void smooth_within(std::span<Surface> surfaces, float crease_angle_deg);

/// Tools leave lighting off unless the modeller turns it on. So where most of a model is unlit,
/// that says nothing about any one face, and a vehicle left so would glow at night. This lights it
/// all, with a note.
void light_if_mostly_unlit(Scene& scene, Workspace& workspace);

}  // namespace repnet::convert
