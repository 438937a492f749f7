// `runlens._native`. The package in runlens/ gives it the form that users see.

#include "answers.hpp"
#include "commands.hpp"
#include "config_class.hpp"
#include "conversions.hpp"
#include "event_tables.hpp"

#include <runlens/config/config.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/version.hpp>
#include <runlens/format/to_value.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

namespace python {
namespace {

using stop_flag = std::shared_ptr<std::atomic<bool>>;

/// Runs `work` on a thread of its own, without the GIL, while this one watches for Ctrl-C. Work
/// that is given up ends at its next checkpoint, so it must own all that it uses.
template <class Work>
auto interruptibly(Work work, stop_flag const& stop = std::make_shared<std::atomic<bool>>()) {
    std::packaged_task<decltype(work())()> task{std::move(work)};
    auto result = task.get_future();
    std::thread{std::move(task)}.detach();
    auto const has_ended = [&] {
        nb::gil_scoped_release const released;
        return result.wait_for(std::chrono::milliseconds{50}) == std::future_status::ready;
    };
    while (!has_ended()) {
        if (PyErr_CheckSignals() != 0) {
            *stop = true;
            throw nb::python_error{};
        }
    }
    return result.get();
}

struct given_up {};

template <class Arguments, class Command>
auto run_command(nb::dict const& keywords, Command command) {
    Arguments arguments;
    arguments.common.format = cli::output_format::json;
    apply_keywords(arguments, keywords);
    auto const stop = std::make_shared<std::atomic<bool>>();
    if constexpr (requires { arguments.reading; }) {
        arguments.reading.checkpoint = [stop] {
            if (*stop) {
                throw given_up{};
            }
        };
    }
    return interruptibly([arguments, command] { return command(arguments); }, stop);
}

template <class Result, class Arguments>
void bind_command(nb::module_& native, char const* name, Result (*command)(Arguments const&)) {
    native.def(name, [command](nb::dict const& keywords) {
        return run_command<Arguments>(keywords, command);
    });
}

void bind_commands(nb::module_& native) {
    nb::class_<cli::answer>(native, "Answer")
        .def("take_value",
             [](cli::answer& self) { return to_python(std::exchange(self.value, {})); })
        .def("text", [](cli::answer const& self) { return to_python_text(self.text); })
        .def("page", [](cli::answer const& self) { return to_python_text(self.page()); });
    nb::class_<cli::recorded_answer>(native, "RecordedAnswer")
        .def_ro("result", &cli::recorded_answer::result)
        .def("save", [](cli::recorded_answer const& self, nb::bytes const& path) {
            cli::save_report(*self.record, path.c_str());
        });
    bind_command(native, "summarize", cli::answer_trace);
    bind_command(native, "predict", cli::answer_predict);
    bind_command(native, "advise", cli::answer_advise);
    bind_command(native, "memory", cli::answer_memory);
    bind_command(native, "hang", cli::answer_hang);
    bind_command(native, "trend", cli::answer_trend);
    bind_command(native, "metrics", cli::answer_metrics);
    bind_command(native, "describe", cli::answer_describe);
    bind_command(native, "layout", cli::answer_layout);
    bind_command(native, "load_config", cli::edited_config);
    native.def("report", [](nb::dict const& keywords, bool advises) {
        return run_command<cli::report_arguments>(keywords, [advises](auto const& arguments) {
            return cli::answer_report(arguments, advises);
        });
    });
    native.def("diff", [](cli::recorded_answer const& first, cli::recorded_answer const& second,
                          nb::dict const& keywords) {
        return run_command<cli::diff_arguments>(
            keywords, [before = first.record, after = second.record](auto const& arguments) {
                return cli::answer_diff(*before, *after, arguments);
            });
    });
    native.def("run_tool", [](nb::handle command_line) {
        std::vector<std::string> words;
        assign(words, command_line);
        std::vector<char*> addresses;
        for (auto& word : words) {
            addresses.push_back(word.data());
        }
        addresses.push_back(nullptr);
        return cli::run_tool(static_cast<int>(words.size()), addresses.data());
    });
}

void bind_traces(nb::module_& native) {
    using cli::loaded_job;
    nb::class_<loaded_job>(native, "LoadedJob")
        .def("facts",
             [](loaded_job const& self) { return to_python(runlens::to_value(self.facts)); })
        .def("device_events",
             [](loaded_job const& self) {
                 return interruptibly([self] { return device_event_table(self); });
             })
        .def("host_events", [](loaded_job const& self) {
            return interruptibly([self] { return host_event_table(self); });
        });
    bind_command(native, "read_trace", cli::load_job);
}

/// The children are copied, since one that Python owns could not be released without the GIL.
column make_column(std::string name, std::string format, std::int64_t length,
                   std::int64_t null_count, std::vector<nb::bytes> const& buffers,
                   std::vector<column> children, std::optional<column> dictionary) {
    column made{std::move(name), std::move(format), length, null_count};
    for (auto const& buffer : buffers) {
        made.buffers.emplace_back(buffer.c_str(), buffer.c_str() + buffer.size());
    }
    for (auto& child : children) {
        made.children.push_back(std::make_shared<column>(std::move(child)));
    }
    if (dictionary) {
        made.dictionary = std::make_shared<column>(std::move(*dictionary));
    }
    return made;
}

/// What `make_column` takes, for pickling.
nb::tuple parts_of_column(column const& self) {
    nb::list buffers;
    for (auto const& buffer : self.buffers) {
        buffers.append(nb::bytes{buffer.data(), buffer.size()});
    }
    return nb::make_tuple(self.name, self.format, self.length, self.null_count, buffers,
                          self.children, self.dictionary);
}

nb::capsule stream_capsule(column const& table) {
    auto const destroy = [](void* address) noexcept {
        std::unique_ptr<arrow_stream> const stream{static_cast<arrow_stream*>(address)};
        if (stream->release != nullptr) {
            stream->release(stream.get());
        }
    };
    return {new arrow_stream{stream_of(std::make_shared<column>(table))}, "arrow_array_stream",
            destroy};
}

void bind_columns(nb::module_& native) {
    nb::class_<column>(native, "Column")
        .def(nb::new_(&make_column), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg().none())
        .def("__reduce__",
             [](column const& self) {
                 return nb::make_tuple(nb::type<column>(), parts_of_column(self));
             })
        .def_ro("name", &column::name)
        .def_ro("length", &column::length)
        .def_ro("children", &column::children)
        .def_ro("dictionary", &column::dictionary)
        .def("slice_of_buffer",
             [](column const& self, std::size_t index, std::size_t start, std::size_t stop) {
                 auto const& buffer = self.buffers.at(index);
                 stop = std::min(stop, buffer.size());
                 start = std::min(start, stop);
                 return nb::bytes{buffer.data() + start, stop - start};
             })
        .def("stream", &stream_capsule);
}

void raise_from(char const* factory, nb::handle subject, char const* message) {
    auto const raised =
        nb::module_::import_("runlens._errors").attr(factory)(subject, to_python_text(message));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
}

void translate_error(std::exception_ptr const& failure, void* /*payload*/) {
    try {
        std::rethrow_exception(failure);
    } catch (cli::flag_error const& refusal) {
        raise_from("error_for_flag", to_python_text(refusal.flag()), refusal.complaint());
    } catch (runlens::error const& refusal) {
        raise_from("error_for", to_python(runlens::to_value(refusal.code())), refusal.what());
    }
}

} // namespace
} // namespace python

NB_MODULE(_native, native) {
    // A notebook's results often live until the interpreter ends.
    nanobind::set_leak_warnings(false);
    nanobind::register_exception_translator(python::translate_error);
    native.attr("version") = std::string{runlens::library_version};
    python::bind_columns(native);
    python::bind_config_class(native);
    python::bind_commands(native);
    python::bind_traces(native);
}
