# Each recipe links only the parts that its comment names.
recipes = {
  'change_layout': ['config'],
  'classify_kernels': ['trace'],
  'collect_metrics': ['metrics'],
  'look_up_ranks': ['config'],
}
if cuda_dep.found()
  recipes += {'describe_with_gpus': ['config', 'cuda']}
endif
foreach name, parts : recipes
  needs = []
  foreach part : parts
    needs += part_deps[part]
  endforeach
  executable(name, name + '.cpp', dependencies: needs, override_options: unoptimised)
endforeach
