#pragma once

// The calls that differ between Embree 3 and 4, as 3 has them.

#include <embree3/rtcore.h>

namespace repnet::reflection::embree {

using Context = RTCIntersectContext;
inline constexpr RTCSceneFlags takes_filter = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;

inline Context plain_context() {
  Context context;
  rtcInitIntersectContext(&context);
  return context;
}

inline void test_occlusion(RTCScene scene, RTCRay& ray, Context& context,
                           RTCFilterFunctionN filter = nullptr) {
  context.filter = filter;
  rtcOccluded1(scene, &context, &ray);
}

inline void intersect(RTCScene scene, RTCRayHit& cast) {
  Context context = plain_context();
  rtcIntersect1(scene, &context, &cast);
}

}  // namespace repnet::reflection::embree
