project('boost', 'cpp', version: '1.81.0', license: 'BSL-1.0', meson_version: '>=1.0.0', default_options: ['warning_level=0'])

# Boost.JSON is compiled. The other libraries are used as headers.
headers = include_directories('.', is_system: true)
json = static_library('boost_json', 'json.cpp', include_directories: headers)
boost_json_dep = declare_dependency(include_directories: headers, link_with: json)
