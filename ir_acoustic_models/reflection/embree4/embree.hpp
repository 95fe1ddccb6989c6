#pragma once

// The calls that differ between Embree 3 and 4, as 4 has them.

#include <embree4/rtcore.h>

namespace repnet::reflection::embree {

using Context = RTCRayQueryContext;
inline constexpr RTCSceneFlags takes_filter = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;

inline Context plain_context() {
  Context context;
  rtcInitRayQueryContext(&context);
  return context;
}

inline void test_occlusion(RTCScene scene, RTCRay& ray, Context& context,
                           RTCFilterFunctionN filter = nullptr) {
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  arguments.context = &context;
  arguments.filter = filter;
  if (filter != nullptr) arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
  rtcOccluded1(scene, &ray, &arguments);
}

inline void intersect(RTCScene scene, RTCRayHit& cast) {
  rtcIntersect1(scene, &cast);
}

}  // namespace repnet::reflection::embree
