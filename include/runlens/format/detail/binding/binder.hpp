#pragma once

// Reads a document into a C++ value, and collects every fault on the way.

#include <runlens/format/detail/binding/bind_containers.hpp>
#include <runlens/format/detail/binding/bind_structs.hpp>
#include <runlens/format/detail/binding/bind_variants.hpp>
#include <runlens/format/detail/binding/binder_class.hpp>
