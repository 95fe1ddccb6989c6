#pragma once

#include <osg/StateSet>
#include <string>

namespace repnet::ig {

/// Adds the uniform, or changes the one that is there.
template <class Value>
void set_uniform(osg::StateSet& state, const std::string& name, const Value& value) {
  if (osg::Uniform* known = state.getUniform(name)) {
    known->set(value);
  } else {
    state.addUniform(new osg::Uniform{name.c_str(), value});
  }
}

}  // namespace repnet::ig
