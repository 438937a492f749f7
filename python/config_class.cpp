#include "config_class.hpp"

#include "conversions.hpp"

#include <runlens/config/detail/config_text.hpp>
#include <runlens/config/load.hpp>
#include <runlens/config/save.hpp>
#include <runlens/format/detail/number_spelling.hpp>
#include <runlens/format/from_value.hpp>

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace python {
namespace {

namespace detail = runlens::detail;
using runlens::config;
using runlens::file_format;

/// Python has room for an integer that the tree holds only as a double.
nb::object exact_value(detail::node_ref node) {
    auto const& value = *node.value;
    if (detail::is_long_integer(node)) {
        return nb::int_{to_python_text(detail::without_underscores(detail::typed_number(node)))};
    }
    if (value.is_array()) {
        nb::list items;
        for (std::size_t i = 0; i < detail::child_count(value); ++i) {
            items.append(exact_value(child_at(node, i)));
        }
        return items;
    }
    if (value.is_object()) {
        nb::dict members;
        for (std::size_t i = 0; i < detail::child_count(value); ++i) {
            members[to_python_text(detail::key_at(value, i))] = exact_value(child_at(node, i));
        }
        return members;
    }
    return to_python(value);
}

config with_overrides(config settings, std::vector<std::string> const& overrides) {
    for (auto const& assignment : overrides) {
        settings.apply_override(assignment);
    }
    return settings;
}

file_format own_format(config const& settings) {
    auto const& source = detail::config_access::state(settings).source;
    return source ? source->format : file_format::yaml;
}

/// These are the arguments of `parse`.
nb::tuple as_text(config const& settings) {
    auto const& source = detail::config_access::state(settings).source;
    auto const format = own_format(settings);
    auto const out = detail::serialize_config(settings, format, {.allow_loss = true}, true);
    return nb::make_tuple(out.text, to_python(runlens::to_value(format)),
                          source ? source->document : 0);
}

file_format format_named(std::string const& name) {
    return runlens::from_value<file_format>(detail::string_value(name));
}

config parse(std::string const& text, std::string const& format, std::size_t document) {
    return runlens::parse_config(text, format_named(format), {.document = document});
}

/// An empty format stands for that of the extension.
nb::object save(config const& settings, nb::bytes const& path, std::string const& format) {
    runlens::save_options const options{
        .format = format.empty() ? std::nullopt : std::optional{format_named(format)}};
    return to_python(runlens::to_value(runlens::save(path.c_str(), settings, options)));
}

} // namespace

void bind_config_class(nb::module_& native) {
    nb::class_<config>(native, "Settings")
        .def(nb::init<>())
        .def_static("parse", &parse)
        .def("value",
             [](config const& self) {
                 return exact_value(root_of(detail::config_access::state(self).tree));
             })
        .def("diagnostics",
             [](config const& self) { return to_python(runlens::to_value(self.diagnostics())); })
        .def("part", [](config const& self, std::string const& path) { return self.at(path); })
        .def("with_overrides", &with_overrides)
        .def("as_text", &as_text)
        .def("save", &save);
}

} // namespace python
