# shellcheck shell=bash
# scripts/command_reference.py writes this file from the tool's --help.

_runlens() {
    local words='' typed=${2##*,} flag=$3
    [[ $flag != = ]] || flag=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $COMP_CWORD -ne 1 ]] || flag=first
    case ${COMP_WORDS[1]}:$flag in
    *:first) words='record report diff trend trace predict advise memory hang config layout ranks metrics describe --help --version' ;;
    record:*) [[ $2 != -* ]] || words='--help --output --wait --profile --memory-stacks --strict --verbose --limit' ;;
    report:--format) words='text json csv markdown html' ;;
    report:*) [[ $2 != -* ]] || words='--help --html --output --format --strict --verbose --limit --ranks --read-all --steps --window --annotation --step-marker --communication --kernel-wait --clip-overruns --skip-python --threads --device-model --peak' ;;
    diff:--aggregate) words='last average median' ;;
    diff:--format) words='text json csv markdown html' ;;
    diff:*) [[ $2 != -* ]] || words='--help --fail-if --ignore-noise --aggregate --top --html --format --strict --verbose --limit --ranks --read-all --steps --window --annotation --step-marker --communication --kernel-wait --clip-overruns --skip-python --threads' ;;
    trend:--aggregate) words='last average median' ;;
    trend:--format) words='text json csv markdown html' ;;
    trend:*) [[ $2 != -* ]] || words='--help --fail-if --aggregate --top --html --format --strict --verbose --limit --ranks --read-all --steps --window --annotation --step-marker --communication --kernel-wait --clip-overruns --skip-python --threads' ;;
    trace:--format) words='text json csv markdown html' ;;
    trace:--show) words='devices kernel_types kernels steps waits collectives idle gaps streams operators shapes annotations modules module_classes lines phases origins launches queues copies memory sequences counters operator_counters time_sinks host_ranges host_phases categories efficiency serving critical_path events host_events all' ;;
    trace:--names) words='full short' ;;
    trace:*) [[ $2 != -* ]] || words='--help --format --strict --verbose --limit --show --help-views --top --names --operator --export --rank-table --config --straggler-percent --ranks --read-all --steps --window --annotation --step-marker --communication --kernel-wait --clip-overruns --skip-python --threads --device-model --peak' ;;
    predict:--format) words='text json csv markdown html' ;;
    predict:*) [[ $2 != -* ]] || words='--help --change --top --format --strict --verbose --limit --ranks --read-all --steps --window --annotation --step-marker --communication --kernel-wait --clip-overruns --skip-python --threads --device-model --peak' ;;
    advise:--format) words='text json csv markdown html' ;;
    advise:*) [[ $2 != -* ]] || words='--help --format --strict --verbose --limit --ranks --read-all --steps --window --annotation --step-marker --communication --kernel-wait --clip-overruns --skip-python --threads --device-model --peak' ;;
    memory:--format) words='text json csv markdown html' ;;
    memory:*) [[ $2 != -* ]] || words='--help --change --fit --batch-size --top --threads --format --strict --verbose --limit' ;;
    hang:--format) words='text json csv markdown html' ;;
    hang:*) [[ $2 != -* ]] || words='--help --rank-table --config --world-size --top --threads --format --strict --verbose --limit' ;;
    config:--from) words='json yaml toml' ;;
    config:--to) words='json yaml toml' ;;
    config:*) [[ $2 != -* ]] || words='--help --from --document --set --to --output --resolve --strict --verbose --limit' ;;
    layout:--from) words='json yaml toml' ;;
    layout:--format) words='text json csv' ;;
    layout:*) [[ $2 != -* ]] || words='--help --from --document --world-size --rank --set --output --format --strict --verbose --limit' ;;
    ranks:--format) words='text json csv' ;;
    ranks:*) [[ $2 != -* ]] || words='--help --rank --device --server --check-addresses --format --strict --verbose --limit' ;;
    metrics:--aggregate) words='last average median' ;;
    metrics:--resume) words='drop_abandoned keep_all replace' ;;
    metrics:--format) words='text json csv' ;;
    metrics:*) [[ $2 != -* ]] || words='--help --config --run-folder --aggregate --include --exclude --warmup-steps --resume --series --ignore-checksums --export --job-id --format --strict --verbose --limit' ;;
    describe:--format) words='text json csv' ;;
    describe:*) [[ $2 != -* ]] || words='--help --config --seed --dataset --training-set --validation-set --test-set --data-format --framework --keep-secrets --output --format --strict --verbose --limit' ;;
    esac
    mapfile -t COMPREPLY < <(compgen -P "${2%"$typed"}" -W "$words" -- "$typed")
}
complete -o default -F _runlens runlens
