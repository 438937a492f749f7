// Prints `runlens/results.py`: a Python class for each result struct, found by reflection. Its
// annotations are what the package reads values and lays out tables by, and what editors see.
// Its docstrings are the headers' comments, from the file that the one argument names.

#include "answers.hpp"

#include <runlens/config/rank_mapping.hpp>
#include <runlens/format/detail/type_traits.hpp>
#include <runlens/metrics/metrics_result.hpp>
#include <runlens/replay/advice/advice.hpp>
#include <runlens/replay/critical_path.hpp>
#include <runlens/replay/predict.hpp>
#include <runlens/run/compare/run_diff.hpp>
#include <runlens/run/compare/run_trend.hpp>
#include <runlens/run/record/run_record.hpp>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <fstream>
#include <iostream>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>

namespace {

using runlens::detail::form;
using runlens::detail::form_of;

std::string class_name_for(std::string_view struct_name) {
    std::string name;
    bool begins_word = true;
    for (char const c : struct_name) {
        if (c != '_') {
            name += begins_word ? static_cast<char>(std::toupper(c)) : c;
        }
        begins_word = c == '_';
    }
    return name;
}

/// These are the words that Python reserves and C++ does not.
std::string attribute_name_for(std::string_view field) {
    static std::set<std::string_view> const reserved{
        "as",     "assert",   "async", "await",  "def",    "del",  "elif",
        "except", "finally",  "from",  "global", "import", "in",   "is",
        "lambda", "nonlocal", "pass",  "raise",  "with",   "yield"};
    return std::string{field} + (reserved.contains(field) ? "_" : "");
}

class class_printer {
public:
    explicit class_printer(boost::json::object descriptions)
        : descriptions_{std::move(descriptions)} {}

    /// Prints the classes that the annotation names, unless it already has.
    template <class T>
    std::string annotation_of() {
        constexpr auto kind = form_of<T>();
        if constexpr (kind == form::custom) {
            return annotation_of<decltype(runlens::representation<T>::to(std::declval<T>()))>();
        } else if constexpr (kind == form::optional) {
            return annotation_of<typename T::value_type>() + " | None";
        } else if constexpr (kind == form::map) {
            return "dict[str, " + annotation_of<typename T::mapped_type>() + "]";
        } else if constexpr (kind == form::sequence) {
            using item = runlens::detail::element_of<T const>;
            return (form_of<item>() == form::structure ? "Table[" : "list[") +
                   annotation_of<item>() + "]";
        } else if constexpr (kind == form::tuple) {
            return tuple_annotation<T>(std::make_index_sequence<std::tuple_size_v<T>>{});
        } else if constexpr (kind == form::structure) {
            return print_class<T>();
        } else {
            return scalar_annotation(kind);
        }
    }

private:
    static std::string scalar_annotation(form kind) {
        switch (kind) {
        case form::boolean:
            return "bool";
        case form::integer:
            return "int";
        case form::real:
            return "float";
        case form::enumeration:
        case form::path:
        case form::string:
            return "str";
        default:
            return "Any";
        }
    }

    template <class Tuple, std::size_t... Index>
    std::string tuple_annotation(std::index_sequence<Index...> /*unused*/) {
        std::string items;
        ((items += (Index == 0 ? "" : ", ") + annotation_of<std::tuple_element_t<Index, Tuple>>()),
         ...);
        return "tuple[" + items + "]";
    }

    /// A string of JSON is one of Python too.
    [[nodiscard]] std::string docstring_for(std::string const& name) const {
        auto const* const found = descriptions_.if_contains(name);
        if (found == nullptr) {
            throw std::runtime_error{name + " has no description; run scripts/api_reference.sh"};
        }
        return boost::json::serialize(*found);
    }

    template <class Struct>
    std::string print_class() {
        std::string const struct_name{runlens::detail::type_name<Struct>()};
        auto name = class_name_for(struct_name);
        if (printed_.insert(name).second) {
            std::ostringstream fields;
            Struct const specimen{};
            runlens::for_each_field(
                specimen, [&]<class Field>(std::string_view field, Field const&) {
                    fields << "\n    @property\n    def " << attribute_name_for(field)
                           << "(self) -> " << annotation_of<Field>() << ":\n        "
                           << docstring_for(struct_name + '.' + std::string{field})
                           << "\n        return self._field(\"" << field << "\")\n";
                });
            std::cout << "\n\nclass " << name << "(Result):\n    " << docstring_for(struct_name)
                      << '\n'
                      << fields.str();
        }
        return name;
    }

    boost::json::object descriptions_;
    std::set<std::string> printed_;
};

template <class... Results>
void print_classes(class_printer printer) {
    (printer.annotation_of<Results>(), ...);
}

} // namespace

int main(int /*argc*/, char** argv) {
    using namespace runlens;
    std::ifstream descriptions{argv[1]};
    std::cout << R"("""The library's result structs. The build writes this file."""

# mypy: disable-error-code="no-any-return, override"

from typing import Any

from ._result import Result, Table
)";
    print_classes<trace_summary, critical_path, prediction, job_advice, memory_report, hang_report,
                  metrics_result, run_record, run_diff, run_trend, rank_place, cli::loaded_traces>(
        class_printer{boost::json::parse(descriptions).as_object()});
}
