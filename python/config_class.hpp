#pragma once

#include <nanobind/nanobind.h>

namespace python {

/// Binds `runlens::config` as `Settings`, which runlens/_config.py gives the form of a mapping.
void bind_config_class(nanobind::module_& native);

} // namespace python
