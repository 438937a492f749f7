"""Logs for tests, in text and in binary formats."""

import json
import struct
import zlib


def field(number, data):
    def varint(value):
        return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)

    return varint(number << 3 | 2) + varint(len(data)) + data


def wandb_items(values):
    return b"".join(
        field(1, field(2, key.encode()) + field(16, json.dumps(value).encode()))
        for key, value in values.items()
    )


def wandb_file(rows, summary=None):
    data = b":W&B\xe1\xbe\0"
    records = [field(17, field(4, wandb_items({"lr": 0.1, "_wandb": {"version": 1}})))]
    records += [field(2, wandb_items(row)) for row in rows]
    records += [field(3, wandb_items(summary))] if summary else []
    for record in records:
        rest = record
        while rest:
            data += b"\0" * (-len(data) % 32768 if -len(data) % 32768 < 7 else 0)
            room = 32768 - len(data) % 32768 - 7
            is_first, is_last = len(rest) == len(record), len(rest) <= room
            chunk = bytes([[[3, 4], [2, 1]][is_first][is_last]]) + rest[:room]
            data += struct.pack("<IH", zlib.crc32(chunk), len(chunk) - 1) + chunk
            rest = rest[room:]
    return data


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
