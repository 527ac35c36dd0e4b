// The parts that the jobs of drawing a pane and of toning an image share.
#pragma once
#include "binding/fields.h"
#include "core/jobs.h"

namespace ps::binding {

void readLayer(const Fields& fields, RenderLayer& layer, const Plane& target);
void readLight(const Fields& fields, Light& light, const Plane& target);

}  // namespace ps::binding
