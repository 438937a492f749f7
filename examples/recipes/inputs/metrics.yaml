json_lines:
  file_location: runs.jsonl
