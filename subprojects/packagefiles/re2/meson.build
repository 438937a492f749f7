# The releases of 2022 do not need Abseil.
project('re2', 'cpp', version: '2022-06-01', license: 'BSD-3-Clause', meson_version: '>=1.0.0', default_options: ['warning_level=0'])

sources = ['util/rune.cc', 'util/strutil.cc']
foreach name : '''bitstate compile dfa filtered_re2 mimics_pcre nfa onepass parse perl_groups prefilter
    prefilter_tree prog re2 regexp set simplify stringpiece tostring unicode_casefold unicode_groups'''.split()
  sources += 're2' / name + '.cc'
endforeach
threads = dependency('threads')
re2 = static_library('re2', sources, dependencies: threads)
headers = include_directories('.', is_system: true)
meson.override_dependency('re2', declare_dependency(include_directories: headers, link_with: re2, dependencies: threads))
