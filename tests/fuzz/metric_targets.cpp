#include "targets.hpp"

#include <runlens/core/detail/unicode.hpp>
#include <runlens/format/json.hpp>
#include <runlens/metrics/collect_metrics.hpp>

namespace {

class one_object final : public runlens::remote_storage {
public:
    explicit one_object(std::string_view bytes) : bytes_{bytes} {}

    [[nodiscard]] std::vector<std::string> list(std::string const& prefix) const override {
        return {prefix};
    }
    [[nodiscard]] std::unique_ptr<runlens::byte_source>
    open(std::string const& /*url*/) const override {
        return std::make_unique<runlens::memory_source>(bytes_);
    }

private:
    std::string_view bytes_;
};

/// The input's length chooses the options. Mostly checksums are off, or no mutation would pass.
void collect(std::string_view bytes, std::string const& location) {
    auto const choice = bytes.size();
    auto const result = runlens::collect_metrics(
        {location}, {.aggregate = static_cast<runlens::aggregation>(choice % 3),
                     .resume = static_cast<runlens::resume_policy>(choice / 3 % 3),
                     .keep_series = choice % 5 == 0,
                     .verify_checksums = choice % 7 == 0,
                     .remote = std::make_shared<one_object>(bytes)});
    for (auto const& run : result.runs) {
        for (auto const& [name, value] : run.metrics) {
            fuzz::require(std::isfinite(value), "metrics are finite");
        }
    }
    fuzz::require(
        runlens::detail::is_valid_utf8(runlens::to_json(result, {.non_finite_as_null = true})),
        "output is UTF-8");
}

} // namespace

void fuzz::events(std::string_view bytes) {
    collect(bytes, "memory://events.out.tfevents");
}

void fuzz::json_lines(std::string_view bytes) {
    collect(bytes, "memory://metrics.jsonl");
}

void fuzz::csv(std::string_view bytes) {
    collect(bytes, "memory://metrics.csv");
}

void fuzz::wandb(std::string_view bytes) {
    collect(bytes, "memory://run-a.wandb");
}

void fuzz::mlflow(std::string_view bytes) {
    collect(bytes, "memory://mlflow.db");
}

void fuzz::json_document(std::string_view bytes) {
    collect(bytes, bytes.size() % 2 == 0 ? "memory://trainer_state.json" : "memory://results.json");
}
