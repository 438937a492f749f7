"""Turns Doxygen's XML into docs/reference, and into the descriptions of Python's results.

api_reference.py XML_FOLDER [--check]
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

ROOT = Path(__file__).parents[1]
NOTICE = "<!-- scripts/api_reference.sh writes this page from the headers. Edit those instead. -->"
CODE_HEADERS = ("core/diagnostic_code.hpp", "core/error.hpp", "core/limits.hpp")
UNITS = {
    r"(^|_)ns$": "ns",
    r"(^|_)bytes$": "bytes",
    r"(^|_)(share|utilization)$|^(relative|overlap)$": "fraction of 1",
    r"(^|_)(gbps|gigabytes_per_second)$": "GB/s",
    r"^tflops$": "TFLOP/s",
    r"_khz$": "kHz",
    r"_per_second$": "1/s",
}


def markdown_of(node: Element | None) -> str:
    if node is None:
        return ""
    if node.tag in ("computeroutput", "programlisting"):
        code = "".join(" " if one.tag == "sp" else one.text or "" for one in node.iter())
        return f"`{''.join(node.itertext()) if node.tag == 'computeroutput' else code.strip()}`"
    parts = "".join(markdown_of(child) + (child.tail or "") for child in node)
    return (node.text or "").replace("<", "&lt;") + parts + (" " if node.tag == "para" else "")


def description_of(node: Element) -> str:
    parts = (markdown_of(node.find(tag)) for tag in ("briefdescription", "detaileddescription"))
    return " ".join(" ".join(parts).split())


def code_in(node: Element, tag: str) -> str:
    found = node.find(tag)
    text = " ".join("".join(found.itertext()).split()) if found is not None else ""
    text = re.sub(r" (&+|\*) ?", r"\1 ", text.replace("< ", "<").replace(" >", ">"))
    return re.sub(r" +(?=[,)]|$)", "", re.sub(r"(?<=\w)(?<!operator)=", " = ", text))


def header_of(node: Element) -> str:
    place = node.find("location")
    file = "" if place is None else place.get("declfile", place.get("file", ""))
    return file.removeprefix("runlens/")


def line_of(node: Element) -> int:
    place = node.find("location")
    return 0 if place is None else int(place.get("line", 0))


def name_of(node: Element) -> str:
    return (code_in(node, "compoundname") or node.findtext("name", "")).removeprefix("runlens::")


def public_members(compound: Element) -> list[Element]:
    members = (
        member
        for member in compound.iter("memberdef")
        if member.get("prot") != "private"
        and member.findtext("type") not in ("friend class", "friend struct")
    )
    return sorted(members, key=line_of)


def unit_of(field: Element) -> str:
    if "nanoseconds" in code_in(field, "type"):
        return "ns"
    is_number = re.search(r"int|double|size_t", code_in(field, "type"))
    units = (unit for pattern, unit in UNITS.items() if re.search(pattern, name_of(field)))
    return next(units, "") if is_number else ""


def table(header: list[str], rows: list[list[str]]) -> str:
    """Columns that are empty throughout are left out."""
    used = [i for i in range(len(header)) if any(row[i] for row in rows)]
    lines = [header, ["---"] * len(header), *rows]
    cells = ([line[i].replace("|", "\\|") for i in used] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells) if rows else ""


def field_row(field: Element) -> list[str]:
    default = code_in(field, "initializer").removeprefix("= ")
    shown = "" if default in ("", "{}", "0", "false") else f"`{default}`"
    kind = code_in(field, "type").replace("std::", "")
    return [f"`{name_of(field)}`", f"`{kind}`", unit_of(field), shown, description_of(field)]


def declaration_of(member: Element) -> str:
    kind, name = code_in(member, "type"), name_of(member)
    if member.get("kind") == "typedef":
        return f"using {name} = {kind}"
    templates = [
        f"{code_in(one, 'type')} {code_in(one, 'declname')}".strip()
        for one in member.iterfind("templateparamlist/param")
    ]
    prefix = f"template <{', '.join(templates)}> " if templates else ""
    return f"{prefix}{kind} {name}{code_in(member, 'argsstring')}".strip()


def entry_for(node: Element) -> str:
    heading = f"### {name_of(node)}\n\n{description_of(node)}"
    if node.get("kind") == "enum":
        values = [[f"`{name_of(one)}`", description_of(one)] for one in node.iter("enumvalue")]
        return f"{heading}\n\n{table(['Value', 'Meaning'], values)}"
    if node.tag == "memberdef":
        return f"- `{declaration_of(node)}`  \n  {description_of(node)}"
    members = public_members(node)
    if node.get("kind") == "namespace":
        codes = [[f"`{name_of(one)}`", description_of(one)] for one in members]
        return f"{heading}\n\n{table(['Code', 'Meaning'], codes)}"
    fields = [field_row(one) for one in members if one.get("kind") == "variable"]
    others = "\n".join(entry_for(one) for one in members if one.get("kind") != "variable")
    parts = heading, table(["Field", "Type", "Unit", "Default", "Meaning"], fields), others
    return "\n\n".join(filter(None, parts))


def declarations_in(compounds: list[Element]) -> list[Element]:
    found = []
    for compound in compounds:
        if compound.get("kind") == "file" or name_of(compound) == "runlens":
            found += public_members(compound)
        else:
            found.append(compound)
    return found


def section_for(file: Element, declarations: list[Element]) -> str:
    """Calls come first, since a reader starts from them."""
    own = sorted((one for one in declarations if header_of(one) == header_of(file)), key=line_of)
    is_call = [one.tag == "memberdef" and one.get("kind") != "enum" for one in own]
    calls = "\n".join(entry_for(one) for one, yes in zip(own, is_call, strict=True) if yes)
    types = [entry_for(one) for one, yes in zip(own, is_call, strict=True) if not yes]
    parts = f"## runlens/{header_of(file)}", description_of(file), calls, *types
    return "\n\n".join(filter(None, parts))


def reference_pages(compounds: list[Element]) -> dict[Path, str]:
    declarations = declarations_in(compounds)
    sections = defaultdict(list)
    for file in sorted((one for one in compounds if one.get("kind") == "file"), key=header_of):
        header = header_of(file)
        if "/" in header:
            page = "codes" if header in CODE_HEADERS else header.split("/")[0]
            sections[page].append(section_for(file, declarations))
    return {
        ROOT / f"docs/reference/{page}.md": "\n\n".join([f"# Reference: {page}", NOTICE, *parts])
        + "\n"
        for page, parts in sections.items()
    }


def python_descriptions(compounds: list[Element]) -> str:
    """By `struct` and `struct.field`. A field's has its unit, and the words that it may hold."""
    words = {
        one.get("id"): ", ".join(f"`{name_of(value)}`" for value in one.iter("enumvalue"))
        for one in declarations_in(compounds)
        if one.get("kind") == "enum"
    }
    texts = {}
    for struct in (one for one in compounds if one.get("kind") == "struct"):
        name = name_of(struct).removeprefix("cli::")
        texts[name] = description_of(struct)
        for field in (one for one in public_members(struct) if one.get("kind") == "variable"):
            choices = [words.get(one.get("refid")) for one in field.iterfind("type/ref")]
            notes = [f"One of {one}." for one in choices if one]
            notes += [f"Unit: {unit_of(field)}."] if unit_of(field) else []
            texts[f"{name}.{name_of(field)}"] = " ".join([description_of(field), *notes]).strip()
    plain = {key: text.replace("&lt;", "<") for key, text in texts.items()}
    return json.dumps(plain, indent=0, sort_keys=True, ensure_ascii=False) + "\n"


def undocumented(compounds: list[Element]) -> list[str]:
    """Doxygen does not warn of an enumerator, a file or a namespace, nor of what is in those."""
    members = [member for compound in compounds for member in public_members(compound)]
    values = [value for member in members for value in member.iter("enumvalue")]
    return [
        f"{header_of(node)}:{line_of(node)}: {name_of(node)} has no comment"
        for node in compounds + members + values
        if not description_of(node)
    ]


def main() -> None:
    compounds = [
        compound
        for path in sorted(Path(sys.argv[1]).glob("*.xml"))
        for compound in ElementTree.parse(path).iterfind("compounddef")
        if compound.get("kind") not in ("dir", "page")
        and compound.get("prot") != "private"
        and header_of(compound) != "[generated]"  # Such as the namespace std.
    ]
    faults = undocumented(compounds) if compounds else ["Doxygen found no names"]
    files = reference_pages(compounds)
    files[ROOT / "python/descriptions.json"] = python_descriptions(compounds)
    for path, content in files.items():
        if "--check" not in sys.argv:
            path.write_text(content)
        elif not path.exists() or path.read_text() != content:
            faults.append(f"{path.relative_to(ROOT)} is stale; run scripts/api_reference.sh")
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
