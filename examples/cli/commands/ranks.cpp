#include "command_files.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "results.hpp"

#include <runlens/device/rank_table.hpp>
#include <runlens/format/csv.hpp>
#include <runlens/format/text_table.hpp>

namespace cli {
namespace {

struct ranks_arguments {
    common_arguments common;
    std::string file;
    std::vector<std::int64_t> ranks;
    std::optional<std::int64_t> device;
    std::optional<std::int64_t> server;
    bool check_addresses = false;
};

void run_ranks(ranks_arguments const& arguments) {
    auto table = runlens::load_rank_table(arguments.file, limits_from(arguments.common));
    if (arguments.check_addresses) {
        auto const more = check_addresses(table.registry);
        table.diagnostics.insert(table.diagnostics.end(), more.begin(), more.end());
    }
    auto ranks = arguments.ranks;
    if (arguments.device) {
        ranks.push_back(table.registry.rank_of({arguments.server, *arguments.device}));
    }
    auto const devices = ranks.empty() ? table.registry.all() : table.registry.select(ranks);
    report(table.diagnostics, arguments.common);

    if (arguments.common.format == output_format::json) {
        print_json({{"version", table.version}, {"devices", runlens::to_value(devices)}},
                   table.diagnostics);
    } else if (arguments.common.format == output_format::csv) {
        print_result(runlens::to_csv(runlens::to_table(devices)));
    } else {
        auto listing = runlens::to_table(devices);
        constexpr std::size_t columns_on_disk = 5; // A file has no graph names or steps.
        listing.columns.resize(columns_on_disk);
        print_result(runlens::to_text(listing));
    }
}

void define_ranks(CLI::App& command, invocation& /*call*/) {
    auto const arguments = std::make_shared<ranks_arguments>();
    command.add_option("file", arguments->file, "A rank table (hccl.json)")
        ->type_name("FILE")
        ->required();
    command.add_option("--rank", arguments->ranks, "Show only these ranks")
        ->type_name("N,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    auto* const device =
        command.add_option("--device", arguments->device, "Show the rank of this device id")
            ->type_name("N");
    command.add_option("--server", arguments->server, "That device's server, by its place from 0")
        ->type_name("N")
        ->needs(device);
    command.add_flag("--check-addresses", arguments->check_addresses,
                     "Report each device_ip that is no IP address");
    add_common(command, arguments->common);
    command.footer("Example: runlens ranks hccl.json --rank 13");
    command.callback([arguments] { guarded({{arguments->file}}, [&] { run_ranks(*arguments); }); });
}

} // namespace

command ranks_command() {
    return {"ranks", "Show which card on which server each rank is", define_ranks};
}

} // namespace cli
